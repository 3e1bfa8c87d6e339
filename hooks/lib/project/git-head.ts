/** The checked-out branch, read from git's own files: starting git costs more than a quiet hook may. */
import { statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { projectRepository } from "./working-tree.ts";
import { readText } from "../system/files.ts";
import { git } from "../system/git.ts";

/** The folder that holds HEAD for the repository, worktree or submodule around `folder`. */
export function gitFolder(folder: string): string | undefined {
  const root = projectRepository(folder);
  if (!root) return undefined;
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
