import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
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
