import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { hasCode } from "./errors.ts";

/** Whether `path` is `folder` or lies below it. Both are absolute; symlinks are not resolved. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Windows has many spellings for one path, and Git Bash adds `/c/Users` and `/tmp`. This settles on one. */
export function nativeSpelling(path: string): string {
  if (sep === "/") return path;
  const plain = path
    .replace(/^[\\/]{2}[?.][\\/](?:(?=[a-z]:)|(UNC[\\/]))/i, (_, share?: string) => (share ? "//" : ""))
    .replace(/^(?:\/cygdrive)?\/([a-z])(?:\/|$)/i, "$1:/")
    .replace(/^\/tmp(?=\/|$)/, () => tmpdir())
    .replace(/^[a-z]:/, (drive) => drive.toUpperCase())
    .replace(/::\$DATA$/i, "");
  return /^(?:[A-Z]:|[\\/]{2}[^\\/])/.test(plain) ? plain.replaceAll("/", sep) : plain;
}

/** The absolute path for one that the client or the agent wrote. */
export function resolveFrom(folder: string, path: string): string {
  return resolve(folder, nativeSpelling(path));
}

/** The system refuses a longer one. */
export const MAX_PATH_LENGTH = 4096;

/** Where a write to `path` would land: symlinks are resolved even if the end does not exist yet. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (!hasCode(error, "ENOENT", "ENOTDIR") || dirname(path) === path || path.length > MAX_PATH_LENGTH)
      throw error;
    const folder = realPath(dirname(path));
    const isDanglingLink = hasCode(error, "ENOENT") && lstatSync(path, { throwIfNoEntry: false });
    return isDanglingLink ? realPath(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
  }
}

/** What removing `path` would remove: a link at its end is not followed. */
export function realEntry(path: string): string {
  return join(realPath(dirname(path)), basename(path));
}

/** `folder` and each folder above it whose path is not too long to exist, nearest first. */
export function ancestors(folder: string): string[] {
  const parent = dirname(folder.slice(0, MAX_PATH_LENGTH));
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

/** `folder` and each folder above it as far as `root`, nearest first. Just `root` for a folder outside it. */
export function foldersUpTo(root: string, folder: string): string[] {
  return isInside(root, folder) ? ancestors(folder).filter((each) => isInside(root, each)) : [root];
}

export function toPosix(path: string): string {
  return path.replaceAll(sep, "/");
}

/** A path for a message: relative when inside the project, with forward slashes. */
export function displayPath(project: string, path: string): string {
  return toPosix(isInside(project, path) ? relative(project, path) || "." : path);
}

export function homeFolder(): string | undefined {
  const home = process.platform === "win32" ? process.env.USERPROFILE : process.env.HOME;
  return home ? nativeSpelling(home) : undefined;
}

/** The path with the home folder in place of a leading `~`. */
export const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homeFolder() ?? "~");

/** The client's per-user folder, which holds user-scope settings and options. */
export function userConfigFolder(): string | undefined {
  const home = homeFolder();
  if (process.env.CLAUDE_CONFIG_DIR) return resolveFrom(".", process.env.CLAUDE_CONFIG_DIR);
  return home && join(home, ".claude");
}
