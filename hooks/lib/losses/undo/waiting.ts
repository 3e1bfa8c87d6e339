/**
 * Copies are made before anyone knows whether the command will run. Each has a note until its call
 * reports back, so that the copies of a refused call can be dropped.
 */
import { mkdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { entriesOf } from "../../system/walk.ts";
import type { AfterCall, HookEvent } from "../../api/events.ts";
import { realStats } from "../../shell/real-disk.ts";
import { followUp } from "../../state/background.ts";
import { prune, readState, stateRoot, writeState } from "../../state/state.ts";

interface Note {
  /** The folder of the copies. */
  entry: string;
  agent: string;
  call: string;
  originals: [path: string, stamp: string][];
}

const notesFolder = (): string => join(stateRoot(), "undo-waiting");
const noteFile = (entry: string): string => join(notesFolder(), basename(entry));
const agentOf = ({ sessionId, subagent }: HookEvent): string => `${sessionId} ${subagent?.id ?? ""}`;

function stampOf(path: string): string {
  const stats = realStats(path);
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "";
}

function notesOf(event: HookEvent): Note[] {
  return entriesOf(notesFolder())
    .flatMap(({ name }) => readState<Note>(join(notesFolder(), name)) ?? [])
    .filter(({ agent }) => agent === agentOf(event));
}

export function noteWaiting(
  event: HookEvent<"PreToolUse">,
  { folder: entry, files }: { folder: string; files: { path: string }[] },
): void {
  mkdirSync(notesFolder(), { recursive: true, mode: 0o700 });
  prune(notesFolder(), { days: 14, entries: 1000 });
  const originals = files.map(({ path }) => [path, stampOf(path)]);
  writeState(noteFile(entry), { entry, agent: agentOf(event), call: event.call.id, originals });
  followUp(event);
}

export function isWaiting(entry: string): boolean {
  return realStats(noteFile(entry)) !== undefined;
}

export function removeEntry(entry: string): void {
  rmSync(entry, { recursive: true, force: true });
  rmSync(noteFile(entry), { force: true });
}

export function confirmCopies(event: AfterCall): void {
  for (const { entry, call } of notesOf(event))
    if (event.calls.some(({ id }) => id === call)) rmSync(noteFile(entry), { force: true });
}

/**
 * For one call, or for all of the agent's once its turn is over. An interrupted call does not report
 * back either, so copies stay if an original has changed.
 */
export function dropRefusedCopies(event: HookEvent, callId?: string): void {
  for (const { entry, call, originals } of notesOf(event)) {
    const isRefused =
      callId === undefined ? originals.every(([path, stamp]) => stampOf(path) === stamp) : call === callId;
    if (isRefused) removeEntry(entry);
  }
}
