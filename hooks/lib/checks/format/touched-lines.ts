/** Limits a rewrite of a whole text, such as a formatter's, to the lines that an edit touched. */
import { diffArrays } from "diff/lib/diff/array.js";

/** Lines of the edited text, from `start`, and what the rewrite makes of them. Each line has its line end. */
interface Hunk {
  start: number;
  from: string[];
  to: string[];
}

/** Rewrites a whole text. Undefined when it cannot, as for a syntax error. */
export type Rewriter = (text: string) => Promise<string | undefined>;

const DIFF_TIME_MS = 2000;
/** Each try runs the rewriter once. */
const MAX_TRIES = 12;
/** What survives formatting, unlike spaces, quotes, commas and parentheses. */
const TOKEN = /[\p{L}\p{N}]+|[{}[\]]/gu;

const normalized = (text: string): string => text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
const isBlank = (line: string): boolean => line.trim() === "";
const indentOf = (line: string): string => /^[ \t]*/.exec(line)![0];

/** The indexes of the items that two lists share, in pairs. Undefined if comparing takes too long. */
function commonItems(one: string[], other: string[]): [number, number][] | undefined {
  let [left, right] = [0, 0];
  return diffArrays(one, other, { timeout: DIFF_TIME_MS })?.flatMap(({ added, removed, value }) => {
    const pairs =
      added || removed ? [] : value.map((_, step): [number, number] => [left + step, right + step]);
    if (!added) left += value.length;
    if (!removed) right += value.length;
    return pairs;
  });
}

/** `lineAt` gives the line of each token. */
function tokenize(lines: string[]): { tokens: string[]; lineAt: number[] } {
  const found = lines.map((line): string[] => line.toLowerCase().match(TOKEN) ?? []);
  return { tokens: found.flat(), lineAt: found.flatMap((tokens, line) => tokens.map(() => line)) };
}

/** Blank lines at a hunk's end, and lines such as `);` that both sides end with, are hunks of their own. */
function splitTail(hunk: Hunk): Hunk[] {
  const [from, to] = [[...hunk.from], [...hunk.to]];
  const blanks = (lines: string[]): number =>
    lines.length - 1 - lines.findLastIndex((line) => !isBlank(line));
  const closer = (lines: string[]): string | undefined =>
    lines.length > 1 && !lines.at(-1)!.match(TOKEN) ? lines.at(-1)!.trim()[0] : undefined;
  const tail: Hunk[] = [];
  for (;;) {
    const shared = closer(from) && closer(from) === closer(to) ? 1 : 0;
    const [fromCount, toCount] = [shared || blanks(from), shared || blanks(to)];
    if (fromCount + toCount === 0) return [{ start: hunk.start, from, to }, ...tail.reverse()];
    const kept = from.length - fromCount;
    tail.push({ start: hunk.start + kept, from: from.splice(kept), to: to.splice(to.length - toCount) });
  }
}

function cutAt(from: string[], to: string[], cuts: number[][]): Hunk[] {
  return [[], ...cuts].map(([start = 0, toStart], index) => ({
    start,
    from: from.slice(start, cuts[index]?.[0]),
    to: to.slice(toStart, cuts[index]?.[1]),
  }));
}

/**
 * Cuts both texts wherever their shared tokens go on to a new line in both. A diff by lines would not do: in a
 * file with other indentation or quotes every line differs, and the whole file would be one hunk.
 */
function align(from: string[], to: string[]): Hunk[] | undefined {
  const [left, right] = [tokenize(from), tokenize(to)];
  const cuts = commonItems(left.tokens, right.tokens)
    ?.map(([one, other]) => [left.lineAt[one]!, right.lineAt[other]!])
    .filter((pair, index, all) => pair.every((line, side) => line !== all[index - 1]?.[side]));
  return cuts && cutAt(from, to, cuts).flatMap(splitTail);
}

/** Cuts both texts around the `untouched` lines that they share, so that a line that moves is whole at both ends. */
function alignByLines(from: string[], to: string[], untouched: Set<number>): Hunk[] {
  const own = from.map((line, index) => (untouched.has(index) ? line : ""));
  const cuts = commonItems(own, to)?.flatMap((pair) => [pair, pair.map((line) => line + 1)]);
  return cutAt(from, to, cuts ?? []);
}

/** Turns the rewriter's indentation into the one that most of the `untouched` lines have in its place. */
function indentingLike(untouched: Hunk[]): (line: string) => string {
  const votes = new Map<string, Map<string, number>>();
  for (const { from, to } of untouched) {
    const [own, wanted] = [indentOf(from[0] ?? ""), indentOf(to[0] ?? "")];
    if (!own || !wanted || isBlank(from[0]!)) continue;
    const counts = votes.get(wanted) ?? new Map<string, number>();
    votes.set(wanted, counts.set(own, (counts.get(own) ?? 0) + 1));
  }
  const levels = [...votes]
    .map(([wanted, counts]) => [wanted, [...counts].sort((a, b) => b[1] - a[1])[0]![0]] as const)
    .sort(([a], [b]) => b.length - a.length);
  const convert = (indent: string): string => {
    const level = levels.find(([wanted]) => indent.startsWith(wanted));
    return level ? level[1] + convert(indent.slice(level[0].length)) : indent;
  };
  return (line) => line.replace(/^[ \t]+/, convert);
}

/** Neighbouring hunks, which may only make sense together. */
function runsOf(hunks: Hunk[]): Hunk[][] {
  const runs: Hunk[][] = [];
  for (const hunk of hunks) {
    const last = runs.at(-1)?.at(-1);
    if (last && last.start + last.from.length === hunk.start) runs.at(-1)!.push(hunk);
    else runs.push([hunk]);
  }
  return runs;
}

/**
 * Takes from `whole`, which `rewrite` made of `edited`, only what concerns the lines that differ from
 * `before`. A text that needed no rewrite before the edit gets all of it, since the edit is then the cause.
 */
export async function limitToTouchedLines(
  { before, edited, whole }: { before: string; edited: string; whole: string },
  rewrite: Rewriter,
): Promise<string> {
  if (before === edited || whole === edited) return edited;
  const rewrittenBefore = before === "" ? before : await rewrite(before);
  if (rewrittenBefore === before) return whole;

  const mark = edited.startsWith("\uFEFF") ? "\uFEFF" : "";
  const saved = linesOf(edited.slice(mark.length));
  const lines = linesOf(normalized(edited));
  const bare = (each: string[]): string[] => each.map((line) => line.replace(/\n$/, ""));
  const common = commonItems(bare(linesOf(normalized(before))), bare(lines));
  const hunks = align(lines, linesOf(normalized(whole)));
  if (!common || !hunks) return edited;

  const untouched = new Set(common.map(([, line]) => line));
  const onlyLineEndsDiffered =
    rewrittenBefore !== undefined && normalized(rewrittenBefore) === normalized(before);
  // Lines that the rewrite only adds belong to the edit if they stand in the middle of it.
  const isTouched = ({ start, from }: Hunk): boolean =>
    onlyLineEndsDiffered ||
    (from.length > 0
      ? from.some((_, step) => !untouched.has(start + step))
      : !untouched.has(start - 1) && !untouched.has(start));
  const indent = indentingLike(hunks.filter((hunk) => !isTouched(hunk)));
  const ownLines = saved.filter((_, line) => untouched.has(line));
  const sample = (ownLines.length > 0 ? ownLines : saved).filter((line) => line.endsWith("\n"));
  const lineEnd = sample.filter((line) => line.endsWith("\r\n")).length * 2 > sample.length ? "\r\n" : "\n";
  const apply = (taken: Hunk[], all = hunks): string => {
    const chosen = new Set(taken);
    const parts = all.flatMap((hunk) =>
      chosen.has(hunk)
        ? hunk.to.map((line) => indent(line).replace("\n", lineEnd))
        : saved.slice(hunk.start, hunk.start + hunk.from.length),
    );
    return mark + parts.join("");
  };

  // Half of a change, such as one of two parentheses, would make another program, with another rewrite.
  const isSameProgram = async (text: string): Promise<boolean> =>
    text === edited ||
    normalized(text) === normalized(whole) ||
    normalized((await rewrite(text)) ?? "") === normalized(whole);
  const wanted = hunks.filter(isTouched);
  if (await isSameProgram(apply(wanted))) return apply(wanted);

  // The rewrite may have taken one of the edit's lines elsewhere, as it does with an import.
  const known = new Set(linesOf(normalized(rewrittenBefore ?? whole)));
  const byLines = alignByLines(lines, linesOf(normalized(whole)), untouched);
  const arrivals = byLines.filter(({ from, to }) => from.length === 0 && to.some((line) => !known.has(line)));
  const own = byLines.filter((hunk) => hunk.from.length > 0 && isTouched(hunk));
  const isApart = own.every(({ start, from }) => from.every((_, step) => !untouched.has(start + step)));
  const moved = apply([...own, ...arrivals], byLines);
  if (arrivals.length > 0 && isApart && (await isSameProgram(moved))) return moved;

  const runs = runsOf(wanted).filter((run) => apply(run) !== edited);
  let taken: Hunk[] = [];
  for (const run of runs.length > 1 ? runs.slice(0, MAX_TRIES) : []) {
    if (await isSameProgram(apply([...taken, ...run]))) taken = [...taken, ...run];
  }
  return apply(taken);
}
