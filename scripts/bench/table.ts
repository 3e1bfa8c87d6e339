export interface Figure {
  name: string;
  values: number[];
}

export interface Row {
  work: string;
  values: number[];
  unit?: "ms" | "MB";
  peer?: Figure;
  /** The highest ratio to the peer that meets the goal or, with no peer, the highest figure. */
  goal?: number;
  floors?: Figure[];
}

export const TABLE_HEAD =
  "| Work | hookpack | Against | Ratio | Goal | Floors |\n| --- | --- | --- | --- | --- | --- |";

function quantile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * share;
  return sorted[Math.floor(at)]! * (1 - (at % 1)) + sorted[Math.ceil(at)]! * (at % 1);
}

export function tableRow({ work, values, unit = "ms", peer, goal, floors = [] }: Row): string {
  const show = (all: number[]): string => {
    const [low, median, high] = [0.25, 0.5, 0.75]
      .map((share) => quantile(all, share))
      .map((value) => value.toFixed(Math.abs(value) < 100 ? 1 : 0));
    return `${median} ${unit}${all.length > 1 ? ` (${low} to ${high})` : ""}`;
  };
  const named = (figure: Figure): string => `${figure.name}, ${show(figure.values)}`;
  const divisor = peer ? quantile(peer.values, 0.5) : 1;
  const score = quantile(values, 0.5) / divisor;
  // On a busy machine, noise can make a peer seem to cost nothing.
  const verdict = divisor <= 0 ? "too noisy to tell" : score <= (goal ?? 0) ? "met" : "**missed**";
  const cells = [
    work,
    show(values),
    peer ? named(peer) : "",
    peer && divisor > 0 ? `${score.toFixed(2)}x` : "",
    goal ? `${goal}${peer ? "x" : ` ${unit}`}, ${verdict}` : "",
    floors.map(named).join("; "),
  ];
  return `| ${cells.join(" | ")} |`;
}
