/** Finds the git repository around a path, and what git makes of that path. */
import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { readSmallText, readText } from "../system/files.ts";
import { git } from "../system/git.ts";
import { ancestors, homeFolder } from "../system/paths.ts";

/** Git passes over a `.git` folder that has no HEAD, as some sandboxes leave in the temp folder. */
function isGitEntry(path: string): boolean {
  return existsSync(path) && (existsSync(join(path, "HEAD")) || statSync(path).isFile());
}

/** The top of the git working tree that `folder` is in. `exists` lets a caller ask about a simulated disk. */
export function repositoryRoot(
  folder: string,
  exists: (path: string) => unknown = isGitEntry,
): string | undefined {
  return ancestors(folder).find((each) => exists(join(each, ".git")));
}

/** As `repositoryRoot`, except that a home folder's repository of dotfiles does not own the projects below it. */
export function projectRepository(folder: string): string | undefined {
  const root = repositoryRoot(folder);
  return root === homeFolder() && root !== folder ? undefined : root;
}

/** The folder that holds HEAD for the repository, worktree or submodule whose top is `root`. */
export function gitFolderAt(root: string): string {
  return resolve(root, /^gitdir: (.+)/.exec(readSmallText(join(root, ".git")) ?? "")?.[1] ?? ".git");
}

export function gitFolder(folder: string): string | undefined {
  const root = projectRepository(folder);
  return root && gitFolderAt(root);
}

/** Undefined outside a repository and on a detached HEAD. It reads git's files, since starting git is slow. */
export function currentBranch(folder: string): string | undefined {
  const repository = gitFolder(folder);
  const branch = repository && /^ref: refs\/heads\/(.+)/.exec(readText(join(repository, "HEAD")) ?? "")?.[1];
  // With the reftable format, the file is a placeholder.
  return branch === ".invalid" ? git(folder, ["branch", "--show-current"])?.trim() || undefined : branch;
}

/** Git is asked from here, so that it answers for whichever repository holds a file, even one that does not exist. */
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
