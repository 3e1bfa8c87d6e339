/** Private copies of files that a command is about to lose: a folder for each command, with a manifest. */
import { chmodSync, constants, copyFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../lib/errors.ts";
import { redact } from "../../lib/secrets/redact.ts";
import { realStats } from "../../lib/shell/real-disk.ts";
import { projectState, prune, readState, writeState } from "../../lib/state.ts";
import { plural, truncate } from "../../lib/text.ts";

export const FORMAT = 1;
const MOST_FILES = 1000;
const BOUNDS = { days: 14, entries: 200 };
/** The whole store of a project may be this many times the limit for one command. */
const STORE_SIZE = 10;

export interface SavedFile {
  path: string;
  /** The copy's name in the entry's folder. */
  copy: string;
  mode: number;
  size: number;
}

export interface Entry {
  format: number;
  id: string;
  time: string;
  command: string;
  files: SavedFile[];
}

export function entryFolder(project: string, id: string): string {
  return join(projectState(project, "undo"), id);
}

/** Newest first. The manifest is written last, so an entry that was cut short is not listed. */
export function listEntries(project: string): Entry[] {
  return readdirSync(projectState(project, "undo"))
    .flatMap((id) => readState<Entry>(join(entryFolder(project, id), "manifest.json")) ?? [])
    .sort((a, b) => (a.time < b.time ? 1 : -1));
}

/** Copies the files that fit into `mostBytes`, in their order. `failures` gets the cause of each failed copy. */
export function saveEntry(
  project: string,
  command: string,
  paths: string[],
  mostBytes: number,
  failures: string[] = [],
): Entry | undefined {
  const id = Math.random().toString(16).slice(2, 8).padEnd(6, "0");
  const folder = entryFolder(project, id);
  mkdirSync(folder, { mode: 0o700 });
  const files: SavedFile[] = [];
  let room = mostBytes;
  for (const path of paths) {
    const stats = realStats(path);
    if (!stats?.isFile() || stats.size > room || files.length >= MOST_FILES) continue;
    const copy = String(files.length);
    try {
      copyFileSync(path, join(folder, copy), constants.COPYFILE_FICLONE);
      chmodSync(join(folder, copy), 0o600);
      files.push({ path, copy, mode: stats.mode & 0o777, size: stats.size });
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
  const shown = truncate(redact(command.slice(0, 10_000)), 200);
  const entry = { format: FORMAT, id, time: new Date().toISOString(), command: shown, files };
  writeState(join(folder, "manifest.json"), entry);
  return entry;
}

function trimStore(project: string, mostBytes: number): void {
  prune(projectState(project, "undo"), BOUNDS);
  let total = 0;
  for (const { id, files, format } of listEntries(project)) {
    if (format === FORMAT) total += files.reduce((sum, { size }) => sum + size, 0);
    if (total > mostBytes) rmSync(entryFolder(project, id), { recursive: true, force: true });
  }
}

/** `shortfall` is a sentence on what could not be saved. */
export function saveForUndo(
  project: string,
  command: string,
  paths: string[],
  megabytes: number,
): { id?: string; shortfall?: string } {
  if (megabytes === 0) return { shortfall: "Undo is switched off." };
  try {
    const failures: string[] = [];
    const entry = saveEntry(project, command, paths, megabytes * 2 ** 20, failures);
    trimStore(project, STORE_SIZE * megabytes * 2 ** 20);
    const unsaved = paths.length - (entry?.files.length ?? 0);
    const limit = `${megabytes} MB and ${MOST_FILES} files`;
    const why = failures[0] ? `: ${failures[0]}` : `, which holds ${limit} for one command.`;
    const shortfall = `${plural(unsaved, "file")} could not be saved for undo${why}`;
    return { id: entry?.id, shortfall: unsaved > 0 ? shortfall : undefined };
  } catch (error) {
    return { shortfall: `Nothing could be saved for undo: ${messageOf(error)}` };
  }
}
