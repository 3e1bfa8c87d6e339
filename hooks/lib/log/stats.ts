import { styleText } from "node:util";
import type { Command, CommandContext } from "../api/hook.ts";
import { duration, localDay, plural, terminalWidth, truncate, wrap } from "../system/text.ts";
import { entryFilter, FILTER_FLAGS, nothingIn } from "./filter.ts";
import { openLog } from "./reader.ts";
import { type HookSummary, IDLE_MS, summarise, type Summary } from "./summary.ts";

const BAR_WIDTH = 10;
const WIDTHS = [6, 7, 8, 6, 8, 8];
const COUNTED = ["edit", "command", "failure", "compaction"];

function bar(value: number, most: number): string {
  return (value > 0 ? "█".repeat(Math.round((value / most) * BAR_WIDTH)) || "▏" : "").padEnd(BAR_WIDTH);
}

function headline({ from, to, sessions, activity }: Summary): string {
  const days = [...new Set([localDay(from), localDay(to)])].join(" to ");
  const counts = COUNTED.flatMap((type) => (activity[type] ? plural(activity[type], type) : []));
  return wrap(`${days}: ${[plural(sessions, "session"), ...counts].join(", ")}`);
}

function table(hooks: HookSummary[]): string {
  const nameWidth = Math.max(...hooks.map(({ hook }) => hook.length));
  const mostCaught = Math.max(...hooks.map(({ caught }) => caught));
  const mostCost = Math.max(...hooks.map(({ totalMs }) => totalMs));
  const row = (name: string, cells: (string | number)[], bars = [bar(0, 1), bar(0, 1)]): string => {
    const [runs, caught, cost, ...busy] = cells.map((cell, index) => String(cell).padStart(WIDTHS[index]!));
    return `${name.padEnd(nameWidth)}${runs}${caught} ${bars[0]}${cost} ${bars[1]}${busy.join("")}`.trimEnd();
  };
  const heading = row("Hook", ["Runs", "Caught", "Cost", "Busy", "Median", "p95"]);
  const rows = hooks.map(({ hook, runs, caught, totalMs, busy, medianMs, p95Ms }) =>
    row(
      hook,
      [runs, caught, duration(totalMs), busy, ...(busy > 0 ? [medianMs, p95Ms].map(duration) : [])],
      [styleText("yellow", bar(caught, mostCaught)), styleText("cyan", bar(totalMs, mostCost))],
    ),
  );
  return [styleText("bold", heading), ...rows].join("\n");
}

function catches({ hook, decisions, top }: HookSummary): string[] {
  if (top.length === 0 && !decisions.error) return [];
  const counts = Object.entries(decisions).flatMap(([name, count]) =>
    name === "pass" ? [] : `${count} ${name}`,
  );
  const lines = top.map(({ what, count }) =>
    truncate(`${String(count).padStart(4)}× ${what}`, terminalWidth()),
  );
  return [[`${styleText("bold", hook)}: ${counts.join(", ")}`, ...lines].join("\n")];
}

function showStats(context: CommandContext<unknown>): void {
  const { flags, project, print } = context;
  const matches = entryFilter(context);
  const files = Array.from(openLog(project).backwards(), (entries) => entries.filter(matches));
  const summary = summarise(files.reverse().flat());
  if (flags.json) return print(JSON.stringify(summary, null, 2));
  if (summary.sessions === 0) return print(nothingIn(project));
  const { hooks } = summary;
  const note = `Cost is the sum of a hook's own work. The median and p95 are of its busy runs: those that said something or took ${IDLE_MS} ms.`;
  const sections =
    hooks.length > 0 ? [`${table(hooks)}\n${styleText("dim", wrap(note))}`, ...hooks.flatMap(catches)] : [];
  print([headline(summary), ...sections].join("\n\n"));
}

/** Prints figures for each hook. */
export const statsCommand: Command<unknown> = {
  summary: "Show what each hook caught and cost.",
  example: "--since 7d",
  flags: { ...FILTER_FLAGS, json: { summary: "The figures as JSON." } },
  run: showStats,
};
