import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { ignoringErrors } from "../system/errors.ts";
import { readText, writePrivate } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { realPath } from "../system/paths.ts";
import { stateRoot } from "./state-root.ts";

const DAY_MS = 86_400_000;

export interface Bounds {
  days: number;
  entries: number;
  /** For a folder of plain files. */
  bytes?: number;
}

const BOUNDS: Record<string, Bounds> = {
  sessions: { days: 30, entries: 500 },
  projects: { days: 90, entries: 500 },
  processes: { days: 30, entries: 1000 },
  background: { days: 2, entries: 500 },
  "code-cache": { days: 30, entries: 1000 },
};

export function privateFolder(...parts: string[]): string {
  const folder = join(stateRoot(), ...parts);
  try {
    if (!existsSync(folder)) mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (cause) {
    // Node reports a read-only disk as a missing file here.
    throw new Error(`${stateRoot()} cannot be written. HOOKPACK_STATE_DIR can name another folder.`, {
      cause,
    });
  }
  return folder;
}

function folderName(label: string, identity: string): string {
  return `${label.replace(/[^\w-]/g, "_").slice(0, 24)}-${shortHash(identity)}`;
}

/** The name of the state folder of the project whose real path is `root`. */
export function projectStateName(root: string): string {
  return folderName(basename(root), root);
}

/** A private folder for what outlasts a session. Each user of it bounds the size of its own part. */
export function projectState(project: string, ...parts: string[]): string {
  return privateFolder("projects", projectStateName(realPath(project)), ...parts);
}

export const sessionFolderName = (sessionId: string): string => folderName(sessionId.slice(0, 8), sessionId);

/** A private folder for one agent session. It survives resume and compaction; subagents share it. */
export function sessionState(sessionId: string, ...parts: string[]): string {
  return privateFolder("sessions", sessionFolderName(sessionId), ...parts);
}

/** Reads what `writeState` stored. A damaged file counts as absent. */
export function readState<Value>(file: string): Value | undefined {
  const text = readText(file);
  return ignoringErrors(() => (text ? (JSON.parse(text) as Value) : undefined));
}

export function writeState(file: string, value: unknown): void {
  writePrivate(file, JSON.stringify(value));
}

/** Removes a folder's entries that are too old, and the oldest of those that are too many. */
export function prune(folder: string, { days, entries, bytes = Infinity }: Bounds): void {
  if (!existsSync(folder)) return;
  const oldest = Date.now() - days * DAY_MS;
  let kept = 0;
  readdirSync(folder)
    .map((name) => join(folder, name))
    .map((path) => ({ path, stats: statSync(path, { throwIfNoEntry: false }) }))
    .map(({ path, stats }) => ({ path, changed: stats?.mtimeMs ?? 0, size: stats?.size ?? 0 }))
    .sort((a, b) => b.changed - a.changed)
    .filter(({ changed, size }, rank) => changed < oldest || rank >= entries || (kept += size) > bytes)
    .forEach(({ path }) => rmSync(path, { recursive: true, force: true }));
}

/** Marks the project as in use and, once a day, drops state that has outlived its bounds. */
export function tidyState(project: string): void {
  const now = new Date();
  utimesSync(projectState(project), now, now);
  const stamp = join(stateRoot(), "tidied");
  if (now.getTime() - (statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0) < DAY_MS) return;
  writeState(stamp, now);
  for (const [name, bounds] of Object.entries(BOUNDS)) prune(join(stateRoot(), name), bounds);
}
