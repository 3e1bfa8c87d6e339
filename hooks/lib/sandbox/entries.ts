/** Reads and writes single files and links by name. No link is ever followed. */
import {
  chmodSync,
  constants,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { writeUserFile } from "../state/drafts.ts";
import { hasCode, ignoringErrors } from "../system/errors.ts";
import { memoized } from "../system/memoized.ts";
import { isInside } from "../system/paths.ts";
import { decodeNames, diskPath, hasRawBytes } from "../system/raw-names.ts";
import { originalPath, sandboxPath, type Trees } from "../system/sandbox-paths.ts";
import { walk } from "../system/walk.ts";

/** A link's bytes are its target, as it is spelled. */
export interface Entry {
  bytes: Buffer;
  mode: number;
  /** Of a link: the target that it needs in the sandbox. Links are compared by this. */
  inSandbox?: Buffer;
}

export const LINK = constants.S_IFLNK;

export const isSame = (one: Entry | undefined, other: Entry | undefined): boolean =>
  one && other
    ? one.mode === other.mode && (one.inSandbox ?? one.bytes).equals(other.inSandbox ?? other.bytes)
    : one === other;

export function lstatOf(path: string): Stats | undefined {
  try {
    return lstatSync(diskPath(path), { throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, "ENOTDIR")) return undefined;
    throw error;
  }
}

/** A template would give a string of many parts, and thousands of those keep the garbage collector busy. */
export const stampOf = (stats: Stats | undefined): string =>
  stats ? [stats.ino, stats.size, stats.ctimeMs].join(" ") : "";

/** "" at the top. */
const folderOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf("/")));

/** The name, and then each folder that holds it, without the top. */
export const namesUpFrom = (name: string): string[] => (name ? [name, ...namesUpFrom(folderOf(name))] : []);

/** Gives a test of whether a name below `top` is reached through folders alone, and through no link. */
export function reachableBelow(top: string): (name: string) => boolean {
  const isPlainFolder: (folder: string) => boolean = memoized(
    (folder) => !folder || (isPlainFolder(folderOf(folder)) && !!lstatOf(`${top}/${folder}`)?.isDirectory()),
  );
  return (name) => isPlainFolder(folderOf(name));
}

/** The folders that hold these names, at any depth, and "" for the top. */
export function foldersHolding(names: string[]): Set<string> {
  const folders = new Set([""]);
  for (const name of names)
    for (let folder = folderOf(name); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
  return folders;
}

/** Gives a look-up of the files and links below `top`. */
export function statsBelow(top: string): (name: string) => Stats | undefined {
  const isReachable = reachableBelow(top);
  return (name) => {
    const stats = isReachable(name) ? lstatOf(`${top}/${name}`) : undefined;
    return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
  };
}

/**
 * Where the sandbox's copy of a link has to point: never into the real tree, and still at what is outside it.
 * `place` is the link's path in the real tree.
 */
export function linkInSandbox(trees: Trees, link: string, place = link): Buffer {
  const text = decodeNames(readlinkSync(diskPath(link), "buffer"));
  const target = resolve(dirname(place), text);
  const leaves = isAbsolute(text) || !isInside(trees.root, target);
  return Buffer.from(diskPath(leaves ? sandboxPath(trees, target) : text));
}

/** `file` is where it lies below `top`, if not under its name. */
export function readEntry(trees: Trees, top: string, name: string, file = name): Entry | undefined {
  const stats = statsBelow(top)(file);
  const path = join(top, file);
  if (!stats) return undefined;
  if (stats.isFile()) return { bytes: readFileSync(diskPath(path)), mode: stats.mode & 0o777 };
  const inSandbox = linkInSandbox(trees, path, join(trees.root, name));
  return { bytes: readlinkSync(diskPath(path), "buffer"), mode: LINK, inSandbox };
}

/** Removes a part of the sandbox, even where a program has made its folders read-only, as Go does in its cache. */
export function removeTree(path: string): void {
  const remove = (): void => rmSync(diskPath(path), { recursive: true, force: true });
  try {
    remove();
  } catch (error) {
    if (!hasCode(error, "EACCES") || !lstatOf(path)?.isDirectory()) throw error;
    chmodSync(diskPath(path), 0o700);
    for (const entry of walk(path)) if (entry.kind === "folder") chmodSync(diskPath(entry.path), 0o700);
    remove();
  }
}

/** Without an entry, it removes the file. */
export function writeEntry(trees: Trees, top: string, name: string, entry: Entry | undefined): void {
  const path = join(top, name);
  const old = statsBelow(top)(name);
  if (old && (!entry || entry.mode === LINK || old.isSymbolicLink())) rmSync(diskPath(path));
  if (!entry) return;
  // Whoever plans the write has made sure that such a folder holds no file.
  if (lstatOf(path)?.isDirectory()) rmSync(diskPath(path), { recursive: true });
  mkdirSync(diskPath(dirname(path)), { recursive: true });
  if (entry.mode === LINK) {
    const target = decodeNames((top === trees.tree && entry.inSandbox) || entry.bytes);
    symlinkSync(diskPath(top === trees.root ? originalPath(target) : target), diskPath(path));
  } else if (hasRawBytes(path)) {
    writeFileSync(diskPath(path), entry.bytes);
    chmodSync(diskPath(path), entry.mode);
  } else writeUserFile(path, entry.bytes, entry.mode);
}

/**
 * Removals come first, since a file may take the place of a folder. A folder that they empty goes too, unless it is
 * to be filled again: a new one would lose its mode, and any shell or watcher that is in it.
 */
export function writeEntries<Item extends { name: string; after?: Entry }>(
  trees: Trees,
  top: string,
  items: Item[],
  check?: (item: Item, now: Entry | undefined) => void,
): void {
  const writes = items.filter(({ after }) => after);
  const filled = foldersHolding(writes.map(({ name }) => name));
  for (const item of [...items.filter(({ after }) => !after), ...writes]) {
    const now = readEntry(trees, top, item.name);
    check?.(item, now);
    if (isSame(now, item.after)) continue;
    writeEntry(trees, top, item.name, item.after);
    for (let folder = folderOf(item.name); !filled.has(folder); folder = folderOf(folder))
      ignoringErrors(() => rmdirSync(diskPath(join(top, folder))));
  }
}
