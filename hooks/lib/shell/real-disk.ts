/** Looks at the disk without ever throwing: what cannot be read is as good as absent to the command too. */
import { type Dirent, lstatSync, readdirSync, type Stats } from "node:fs";
import { readText } from "../files.ts";
import type { FileKind, FolderEntry } from "./tool.ts";
import { UNKNOWN } from "./words.ts";

export const MOST_WALKED_ENTRIES = 200_000;
const MOST_TEXT_BYTES = 1 << 20;

export function attempt<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export function realStats(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }));
}

export function kindFrom(stats: Stats | Dirent): FileKind {
  if (stats.isDirectory()) return "folder";
  if (stats.isSymbolicLink()) return "link";
  return stats.isFile() ? "file" : "device";
}

export function realEntries(folder: string): FolderEntry[] {
  const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.map((entry) => ({ name: entry.name, kind: kindFrom(entry) }));
}

export function realText(path: string): string {
  const isSmall = (realStats(path)?.size ?? 0) <= MOST_TEXT_BYTES;
  return (isSmall ? attempt(() => readText(path)) : undefined) ?? UNKNOWN;
}
