/** The sandbox's own git repository, which follows the real one. */
import { basename, dirname, join } from "node:path";
import { shellQuote } from "../system/command-line.ts";
import { startDetached } from "../system/processes.ts";
import { runProgram } from "../system/run-program.ts";
import { gitIn, gitOptions, othersIn, sourcesIn } from "./listing.ts";
import { MANY_FILES } from "./packs.ts";
import type { OpenSandbox } from "./store.ts";

const gitText = (top: string, ...args: string[]): string => gitIn(top, args)?.toString().trim() ?? "";

/** The commit, and on a second line the branch. Empty without a commit. */
export const headOf = (top: string): string =>
  gitText(top, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD");

/** The branches, tags and stash, with their commits. */
export function refsOf(
  top: string,
  which = ["refs/heads", "refs/tags", "refs/remotes", "refs/stash"],
): Map<string, string> {
  const format = "--format=%(if)%(symref)%(then)%(else)%(refname) %(objectname)%(end)";
  const lines = gitText(top, "for-each-ref", format, ...which);
  return new Map([...lines.matchAll(/^(\S+) (\w+)$/gm)].map(([, ref, id]) => [ref!, id!]));
}

/**
 * The copied index has the real files' inodes and times, so every later call to git would read all the copies again.
 * `git status` updates it. That locks the index only briefly at the end, so a large project runs it in the background.
 */
export function refreshIndex({ tree, manifest }: OpenSandbox): void {
  // Git's twenty threads for looking at the files would only hold up the agent's first call.
  const options = ["-C", tree, "-c", "core.preloadIndex=false", ...gitOptions(tree)];
  const args = [...options, "status", "--porcelain", "-uno", "--ignore-submodules"];
  if (manifest.files.size < MANY_FILES) runProgram("git", args, { stdio: "ignore" });
  else startDetached(["git", ...args]);
}

/** Moves or deletes each ref as the person has, unless the agent has moved it or is on that branch. */
export function followRefs({ root, tree, manifest: { refs } }: OpenSandbox): void {
  const real = refsOf(root);
  const changed = [...new Set([...refs.keys(), ...real.keys()])].filter(
    (ref) => refs.get(ref) !== real.get(ref),
  );
  if (changed.length === 0) return;
  const [own, current] = [refsOf(tree), headOf(tree).split("\n")[1]];
  const free = changed.filter(
    (ref) => ref.startsWith("refs/remotes/") || (ref !== current && own.get(ref) === refs.get(ref)),
  );
  const run = (lines: string[]): unknown => gitIn(tree, ["update-ref", "--stdin"], { input: lines.join("") });
  // Apart, since `a/b` may take the place of `a`.
  run(free.flatMap((ref) => (real.has(ref) ? [] : `delete ${ref}\n`)));
  run(free.flatMap((ref) => (real.has(ref) ? `update ${ref} ${real.get(ref)}\n` : [])));
  const now = refsOf(tree);
  for (const ref of changed.filter((each) => now.get(each) === real.get(each)))
    if (real.has(ref)) refs.set(ref, real.get(ref)!);
    else refs.delete(ref);
}

/** How many commits in `range` the real repository neither has nor has had. */
function countOwn({ tree, manifest }: OpenSandbox, range: string[]): number {
  const { head = "", refs } = manifest;
  const known = [head.split("\n")[0], ...refs.values()].flatMap((id) => (id ? `^${id}\n` : []));
  const args = ["rev-list", "--count", "--ignore-missing", "--stdin", ...range, "--alternate-refs"];
  return Number(gitIn(tree, args, { input: known.join("") })?.toString() ?? 0);
}

/** Moves the sandbox's HEAD and index to the real commit and branch. No file changes. */
export function followHead(sandbox: OpenSandbox, head: string): void {
  const { tree, manifest } = sandbox;
  const [commit, branch] = head.split("\n");
  if (!commit || !branch) return;
  // The agent has commits on that branch, which nobody has reviewed. Moving the branch would lose them.
  if (countOwn(sandbox, [branch, "--not", "HEAD"]) > 0) return;
  // The files of these branches have been applied or discarded, so `followRefs` may move or delete them.
  for (const [ref, id] of refsOf(tree, ["--merged", "HEAD", "refs/heads"])) manifest.refs.set(ref, id);
  gitText(tree, "update-ref", "--no-deref", branch, commit);
  if (branch !== "HEAD") {
    gitText(tree, "symbolic-ref", "HEAD", branch);
    manifest.refs.set(branch, commit);
  }
  gitText(tree, "reset", "--quiet");
  // The copy may have been made in the middle of the person's rebase.
  gitText(tree, "rebase", "--quit");
  manifest.head = head;
}

/** How many commits on its HEAD only the sandbox has. */
export const ownCommits = (sandbox: OpenSandbox): number => countOwn(sandbox, ["HEAD", "--not"]);

/** The work that comparing trees does not find, each with the git command that shows it. */
export function workElsewhere(sandbox: OpenSandbox): string[] {
  const { tree } = sandbox;
  const aside = ["--branches", "--glob=refs/stas[h]", "--not", "HEAD"];
  const repositories = othersIn(tree, sourcesIn(sandbox, tree)).flatMap((name) =>
    basename(name) === ".git" ? join(tree, dirname(name)) : [],
  );
  const worktrees = gitText(tree, "worktree", "list", "--porcelain").match(/(?<=\nworktree ).+/g) ?? [];
  const inGit = (top: string, verb: string): string => `git -C ${shellQuote(top)} ${verb}`;
  return [
    ...repositories.flatMap((top) =>
      countOwn({ ...sandbox, tree: top }, aside) ? inGit(top, "log --all") : [],
    ),
    ...worktrees.flatMap((top) => (gitText(top, "status", "--porcelain") ? inGit(top, "status") : [])),
  ];
}
