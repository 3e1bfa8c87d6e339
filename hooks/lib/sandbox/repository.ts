/** The sandbox's own git repository, which follows the real one. */
import { gitIn } from "./listing.ts";
import type { Manifest, Sandbox } from "./store.ts";

const ask = (top: string, ...args: string[]): string => gitIn(top, args)?.toString().trim() ?? "";

/** The commit, and on a second line the branch. Empty without a commit. */
export const headOf = (top: string): string => ask(top, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD");

/** Moves the sandbox's HEAD and index to the real commit and branch. No file changes. */
export function followHead({ root, tree }: Sandbox, manifest: Manifest, head: string): void {
  const [commit, branch] = head.split("\n");
  if (!commit || !branch) return;
  // Without a plus, a branch on which the agent has commits of its own stays.
  const refs = ["refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*", "+refs/remotes/*:refs/remotes/*"];
  ask(
    tree,
    "fetch",
    "--update-head-ok",
    "--no-recurse-submodules",
    "--no-auto-gc",
    "--no-prune",
    root,
    ...refs,
  );
  ask(tree, "update-ref", "--no-deref", branch, commit);
  if (branch !== "HEAD") ask(tree, "symbolic-ref", "HEAD", branch);
  ask(tree, "reset", "--quiet");
  manifest.head = head;
}

/** How many commits only the sandbox has: on its HEAD, or on its other branches and in its stash. */
export function ownCommits({ tree }: Sandbox, { head }: Manifest, where: "HEAD" | "elsewhere"): number {
  const [start] = head?.split("\n") ?? [];
  const range = where === "HEAD" ? ["HEAD", "--not"] : ["--branches", "--glob=refs/stas[h]", "--not", "HEAD"];
  return Number(ask(tree, "rev-list", "--count", ...range, "--alternate-refs", ...(start ? [start] : [])));
}
