import { existsSync } from "node:fs";
import { join } from "node:path";
import { git } from "../../system/git.ts";

/** Makes a copy a clone of the repository, for tools that ask git. What they write to it stays in the copy. */
export function lendHistory(root: string, copy: string): void {
  const folder = join(copy, ".git");
  if (existsSync(folder) || git(root, ["clone", "-q", "--bare", "--shared", root, folder]) === undefined)
    return;
  const inClone = (...args: string[]): unknown => git(copy, [`--git-dir=${folder}`, ...args]);
  inClone("config", "core.bare", "false");
  inClone("read-tree", "HEAD");
  // The clone's own origin is the real repository.
  const origin = git(root, ["config", "remote.origin.url"])?.trim();
  if (origin) inClone("config", "remote.origin.url", origin);
  else inClone("remote", "remove", "origin");
}
