/** The state folder: where it is, what a project or a session keeps in it, and for how long. */
import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { hasCode, ignoringErrors } from "../system/errors.ts";
import { modifiedAt, readText, statOf, writePrivate } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { homeFolder, realPath } from "../system/paths.ts";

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

/** The private per-user folder for logs, baselines, sockets and undo copies. It may not exist yet. */
export function stateRoot(): string {
  const { HOOKPACK_STATE_DIR, XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  if (HOOKPACK_STATE_DIR) return resolve(HOOKPACK_STATE_DIR);
  const home = homeFolder();
  const base =
    XDG_STATE_HOME || (process.platform === "win32" && LOCALAPPDATA) || (home && join(home, ".local/state"));
  return base ? join(base, "hookpack") : tempStateRoot();
}

/** For a user with no home folder, or with a state folder that cannot be written. */
function tempStateRoot(): string {
  const uid = process.getuid?.();
  const folder = join(tmpdir(), `hookpack-${uid ?? "state"}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Anyone can make a folder of this name in a shared temp folder.
  if (uid !== undefined && lstatSync(folder).uid !== uid)
    throw new Error(`${folder} belongs to another user`);
  return folder;
}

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
    .map((name) => {
      const path = join(folder, name);
      const { mtimeMs = 0, size = 0 } = statOf(path) ?? {};
      return { path, mtimeMs, size };
    })
    .sort((a, b) => b.mtimeMs - a.mtimeMs)
    .filter(({ mtimeMs, size }, rank) => mtimeMs < oldest || rank >= entries || (kept += size) > bytes)
    .forEach(({ path }) => rmSync(path, { recursive: true, force: true }));
}

/** Marks the project as in use and, once a day, drops state that has outlived its bounds. */
export function tidyState(project: string): void {
  const now = new Date();
  utimesSync(projectState(project), now, now);
  const stamp = join(stateRoot(), "tidied");
  if (now.getTime() - modifiedAt(stamp) < DAY_MS) return;
  writeState(stamp, now);
  for (const [name, bounds] of Object.entries(BOUNDS)) prune(join(stateRoot(), name), bounds);
}

export interface SessionValue<Value> {
  get: (sessionId: string) => Value | undefined;
  set: (sessionId: string, value: Value) => void;
}

/** A JSON value for each session, kept between events. If the state folder is full or read-only, it is forgotten. */
export function sessionValue<Value>(name: string): SessionValue<Value> {
  const file = (sessionId: string): string => join(sessionState(sessionId), `${name}.json`);
  return {
    get: (sessionId) => ignoringErrors(() => readState<Value>(file(sessionId))),
    set: (sessionId, value) => ignoringErrors(() => writeState(file(sessionId), value)),
  };
}

/** True the first time that a session asks about `subject`, and whenever that cannot be recorded. */
export function firstTimeInSession(sessionId: string, subject: string): boolean {
  const marks = [
    () => join(sessionState(sessionId, "told"), shortHash(subject)),
    // The subject may be that the state folder is read-only or full.
    () => join(tempStateRoot(), `told-${shortHash(`${sessionId} ${subject}`)}`),
  ];
  for (const mark of marks) {
    try {
      writeFileSync(mark(), "", { flag: "wx", mode: 0o600 });
      return true;
    } catch (error) {
      if (hasCode(error, "EEXIST")) return false;
    }
  }
  return true;
}
