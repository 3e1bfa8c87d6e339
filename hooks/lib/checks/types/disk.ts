/** The disk as one check sees it: each answer is fetched once, so both sides of a comparison agree. */
import { readdirSync, type Stats } from "node:fs";
import { readSource, statOf } from "../../system/files.ts";
import { memoized } from "../../system/memoized.ts";
import { realPath, toPosix } from "../../system/paths.ts";
import type { Listing, View } from "./view.ts";

// Two writes within one tick of the file system's clock can leave the same time.
const SETTLED_MS = 2000;
const MAX_TEXTS = 50_000;

const texts = new Map<string, { stamp: string; text: string | undefined }>();

function readFile(path: string, stats: Stats): string | undefined {
  const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  const known = texts.get(path);
  if (known?.stamp === stamp) return known.text;
  const fresh = readSource(path);
  // The same string compares at once, and is held only once.
  const text = fresh === known?.text ? known?.text : fresh;
  if (texts.size > MAX_TEXTS) texts.clear();
  texts.set(path, { stamp: Date.now() - stats.ctimeMs > SETTLED_MS ? stamp : "", text });
  return text;
}

export function currentDisk(): View {
  const stat = memoized(statOf);
  const isFile = (path: string): boolean => stat(path)?.isFile() ?? false;
  const isFolder = (path: string): boolean => stat(path)?.isDirectory() ?? false;

  function list(folder: string): Listing {
    const listing: Listing = { files: [], directories: [] };
    for (const entry of isFolder(folder) ? readdirSync(folder, { withFileTypes: true }) : []) {
      const kind = entry.isSymbolicLink() ? stat(`${folder}/${entry.name}`) : entry;
      if (kind?.isDirectory()) listing.directories.push(entry.name);
      else if (kind?.isFile()) listing.files.push(entry.name);
    }
    return listing;
  }

  return {
    isFile,
    isFolder,
    read: memoized((path) => (isFile(path) ? readFile(path, stat(path)!) : undefined)),
    list: memoized(list),
    realPath: memoized((path) => toPosix(realPath(path))),
  };
}
