/** From a word to an absolute path. */
import { dirname, parse, sep } from "node:path";
import { isKnown, UNKNOWN } from "./words.ts";

/** The system refuses a longer one. */
export const MOST_PATH_LENGTH = 4096;
const MOST_LINKS = 40;
const SEPARATOR = sep === "/" ? "/" : /[\\/]/;

/** Git Bash writes C:\Users as /c/Users, and has a /tmp of its own. */
export function fromGitBash(word: string, temp = process.env.TEMP): string {
  return word
    .replace(/^\/([a-z])(\/|$)/i, (_, drive: string) => `${drive.toUpperCase()}:/`)
    .replace(/^\/tmp(?=\/|$)/, (name) => temp ?? name);
}

export function splitPath(path: string): { root: string; segments: string[] } {
  const root = sep === "/" ? (path.startsWith("/") ? "/" : "") : parse(path).root.replaceAll("/", sep);
  return { root, segments: path.slice(root.length).split(SEPARATOR).filter(Boolean) };
}

export function childPath(folder: string, name: string): string {
  return folder === "" || folder.endsWith(sep) ? folder + name : folder + sep + name;
}

/** Like `isInside`, for normalised paths, and quick enough for thousands of them. */
export function covers(folder: string, path: string): boolean {
  return (
    path.startsWith(folder) &&
    (path.length === folder.length || path[folder.length] === sep || folder.endsWith(sep))
  );
}

/**
 * Walks the word as the kernel does, so `link/..` is the folder above the link's target.
 * Without `linkAt` no symlink is resolved.
 */
export function locate(
  cwd: string,
  word: string,
  linkAt?: (path: string, isLast: boolean) => string | undefined,
): string {
  if (word.length > MOST_PATH_LENGTH) return childPath(cwd, word);
  const native = sep === "/" || word.startsWith("/dev/") ? word : fromGitBash(word);
  const standsAlone = native.startsWith(UNKNOWN) || splitPath(native).root !== "";
  const { root, segments } = splitPath(standsAlone ? native : childPath(cwd, native));
  const pending = segments.reverse();
  let path = root;
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === ".") continue;
    if (name === "..") {
      path = isKnown(path) ? dirname(path) : UNKNOWN;
      continue;
    }
    const next = childPath(path, name);
    const target = links < MOST_LINKS && isKnown(next) ? linkAt?.(next, pending.length === 0) : undefined;
    if (target === undefined) path = next;
    else {
      const route = splitPath(target);
      links++;
      path = route.root || path;
      pending.push(...route.segments.reverse());
    }
  }
  return path;
}
