/**
 * The log is a series of files, named `<day>-<number>.jsonl`. None is ever renamed, and each write is a
 * single append, so parallel writers need no lock: two that find a file full pick the same next name.
 */
import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { HookEvent } from "../api/events.ts";
import type { Decision } from "../api/outcomes.ts";
import { mainCheckout } from "../project/project.ts";
import { projectState, prune } from "../state/state.ts";
import { statOf } from "../system/files.ts";

export const TYPES = ["edit", "command", "failure", "subagent", "compaction", "session", "hook"] as const;

/** What a hook did with an event. */
export type Verdict = Decision | "redirect" | "context" | "notice" | "error" | "pass";

/** One line of the log. */
export interface Entry {
  type: (typeof TYPES)[number];
  tool?: string;
  path?: string;
  command?: string;
  detail?: string;
  hook?: string;
  event?: string;
  decision?: Verdict;
  ms?: number;
}

export interface StoredEntry extends Entry {
  /** The format's version. */
  v: 1;
  time: string;
  session: string;
  agent?: string;
}

const MAX_FILE_BYTES = 1 << 20;
const MAX_FILES = 50;
const MAX_LENGTHS = { command: 500, path: 500, detail: 200 };

export function logFolder(project: string): string {
  return projectState(mainCheckout(project), "activity");
}

/** Oldest first. */
export function logFileNames(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(".jsonl"))
    .sort();
}

export function sizeOf(file: string): number {
  return statOf(file)?.size ?? 0;
}

function currentFileName(folder: string, day: string, newest: string | undefined): string {
  if (newest && sizeOf(join(folder, newest)) < MAX_FILE_BYTES) return newest;
  const number = newest ? Number.parseInt(newest.slice(day.length + 1)) + 1 : 0;
  return `${day}-${String(number).padStart(4, "0")}.jsonl`;
}

export function append(project: string, entries: StoredEntry[], keepDays: number): void {
  const folder = logFolder(project);
  const day = entries[0]!.time.slice(0, "2000-01-01".length);
  const newest = logFileNames(folder).findLast((name) => name.startsWith(day));
  const name = currentFileName(folder, day, newest);
  const lines = entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
  appendFileSync(join(folder, name), lines, { mode: 0o600 });
  if (name !== newest) prune(folder, { days: keepDays, entries: MAX_FILES });
}

/** Adds entries to the project's log, with each text cut to one line and cleared of secrets. */
export async function writeEntries(
  { sessionId, subagent }: HookEvent,
  project: string,
  entries: Entry[],
  keepDays: number,
): Promise<void> {
  if (entries.length === 0) return;
  const common = { v: 1, time: new Date().toISOString(), session: sessionId, agent: subagent?.id } as const;
  const stored = entries.map((entry) => ({ ...common, ...entry }));
  for (const entry of stored) {
    for (const field of ["command", "path", "detail"] as const) {
      // Most entries hold no text, and then the secret patterns are not loaded.
      entry[field] &&= (await import("../secrets/redact.ts")).excerpt(entry[field], MAX_LENGTHS[field]);
    }
  }
  append(project, stored, keepDays);
}
