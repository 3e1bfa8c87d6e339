import { join } from "node:path";
import { git } from "../system/git.ts";

/** The project's folder in each worktree of its repository, the main one first. */
export function checkoutsOf(project: string): string[] {
  const tops = git(project, ["worktree", "list", "--porcelain"])?.match(/(?<=^worktree ).+/gm) ?? [];
  const prefix = git(project, ["rev-parse", "--show-prefix"])?.replace(/\/?\n$/, "") ?? "";
  return tops.map((top) => join(top, prefix));
}
