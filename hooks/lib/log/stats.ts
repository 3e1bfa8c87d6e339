import { styleText } from "node:util";
import type { Command, CommandContext } from "../api/commands.ts";
import { terminalWidth, wrap } from "../system/terminal.ts";
import { plural, truncate } from "../system/text.ts";
import { duration, localDay } from "../system/times.ts";
import { entryFilter, FILTER_FLAGS } from "./filter.ts";
import { openLog } from "./reader.ts";
import { type HookSummary, summarise, type Summary } from "./summary.ts";

const BAR_WIDTH = 12;
const COUNTED = ["edit", "command", "failure", "compaction"];

function bar(value: number, most: number): string {
  return value > 0 ? "█".repeat(Math.round((value / most) * BAR_WIDTH)) || "▏" : "";
}

function headline({ from = "", to = "", sessions, activity }: Summary): string {
  const days = [...new Set([localDay(from), localDay(to)])].join(" to ");
  const counts = COUNTED.flatMap((type) => (activity[type] ? plural(activity[type], type) : []));
  return wrap(`${days}: ${[plural(sessions, "session"), ...counts].join(", ")}`);
}

function table(hooks: HookSummary[]): string {
  const nameWidth = Math.max(...hooks.map(({ hook }) => hook.length));
  const mostCaught = Math.max(...hooks.map(({ caught }) => caught));
  const slowest = Math.max(...hooks.map(({ p95Ms }) => p95Ms));
  const right = (...cells: (string | number)[]): string =>
    cells.map((cell) => String(cell).padStart(8)).join("");
  const heading = `${"Hook".padEnd(nameWidth)}${right("Runs", "Caught")} ${" ".repeat(BAR_WIDTH)}${right("Median", "p95")}`;
  const rows = hooks.map(({ hook, runs, caught, medianMs, p95Ms }) =>
    [
      hook.padEnd(nameWidth) + right(runs, caught),
      styleText("yellow", bar(caught, mostCaught).padEnd(BAR_WIDTH)) +
        right(duration(medianMs), duration(p95Ms)),
      styleText("cyan", bar(p95Ms, slowest)),
    ].join(" "),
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
  if (summary.sessions === 0) return print(wrap(`No matching activity is logged for ${project}.`));
  const { hooks } = summary;
  const note = styleText("dim", "Times are each hook's own work, without the start of the shared process.");
  const sections = hooks.length > 0 ? [`${table(hooks)}\n${note}`, ...hooks.flatMap(catches)] : [];
  print([headline(summary), ...sections].join("\n\n"));
}

/** Prints figures for each hook. */
export const statsCommand: Command<unknown> = {
  summary: "Show what each hook caught, and its median and p95 cost.",
  example: "--since 7d",
  flags: { ...FILTER_FLAGS, json: { summary: "The figures as JSON." } },
  run: showStats,
};
