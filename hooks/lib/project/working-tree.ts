import { existsSync } from "node:fs";
import { join } from "node:path";
import { ancestors, homeFolder } from "../system/paths.ts";

/** The top of the git working tree that `folder` is in. `exists` lets a caller ask about a simulated disk. */
export function repositoryRoot(
  folder: string,
  exists: (path: string) => unknown = existsSync,
): string | undefined {
  return ancestors(folder).find((each) => exists(join(each, ".git")));
}

/** As `repositoryRoot`, except that a home folder's repository of dotfiles does not own the projects below it. */
export function projectRepository(folder: string): string | undefined {
  const root = repositoryRoot(folder);
  return root === homeFolder() && root !== folder ? undefined : root;
}
