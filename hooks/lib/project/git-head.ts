/** The checked-out branch, read from git's own files: starting git costs more than a quiet hook may. */
import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readText } from "../system/files.ts";
import { git } from "../system/git.ts";
import { ancestors, homeFolder } from "../system/paths.ts";

/** The folder that holds HEAD for the repository, worktree or submodule around `folder`. */
export function gitFolder(folder: string): string | undefined {
  const root = ancestors(folder).find((each) => existsSync(join(each, ".git")));
  // A repository of dotfiles says nothing about the projects below it.
  if (!root || (root === homeFolder() && root !== folder)) return undefined;
  const entry = join(root, ".git");
  if (statSync(entry).isDirectory()) return entry;
  const target = /^gitdir: (.+)/.exec(readText(entry) ?? "")?.[1];
  return target && resolve(dirname(entry), target);
}

/** Undefined outside a repository and on a detached HEAD. */
export function currentBranch(folder: string): string | undefined {
  const repository = gitFolder(folder);
  const branch = repository && /^ref: refs\/heads\/(.+)/.exec(readText(join(repository, "HEAD")) ?? "")?.[1];
  // With the reftable format, the file is a placeholder.
  return branch === ".invalid" ? git(folder, ["branch", "--show-current"])?.trim() || undefined : branch;
}
