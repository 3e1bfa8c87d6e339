/** The project in the other worktrees of its repository. */
import { dirname, join, relative } from "node:path";
import { git } from "../system/git.ts";
import { memoized } from "../system/memoized.ts";
import { pathMatcher, type PathTest } from "../system/path-matcher.ts";
import { realPath } from "../system/paths.ts";
import { gitFolderAt, repositoryRoot } from "./repository.ts";

const OWN_PART = /[\\/]worktrees[\\/][^\\/]+$/;

/** Whether `git worktree add` made this folder. */
export const isWorktree = (folder: string): boolean => OWN_PART.test(gitFolderAt(folder));

const sharedGitFolder = (root: string): string => realPath(gitFolderAt(root).replace(OWN_PART, ""));

/** As `pathMatcher`, but the patterns also hold for the project's files in its other worktrees. */
export async function projectMatcher(project: string, patterns: string[]): Promise<PathTest> {
  const matches = await pathMatcher(project, patterns);
  const own = patterns.length > 0 && repositoryRoot(project);
  if (!own) return matches;
  const otherWorktree = memoized((folder) => {
    const root = repositoryRoot(folder) ?? own;
    return root !== own && sharedGitFolder(root) === sharedGitFolder(own) && root;
  });
  return (path) => {
    const root = otherWorktree(dirname(path));
    return matches(path) || (!!root && matches(join(own, relative(root, path))));
  };
}

/** The project's folder in each worktree of its repository, the main one first. */
export function checkoutsOf(project: string): string[] {
  const tops = git(project, ["worktree", "list", "--porcelain"])?.match(/(?<=^worktree ).+/gm) ?? [];
  const prefix = git(project, ["rev-parse", "--show-prefix"])?.replace(/\/?\n$/, "") ?? "";
  return tops.map((top) => join(top, prefix));
}
