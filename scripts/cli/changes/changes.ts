/** Every command plans its changes first, so that a dry run shows exactly what a real one writes. */
import { existsSync, readdirSync, rmdirSync, rmSync, lstatSync } from "node:fs";
import { dirname } from "node:path";
import { removeAbandonedDrafts } from "../../../hooks/lib/state/drafts.ts";
import { readBytes, sameBytes, writeAtomic } from "../../../hooks/lib/system/files.ts";
import { ancestors, realPath } from "../../../hooks/lib/system/paths.ts";

export interface Change {
  path: string;
  /** Undefined stands for no file. */
  before: Buffer | undefined;
  after: Buffer | undefined;
  /** The permissions of a new file. */
  mode?: number;
}

export type Content = string | Buffer | undefined;

const bytesOf = (content: Content): Buffer | undefined =>
  typeof content === "string" ? Buffer.from(content) : content;

/** No change, or the one that takes a file from `before` to `after`. */
export function changeBetween(path: string, before: Content, after: Content): Change[] {
  const change = { path, before: bytesOf(before), after: bytesOf(after) };
  return sameBytes(change.before, change.after) ? [] : [change];
}

export function changeTo(path: string, after: Content): Change[] {
  return changeBetween(path, readBytes(path), after);
}

/** One change for each file, from its first state to its last. */
export function netChanges(changes: Change[]): Change[] {
  const last = new Map(changes.map(({ path, after }) => [path, after]));
  return changes.flatMap(({ path, before }) => {
    const after = last.get(path);
    return last.delete(path) ? changeBetween(path, before, after) : [];
  });
}

export function isEmptyFolder(path: string): boolean {
  return existsSync(path) && lstatSync(path).isDirectory() && readdirSync(path).length === 0;
}

function removeFile(path: string, keptFolders: string[]): void {
  // Writes go through a link, so the link is the user's and stays.
  rmSync(realPath(path), { force: true });
  for (const folder of ancestors(dirname(path))) {
    if (keptFolders.includes(folder) || !isEmptyFolder(folder)) return;
    rmdirSync(folder);
  }
}

/** Applies the changes in order, each in one step. A folder that this empties goes, unless it is kept. */
export function applyChanges(changes: Change[], keptFolders: string[] = []): void {
  const overtaken = netChanges(changes).find(({ path, before }) => !sameBytes(readBytes(path), before));
  if (overtaken) throw new Error(`${overtaken.path} has just changed. Nothing was written: run this again.`);
  removeAbandonedDrafts(changes.map(({ path }) => path));
  for (const { path, before, after, mode } of changes) {
    if (after) writeAtomic(path, after, before ? undefined : mode);
    else removeFile(path, keptFolders);
  }
}
