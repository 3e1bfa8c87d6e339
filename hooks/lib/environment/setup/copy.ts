import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { gitFolder } from "../../project/repository.ts";
import { checkoutsOf } from "../../project/worktrees.ts";
import { git } from "../../system/git.ts";
import { isInside, realPath } from "../../system/paths.ts";
import { checkoutRecord } from "./checkout-record.ts";

/** Once for each worktree, copies the main checkout's ignored files that match. None is replaced. */
export function copyIntoWorktree(project: string, globs: string[]): void {
  const repository = globs.length > 0 && gitFolder(project);
  if (!repository || !existsSync(join(repository, "commondir"))) return;
  const copied = checkoutRecord<true>(project, `copy ${globs.join("\n")}`);
  if (copied.get()) return;
  const [main] = checkoutsOf(project);
  if (!main) return;
  const pathspecs = [
    ...globs.map((glob) => `:(glob)${glob.replace(/^\//, "")}`),
    ":(exclude,glob)**/node_modules/**",
  ];
  const listed = git(main, [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--",
    ...pathspecs,
  ]);
  // A name that ends with a slash is another repository, such as this worktree.
  for (const name of listed?.split("\0").filter((each) => /[^/]$/.test(each)) ?? []) {
    const target = join(project, name);
    if (!existsSync(target) && isInside(realPath(project), realPath(target)))
      cpSync(join(main, name), target);
  }
  copied.set(true);
}
