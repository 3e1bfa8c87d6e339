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
import { dirname, isAbsolute, join, posix, resolve } from "node:path";
import { writeUserFile } from "../state/drafts.ts";
import { hasCode, ignoringErrors } from "../system/errors.ts";
import { foldersUpTo, isInside } from "../system/paths.ts";
import { decodeNames, diskPath, hasRawBytes } from "../system/raw-names.ts";
import { originalPath, sandboxPath, type Trees } from "../system/sandbox-paths.ts";

/** A link's bytes are its target. */
export interface Entry {
  bytes: Buffer;
  mode: number;
}

export const LINK = constants.S_IFLNK;

export const isSame = (one: Entry | undefined, other: Entry | undefined): boolean =>
  one && other ? one.mode === other.mode && one.bytes.equals(other.bytes) : one === other;

export function lstatOf(path: string): Stats | undefined {
  try {
    return lstatSync(diskPath(path), { throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, "ENOTDIR")) return undefined;
    throw error;
  }
}

export const stampOf = (stats: Stats | undefined): string =>
  stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "";

/** Gives a look-up of the files and links below `top`. What lies behind a link to a folder is not there. */
export function statsBelow(top: string): (name: string) => Stats | undefined {
  const folders = new Map([[".", true]]);
  const isFolder = (name: string): boolean => {
    if (!folders.has(name))
      folders.set(name, isFolder(posix.dirname(name)) && !!lstatOf(`${top}/${name}`)?.isDirectory());
    return folders.get(name)!;
  };
  return (name) => {
    const stats = isFolder(posix.dirname(name)) ? lstatOf(`${top}/${name}`) : undefined;
    return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
  };
}

/** Where the sandbox's copy of a real link has to point: never into the real tree, and still at what is outside it. */
export function linkInSandbox(trees: Trees, link: string): string | Buffer {
  const text = decodeNames(readlinkSync(diskPath(link), "buffer"));
  const target = resolve(dirname(link), text);
  return diskPath(isAbsolute(text) || !isInside(trees.root, target) ? sandboxPath(trees, target) : text);
}

/** The real tree's links are read as the sandbox would have them, so that the two compare. */
export function readEntry(trees: Trees, top: string, name: string): Entry | undefined {
  const stats = statsBelow(top)(name);
  const path = join(top, name);
  if (!stats) return undefined;
  if (stats.isFile()) return { bytes: readFileSync(diskPath(path)), mode: stats.mode & 0o777 };
  const target = top === trees.root ? linkInSandbox(trees, path) : readlinkSync(diskPath(path), "buffer");
  return { bytes: Buffer.from(target), mode: LINK };
}

/** No entry removes the file, and the folders that this leaves empty. */
export function writeEntry(trees: Trees, top: string, name: string, entry: Entry | undefined): void {
  const path = join(top, name);
  const old = statsBelow(top)(name);
  if (old && (!entry || entry.mode === LINK || old.isSymbolicLink())) rmSync(diskPath(path));
  if (!entry) {
    const folders = old ? foldersUpTo(top, dirname(path)).slice(0, -1) : [];
    for (const folder of folders) ignoringErrors(() => rmdirSync(diskPath(folder)));
    return;
  }
  // Whoever plans the write has made sure that such a folder holds no file.
  if (lstatOf(path)?.isDirectory()) rmSync(diskPath(path), { recursive: true });
  mkdirSync(diskPath(dirname(path)), { recursive: true });
  if (entry.mode === LINK) {
    const target = decodeNames(entry.bytes);
    symlinkSync(diskPath(top === trees.root ? originalPath(target) : target), diskPath(path));
  } else if (hasRawBytes(path)) {
    writeFileSync(diskPath(path), entry.bytes);
    chmodSync(diskPath(path), entry.mode);
  } else writeUserFile(path, entry.bytes, entry.mode);
}

/** Removals come first, since a file may take the place of a folder. */
export function inWritingOrder<Item extends { after?: Entry }>(items: Item[]): Item[] {
  return [...items.filter(({ after }) => !after), ...items.filter(({ after }) => after)];
}
