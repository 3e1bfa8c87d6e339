import { setTimeout as delay } from "node:timers/promises";
import { styleText } from "node:util";
import { UsageError } from "../system/errors.ts";
import type { Command, CommandContext } from "../api/hook.ts";
import { duration, localDay, wrap } from "../system/text.ts";
import { type StoredEntry, TYPES } from "./store.ts";
import { entryFilter, FILTER_FLAGS, nothingIn } from "./filter.ts";
import { openLog } from "./reader.ts";

const POLL_MS = 200;
const LABEL_WIDTH = "keep-working".length;
const TEXT_COLUMN = "00:00:00 ".length + LABEL_WIDTH + 1;
const COLOURS: Record<string, Parameters<typeof styleText>[0]> = {
  edit: "green",
  command: "cyan",
  failure: "red",
  deny: "red",
  error: "red",
  ask: "yellow",
  "keep-working": "yellow",
};

function formatEntry(entry: StoredEntry): string {
  const { time, type, agent, hook, event, decision, ms = 0, tool } = entry;
  const clock = new Date(time).toTimeString().slice(0, 8);
  const label = decision ?? type;
  const subject =
    entry.command ?? (type === "edit" ? entry.path : [tool, entry.path].filter(Boolean).join(" "));
  const lines = [hook && `${hook} on ${event}, ${duration(ms)}`, subject, entry.detail].filter(Boolean);
  const text = `${agent && type !== "subagent" ? "(subagent) " : ""}${lines.join("\n")}`;
  // In a pipe, one entry is one line.
  const shown = process.stdout.isTTY ? wrap(text, TEXT_COLUMN) : text.replaceAll("\n", " | ");
  return `${styleText("dim", clock)} ${styleText(COLOURS[label] ?? "dim", label.padEnd(LABEL_WIDTH))} ${shown}`;
}

/** Prints entries under a heading for each day and session. */
function entryPrinter(print: (line: string) => void): (entry: StoredEntry) => void {
  let lastHeading = "";
  return (entry) => {
    const heading = `${localDay(entry.time)}, session ${entry.session.slice(0, 8)}`;
    if (heading !== lastHeading) print(styleText("bold", heading));
    lastHeading = heading;
    print(formatEntry(entry));
  };
}

function wantedCount({ lines, since }: CommandContext<unknown>["flags"]): number {
  if (lines === undefined) return since ? Infinity : 50;
  if (!/^\d+$/.test(String(lines))) throw new UsageError(`--lines takes a whole number, not "${lines}".`);
  return Number(lines);
}

async function showLog(context: CommandContext<unknown>): Promise<void> {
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
  if (latest.length === 0 && !flags.json && !flags.follow) print(nothingIn(project));
  if (!flags.follow) return;
  for (;;) {
    await delay(POLL_MS);
    log.fresh().filter(isWanted).forEach(show);
  }
}

/** Prints the log's entries. */
export const logCommand: Command<unknown> = {
  summary: "Show what the agent did and what the hooks decided.",
  example: "--type command --since 2h",
  flags: {
    ...FILTER_FLAGS,
    type: { summary: `Only these: ${TYPES.join(", ")}.`, value: "types" },
    grep: { summary: "Only entries that hold this text.", value: "text" },
    all: { summary: "Also the runs in which a hook had nothing to say." },
    lines: {
      summary: "How many of the latest entries. Default: 50, or all with --since.",
      value: "count",
      short: "n",
    },
    follow: { summary: "Keep showing new entries as they come.", short: "f" },
    json: { summary: "One JSON object a line, as stored." },
  },
  run: showLog,
};
