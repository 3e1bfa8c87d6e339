/** Lists folders and walks trees. What cannot be read counts as empty. These throw only at the deadline. */
import { type Dirent, readdirSync, type Stats } from "node:fs";
import { sep } from "node:path";
import { checkDeadline } from "./deadline.ts";
import { ignoringErrors } from "./errors.ts";
import { decodeNames, diskPath } from "./raw-names.ts";

export type FileKind = "file" | "folder" | "link" | "device";

export interface FolderEntry {
  name: string;
  kind: FileKind;
}

export interface TreeEntry extends FolderEntry {
  path: string;
  /** 1 for what is directly in the top folder. */
  depth: number;
}

interface WalkOptions {
  /** Whether to look inside a folder. It is asked after the caller has seen that folder. */
  enters?: (folder: TreeEntry) => boolean;
  /** For a tree other than the real disk's. */
  list?: (folder: string) => FolderEntry[];
  separator?: string;
}

const MAX_ENTRIES = 20_000;

export function fileKind(stats: Stats | Dirent<string | Buffer>): FileKind {
  if (stats.isDirectory()) return "folder";
  if (stats.isSymbolicLink()) return "link";
  return stats.isFile() ? "file" : "device";
}

export function entriesOf(folder: string): FolderEntry[] {
  checkDeadline();
  const path = diskPath(folder);
  const entries = ignoringErrors(() => readdirSync(path, { withFileTypes: true })) ?? [];
  // Names are much slower to read as bytes, which only one that is not UTF-8 needs.
  if (entries.every(({ name }) => !name.includes("\uFFFD")))
    return entries.map((entry) => ({ name: entry.name, kind: fileKind(entry) }));
  const raw = ignoringErrors(() => readdirSync(path, { withFileTypes: true, encoding: "buffer" })) ?? [];
  return raw.map((entry) => ({ name: decodeNames(entry.name), kind: fileKind(entry) }));
}

/** All that is below `top`, shallowest first. Links are not followed. */
export function* walk(
  top: string,
  { enters, list = entriesOf, separator = sep }: WalkOptions = {},
): Generator<TreeEntry> {
  const folders = [{ path: top, depth: 0 }];
  for (const { path, depth } of folders) {
    const prefix = path.endsWith(separator) ? path : path + separator;
    for (const { name, kind } of list(path)) {
      const entry = { name, kind, path: prefix + name, depth: depth + 1 };
      yield entry;
      if (kind === "folder" && (enters?.(entry) ?? true)) folders.push(entry);
    }
  }
}

/** The files and links in a tree, without the folders whose names are `skipped`, as far as a hook has time to look. */
export function* filesBelow(top: string, skipped: RegExp): Generator<TreeEntry> {
  let seen = 0;
  const list = (folder: string): FolderEntry[] => (seen < MAX_ENTRIES ? entriesOf(folder) : []);
  for (const entry of walk(top, { list, enters: ({ name }) => !skipped.test(name) })) {
    seen++;
    if (entry.kind !== "folder") yield entry;
  }
}
