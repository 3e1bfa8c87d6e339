/**
 * When the session's shell commands ran. A window is a file: written as the command starts and renamed
 * as it ends, so its mtime and ctime give both moments by the clock that stamps the project's files.
 */
import { existsSync, readdirSync, renameSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ToolCall } from "../events.ts";
import { shortHash } from "../hash.ts";
import { readState, sessionState } from "../state.ts";

type ShellCall = Extract<ToolCall, { kind: "shell" }> & { durationMs?: number };

export interface Window {
  start: number;
  /** Infinite while the command runs. */
  end: number;
  command: string;
  agent?: string;
}

const READER =
  /^\s*(?:$|(?:ls|cat|head|tail|wc|grep|rg|pwd|cd|echo|sleep|which|git (?:status|log|diff|show))(?:\s|$))/;
const MOST_COMMAND = 4000;
// A reported duration leaves out the time that this process took to start.
const START_UP_MS = 50;

export function changesFolder(sessionId: string, project: string): string {
  return sessionState(sessionId, `changes-1-${shortHash(project)}`);
}

/** False only for a command that plainly writes nothing. */
export function canWrite(command: string): boolean {
  return /[>`(]|--output/.test(command) || !command.split(/[;&|\n]/).every((part) => READER.test(part));
}

export function mayWrite<Call extends ToolCall>(call: Call): call is Call & { kind: "shell" } {
  return call.kind === "shell" && canWrite(call.command);
}

function windowFile(folder: string, call: ShellCall, state: "open" | "closed"): string {
  return join(folder, `${shortHash(call.id || call.command)}.${state}`);
}

function writeWindow(file: string, call: ShellCall, agent?: string): void {
  writeFileSync(file, JSON.stringify({ command: call.command.slice(0, MOST_COMMAND), agent }), {
    mode: 0o600,
  });
}

export function openWindow(folder: string, call: ShellCall, agent?: string): void {
  writeWindow(windowFile(folder, call, "open"), call, agent);
}

export function closeWindow(folder: string, call: ShellCall, agent?: string): void {
  const closed = windowFile(folder, call, "closed");
  try {
    renameSync(windowFile(folder, call, "open"), closed);
  } catch {
    if (call.id && existsSync(closed)) return;
    // Nothing announced the command. It began after the last event that left a mark in the folder.
    const lastEvent = statSync(folder).mtimeMs;
    const sinceStart = (call.durationMs ?? Infinity) + process.uptime() * 1000 + START_UP_MS;
    const start = Math.max(lastEvent, Date.now() - sinceStart) / 1000;
    writeWindow(closed, call, agent);
    utimesSync(closed, start, start);
  }
}

export function readWindows(folder: string): (Window & { file: string })[] {
  return readdirSync(folder).flatMap((name) => {
    if (!/\.(open|closed)$/.test(name)) return [];
    const file = join(folder, name);
    const stats = statSync(file, { throwIfNoEntry: false });
    const call = readState<Pick<Window, "command" | "agent">>(file);
    if (!stats || !call) return [];
    return { ...call, file, start: stats.mtimeMs, end: name.endsWith(".open") ? Infinity : stats.ctimeMs };
  });
}
