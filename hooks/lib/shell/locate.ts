/**
 * From a word to an absolute path. On Windows a path with no drive keeps its forward slashes: it is
 * Git Bash's own, such as /dev/null, or another machine's.
 */
import { dirname, parse, sep } from "node:path";
import { MAX_PATH_LENGTH, nativeSpelling } from "../system/paths.ts";
import { isKnown, UNKNOWN } from "./words.ts";

/** A deeper path counts as unknown, since the time to follow one grows with the square of its depth. */
const MAX_FOLDERS = 200;
const MAX_LINKS = 40;
const SEPARATOR = sep === "/" ? "/" : /[\\/]/;

export interface DiskView {
  /** The name as the folder lists it, which differs on a disk that ignores case. */
  listedName: (folder: string, name: string) => string;
  linkAt: (path: string, isLast: boolean) => string | undefined;
}

function separatorIn(path: string): string {
  return sep === "/" || /^(?:[a-z]:|\\)/i.test(path) ? sep : "/";
}

export function splitPath(path: string): { root: string; segments: string[] } {
  const root = separatorIn(path) === "/" ? (path.startsWith("/") ? "/" : "") : parse(path).root;
  const segments = path.slice(root.length).split(SEPARATOR).filter(Boolean);
  return { root: childPath(root, ""), segments };
}

export function childPath(folder: string, name: string): string {
  const separator = separatorIn(folder);
  return folder === "" || folder.endsWith(separator) ? folder + name : folder + separator + name;
}

/** `dirname`, which would take a wholly unknown path for a name in the working folder. */
export function parentOf(path: string): string {
  return path.startsWith(UNKNOWN) && dirname(path) === "." ? UNKNOWN : dirname(path);
}

/** Like `isInside`, for normalised paths, and quick enough for thousands of them. */
export function covers(folder: string, path: string): boolean {
  if (!path.startsWith(folder)) return false;
  const separator = separatorIn(folder);
  return path.length === folder.length || path[folder.length] === separator || folder.endsWith(separator);
}

function walk(cwd: string, word: string, disk?: DiskView): string {
  if (word.length > MAX_PATH_LENGTH) return childPath(cwd, word);
  const standsAlone = word.startsWith(UNKNOWN) || splitPath(word).root !== "";
  const { root, segments } = splitPath(standsAlone ? word : childPath(cwd, word));
  if (segments.length > MAX_FOLDERS) return UNKNOWN;
  const pending = segments.reverse();
  let path = root === "\\" ? splitPath(cwd).root : root;
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === ".") continue;
    if (name === "..") {
      path = isKnown(path) ? dirname(path) : UNKNOWN;
      continue;
    }
    const next = childPath(path, disk?.listedName(path, name) ?? name);
    const target = links < MAX_LINKS && isKnown(next) ? disk?.linkAt(next, pending.length === 0) : undefined;
    if (target === undefined) path = next;
    else {
      const route = splitPath(nativeSpelling(target));
      links++;
      path = route.root || path;
      pending.push(...route.segments.reverse());
    }
  }
  return path;
}

/**
 * Walks the word as the kernel does, so `link/..` is the folder above the link's target.
 * Without `disk` no symlink is resolved.
 */
export function locate(cwd: string, word: string, disk?: DiskView): string {
  return walk(cwd, nativeSpelling(word), disk);
}

/** The path that a command names, on whichever machine it runs. No symlink is resolved. */
export function namedPath({ cwd, remote }: { cwd: string; remote?: string }, word: string): string {
  return remote ? walk(cwd, word) : locate(cwd, word);
}
