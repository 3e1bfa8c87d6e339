/** What git makes of one absolute path, in whichever repository holds it. The file need not exist. */
import { existsSync } from "node:fs";
import { dirname, relative } from "node:path";
import { git } from "../system/git.ts";
import { ancestors } from "../system/paths.ts";

function nearestFolder(path: string): string {
  return ancestors(dirname(path)).find((folder) => existsSync(folder)) ?? path;
}

function succeeds(path: string, ...args: string[]): boolean {
  const folder = nearestFolder(path);
  return git(folder, [...args, "--", `./${relative(folder, path)}`]) !== undefined;
}

/** A tracked file is never ignored. */
export function isIgnored(path: string): boolean {
  return succeeds(path, "check-ignore", "--quiet");
}

export function isTracked(path: string): boolean {
  return succeeds(path, "--literal-pathspecs", "ls-files", "--error-unmatch");
}

/** The file is tracked, or `git add --all` would make it so. */
export function wouldBeTracked(path: string): boolean {
  return git(nearestFolder(path), ["rev-parse", "--is-inside-work-tree"]) === "true\n" && !isIgnored(path);
}
