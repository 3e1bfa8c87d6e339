import { setTimeout as delay } from "node:timers/promises";
import { UsageError } from "../system/errors.ts";
import type { CommandContext } from "../api/commands.ts";
import { paint, wrap } from "../system/terminal.ts";
import type { StoredEntry } from "./entry.ts";
import { entryFilter } from "./filter.ts";
import { openLog } from "./reader.ts";
import { duration, localClock, localDay } from "./times.ts";

const POLL_MS = 200;
const LABEL_WIDTH = "keep-working".length;
const TEXT_COLUMN = "00:00:00 ".length + LABEL_WIDTH + 1;
const COLOURS: Record<string, Parameters<typeof paint>[0]> = {
  edit: "green",
  command: "cyan",
  failure: "red",
  deny: "red",
  error: "red",
  ask: "yellow",
  "keep-working": "yellow",
};

function formatEntry({
  time,
  type,
  agent,
  hook,
  event,
  decision,
  ms = 0,
  tool,
  ...entry
}: StoredEntry): string {
  const label = decision ?? type;
  const subject =
    entry.command ?? (type === "edit" ? entry.path : [tool, entry.path].filter(Boolean).join(" "));
  const lines = [hook && `${hook} on ${event}, ${duration(ms)}`, subject, entry.detail].filter(Boolean);
  const text = `${agent && type !== "subagent" ? "(subagent) " : ""}${lines.join("\n")}`;
  // In a pipe, one entry is one line.
  const shown = process.stdout.isTTY ? wrap(text, TEXT_COLUMN) : text.replaceAll("\n", " | ");
  return `${paint("dim", localClock(time))} ${paint(COLOURS[label] ?? "dim", label.padEnd(LABEL_WIDTH))} ${shown}`;
}

/** Prints entries under a heading for each day and session. */
function entryPrinter(print: (line: string) => void): (entry: StoredEntry) => void {
  let lastHeading = "";
  return (entry) => {
    const heading = `${localDay(entry.time)}, session ${entry.session.slice(0, 8)}`;
    if (heading !== lastHeading) print(paint("bold", heading));
    lastHeading = heading;
    print(formatEntry(entry));
  };
}

function wantedCount({ lines, since }: CommandContext<unknown>["flags"]): number {
  if (lines === undefined) return since ? Infinity : 50;
  if (!/^\d+$/.test(String(lines))) throw new UsageError(`--lines takes a whole number, not "${lines}".`);
  return Number(lines);
}

export async function showLog(context: CommandContext<unknown>): Promise<void> {
  const { flags, project, print } = context;
  const count = wantedCount(flags);
  const matches = entryFilter(context);
  const isWanted = (entry: StoredEntry): boolean =>
    (Boolean(flags.all) || entry.decision !== "pass") && matches(entry);
  const show = flags.json ? (entry: StoredEntry): void => print(JSON.stringify(entry)) : entryPrinter(print);

  const log = openLog(project);
  let latest: StoredEntry[] = [];
  for (const entries of log.backwards()) {
    latest = entries.filter(isWanted).concat(latest);
    if (latest.length >= count) break;
  }
  latest.slice(Math.max(0, latest.length - count)).forEach(show);
  if (latest.length === 0 && !flags.json && !flags.follow)
    print(wrap(`No matching activity is logged for ${project}.`));
  if (!flags.follow) return;
  for (;;) {
    await delay(POLL_MS);
    log.fresh().filter(isWanted).forEach(show);
  }
}
