/** Private copies of files that a command is about to lose: a folder for each command, with a manifest. */
import { linkSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ignoringErrors, messageOf } from "../../system/errors.ts";
import { memoized } from "../../system/memoized.ts";
import { diskPath } from "../../system/raw-names.ts";
import { entriesOf } from "../../system/walk.ts";
import type { BeforeCall } from "../../api/events.ts";
import { ancestors, realPath } from "../../system/paths.ts";
import { redactStrictly } from "../../secrets/redact.ts";
import { realStats } from "../../shell/real-disk.ts";
import { projectState, prune, readState, writeState } from "../../state/state.ts";
import { plural, truncate } from "../../system/text.ts";
import { isWaiting, noteWaiting, removeEntry } from "./waiting.ts";

export const FORMAT = 1;
const MAX_FILES = 1000;
const MAX_DAYS = 14;
/** How much is kept for commands that ran, and for those that may yet. `size` multiplies the limit for one command. */
const QUOTAS = { ran: { entries: 200, size: 10 }, waiting: { entries: 50, size: 3 } };

export interface Saved {
  /** Absent if nothing was saved. */
  id?: string;
  /** A sentence on what could not be saved. */
  problem?: string;
}

interface SavedFile {
  path: string;
  /** The copy's name in the entry's folder. */
  copy: string;
  mode: number;
  /** Those of the folders above it, nearest first. */
  folderModes?: number[];
  size: number;
}

export interface Entry {
  format: number;
  id: string;
  time: string;
  command: string;
  files: SavedFile[];
  project?: { path: string; identity: string };
  /** Where the copies are. Not part of the manifest. */
  folder: string;
}

/** Identifies a folder even after it is renamed. A removed folder's inode is used again, but not its birth time. */
export function folderIdentity(folder: string): string {
  const { ino, birthtimeNs } = statSync(folder, { bigint: true });
  return `${ino} ${birthtimeNs}`;
}

export const newestFirst = (a: Entry, b: Entry): number => (a.time < b.time ? 1 : -1);

/** The manifest is written last, so an entry that was cut short is not listed. */
export function listEntries(store: string): Entry[] {
  return entriesOf(store)
    .flatMap(({ name }) => {
      const folder = join(store, name);
      const manifest = readState<Entry>(join(folder, "manifest.json"));
      return manifest ? { ...manifest, folder } : [];
    })
    .sort(newestFirst);
}

function readableEntries(store: string): Entry[] {
  return listEntries(store).filter(({ format }) => format === FORMAT);
}

/** For each path, its newest copy. */
function latestCopies(store: string): Map<string, string> {
  const oldestFirst = readableEntries(store).reverse();
  return new Map(
    oldestFirst.flatMap(({ folder, files }) =>
      files.map(({ path, copy }) => [path, join(folder, copy)] as const),
    ),
  );
}

/** Links to an earlier copy with the same bytes, or else writes a new one. */
function writeCopy(target: string, content: Buffer, earlier: string | undefined): void {
  ignoringErrors(() => earlier && readFileSync(earlier).equals(content) && linkSync(earlier, target));
  if (!realStats(target)) writeFileSync(target, content, { mode: 0o600 });
}

/** Copies the files that fit into `maxBytes`, in their order. `failures` gets the cause of each failed copy. */
export function saveEntry(
  project: string,
  command: string,
  paths: string[],
  maxBytes: number,
  failures: string[] = [],
): Entry | undefined {
  const id = Math.random().toString(16).slice(2, 8).padEnd(6, "0");
  const store = projectState(project, "undo");
  const earlier = latestCopies(store);
  const folder = join(store, id);
  mkdirSync(folder, { mode: 0o700 });
  const files: SavedFile[] = [];
  const modeOf = memoized((above) => statSync(diskPath(above)).mode & 0o777);
  let room = maxBytes;
  for (const path of paths) {
    const stats = realStats(path);
    if (!stats?.isFile() || stats.size > room || files.length >= MAX_FILES) continue;
    const copy = String(files.length);
    try {
      // copyFileSync never returns for a file that is shorter than its stated size, as a virtual one can be.
      writeCopy(join(folder, copy), readFileSync(diskPath(path)), earlier.get(path));
      const folderModes = ancestors(dirname(path)).map(modeOf);
      files.push({ path, copy, mode: stats.mode & 0o777, folderModes, size: stats.size });
      room -= stats.size;
    } catch (error) {
      rmSync(join(folder, copy), { force: true });
      failures.push(messageOf(error));
    }
  }
  if (files.length === 0) {
    rmSync(folder, { recursive: true });
    return undefined;
  }
  const shown = truncate(redactStrictly(command.slice(0, 10_000)), 200);
  const root = realPath(project);
  const manifest = {
    format: FORMAT,
    id,
    time: new Date().toISOString(),
    command: shown,
    files,
    project: { path: root, identity: folderIdentity(root) },
  };
  writeState(join(folder, "manifest.json"), manifest);
  return { ...manifest, folder };
}

/** Copies for commands that may never run have their own quota, so they cannot push out a file that is really gone. */
function trimStore(store: string, commandBytes: number): void {
  prune(store, { days: MAX_DAYS, entries: Infinity });
  const used = {
    ran: { entries: 0, bytes: 0, inodes: new Set() },
    waiting: { entries: 0, bytes: 0, inodes: new Set() },
  };
  for (const { folder, files } of readableEntries(store)) {
    const group = isWaiting(folder) && files.every(({ path }) => realStats(path)) ? "waiting" : "ran";
    const tally = used[group];
    for (const { copy, size } of files) {
      const inode = realStats(join(folder, copy))?.ino;
      if (!tally.inodes.has(inode)) tally.bytes += size;
      tally.inodes.add(inode);
    }
    if (++tally.entries > QUOTAS[group].entries || tally.bytes > QUOTAS[group].size * commandBytes)
      removeEntry(folder);
  }
}

export function saveBeforeCall(
  event: BeforeCall,
  project: string,
  paths: string[],
  megabytes: number,
): Saved {
  if (megabytes === 0) return { problem: "Undo is switched off." };
  try {
    const failures: string[] = [];
    const command = event.call.kind === "shell" ? event.call.command : event.call.tool;
    const entry = saveEntry(project, command, paths, megabytes * 2 ** 20, failures);
    // A Skill's inline command never reports back, so it counts as run.
    if (entry && event.name === "PreToolUse") noteWaiting(event, entry);
    trimStore(projectState(project, "undo"), megabytes * 2 ** 20);
    const unsaved = paths.length - (entry?.files.length ?? 0);
    const limit = `${megabytes} MB and ${MAX_FILES} files`;
    const why = failures[0] ? `: ${failures[0]}` : `, which holds ${limit} for one command.`;
    const problem = `${paths.length > MAX_FILES ? "At least " : ""}${plural(unsaved, "file")} could not be saved for undo${why}`;
    return { id: entry?.id, problem: unsaved > 0 ? problem : undefined };
  } catch (error) {
    return { problem: `Nothing could be saved for undo: ${messageOf(error)}` };
  }
}
