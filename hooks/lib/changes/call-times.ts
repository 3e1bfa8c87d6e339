/**
 * When the session's shell commands ran. Each command's time window is stored as a file, whose mtime is the
 * start and, once it is renamed to `.closed`, whose ctime is the end. File times are used because they come
 * from the same clock as those of the project's files, which they are compared with.
 */
import { existsSync, readdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { eventAgeMs } from "../system/deadline.ts";
import { hasCode } from "../system/errors.ts";
import type { FinishedCall, ToolCall } from "../api/events.ts";
import { statOf } from "../system/files.ts";
import { fingerprint, shortHash } from "../system/hash.ts";
import { readState, sessionState } from "../state/state.ts";

type ShellCall = Extract<ToolCall, { kind: "shell" }>;
type FinishedShellCall = Extract<FinishedCall, { kind: "shell" }>;

export interface Window {
  start: number;
  /** Infinite while the command runs. */
  end: number;
  /** Fingerprints of the command's words. The command itself may hold a secret. */
  words: string[];
  agent?: string;
}

/** One command that cannot write, given that the line has no redirection or substitution. */
const READERS = [
  /^(?:xargs (?:-0 )?)?(?:ls|cat|head|tail|wc|grep|rg|cut|tr|nl|jq|diff|stat|du)(?: |$)/,
  /^(?:pwd|cd|echo|printf|sleep|which|test|\[|for \w+ in|done|fi)(?: |$)|^$/,
  /^git (?:status|log|diff|show|blame|branch|ls-files|rev-parse)(?: |$)/,
  /^find (?!.*-(?:delete|exec|ok|fprint|fls))[^$]*$/,
  /^(?:sort|uniq)(?: -[a-np-zV\d,]+)*$|^sed -n [\d,]+p(?: [a-zA-Z./][^\s$]*)*$/,
];
const QUOTED = /\$'|\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs;
const WITHOUT_EFFECT = /(?:\d?>&\d|[\d&]?> ?\/dev\/null|\|\| true)(?=[\s;&|]|$)/g;
const MAX_COMMAND = 4000;
// The longest that a busy client may take from a command's end to starting this process.
const DELIVERY_MS = 1000;

export function changesFolder(sessionId: string, project: string): string {
  return sessionState(sessionId, `changes-2-${shortHash(project)}`);
}

export function wordsOf(text: string): string[] {
  return (text.slice(0, MAX_COMMAND).match(/[\p{L}\p{N}_.-]+/gu) ?? []).map(fingerprint);
}

/** Whether the window's command holds the name of this file or folder. */
export function mentions({ words }: Window, path: string): boolean {
  const parts = wordsOf(basename(path));
  return parts.length > 0 && parts.every((part) => words.includes(part));
}

/** Takes the quotes off, and the meaning out of what they protected. A substitution stays visible as `(`. */
function unquoted(text: string): string {
  if (text === "$'" || (text[0] === '"' && /`|\$\(/.test(text))) return "(";
  return text.replace(/["'\\]/g, "").replace(/[\s;&|<>()`#]/g, "_");
}

/** Whether this is a shell command, other than one that plainly writes nothing. */
export function mayWrite<Call extends ToolCall>(call: Call): call is Call & { kind: "shell" } {
  if (call.kind !== "shell") return false;
  const isPlain = call.shell !== "powershell" && call.command.length <= MAX_COMMAND;
  const line = isPlain ? call.command.replace(QUOTED, unquoted).replace(WITHOUT_EFFECT, "") : call.command;
  // A quote in a comment or a heredoc has no partner, and may have hidden a command.
  if (/[>`(#]|<<|--output/.test(line)) return true;
  return !line.split(/[;&|\n]/).every((part) => {
    const command = part.trim().replace(/^(?:do|if|then|else) /, "");
    return READERS.some((reader) => reader.test(command));
  });
}

/** For `onlyRecords`: whether the call is a shell command that plainly writes nothing. */
export const onlyReads = ({ call }: { call: ToolCall }): boolean => call.kind === "shell" && !mayWrite(call);

function windowFile(folder: string, call: ShellCall, state: "open" | "closed" | "reported"): string {
  return join(folder, `${shortHash(call.id + call.command)}.${state}`);
}

function writeWindow(file: string, call: ShellCall, agent?: string): void {
  writeFileSync(file, JSON.stringify({ words: wordsOf(call.command), agent }), { mode: 0o600 });
}

export function openWindow(folder: string, call: ShellCall, agent?: string): void {
  writeWindow(windowFile(folder, call, "open"), call, agent);
}

export const ledgerFile = (folder: string): string => join(folder, "ledger.json");
export const asideFile = (folder: string): string => join(folder, "aside.json");
export const snapshotFile = (folder: string): string => join(folder, "tree.json");

const earliestEnd = (): number => Date.now() - eventAgeMs() - DELIVERY_MS;

/** Without PreToolUse, assumes that the command began when the tracker last wrote to its folder. */
function unannouncedStart(folder: string, { durationMs = 0 }: FinishedShellCall): number {
  return existsSync(snapshotFile(folder)) ? statSync(folder).mtimeMs : earliestEnd() - durationMs;
}

/** Several hooks' processes may do this at once. */
export function closeWindow(folder: string, call: FinishedShellCall, agent?: string): void {
  const open = windowFile(folder, call, "open");
  const closed = windowFile(folder, call, "closed");
  const reported = windowFile(folder, call, "reported");
  // Only a call's own event has its duration. Its batch comes later, and has nothing to add.
  if (call.durationMs === undefined && existsSync(reported)) return;
  if (call.declined) return rmSync(open, { force: true });

  // The duration leaves out a wait for permission, during which the person may have saved files.
  const byDuration = earliestEnd() - (call.durationMs ?? Infinity);
  // Writing in the folder changes its time, so that is read first, and a new window's file is made outside it.
  const guess = unannouncedStart(folder, call);
  const known = [open, closed].find((each) => existsSync(each));
  const file = known ?? `${folder}-${process.pid}.draft`;
  try {
    if (!known) writeWindow(file, call, agent);
    const start = Math.max(known ? statSync(known).mtimeMs : guess, byDuration) / 1000;
    utimesSync(file, start, start);
    renameSync(file, closed);
  } catch (error) {
    if (!hasCode(error, "ENOENT")) throw error;
  }
  if (call.durationMs !== undefined) writeFileSync(reported, "");
}

export function forgetReported(folder: string): void {
  for (const name of readdirSync(folder))
    if (name.endsWith(".reported")) rmSync(join(folder, name), { force: true });
}

export function readWindows(folder: string): (Window & { file: string })[] {
  return readdirSync(folder).flatMap((name) => {
    if (!/\.(open|closed)$/.test(name)) return [];
    const file = join(folder, name);
    const stats = statOf(file);
    const call = readState<Pick<Window, "words" | "agent">>(file);
    if (!stats || !call) return [];
    return { ...call, file, start: stats.mtimeMs, end: name.endsWith(".open") ? Infinity : stats.ctimeMs };
  });
}
