/** The git subcommands that change working files or the index. */
import { parseArguments } from "../arguments.ts";
import { COMMIT_SYNTAX } from "../git-line.ts";
import { locate } from "../locate.ts";
import { UNKNOWN } from "../words.ts";
import { askGit } from "./git-queries.ts";
import type { GitCall, Subcommands } from "./git.ts";
import { applyPatch } from "./patches.ts";

/** Whether git would take the word for a path, where a revision could stand too. */
function isPath(git: GitCall, word: string): boolean {
  if (/^[.:]|[*?]/.test(word) && !word.includes("...")) return true;
  if (!git.call.kindOf(locate(git.folder, word), false)) return false;
  const refs = askGit(git, ["for-each-ref", "--format=%(refname:lstrip=2)"]);
  return !refs?.split("\n").includes(word);
}

function switchBranch(
  git: GitCall,
  target: string | undefined,
  made: string | undefined,
  resets: boolean,
  forced: boolean,
): void {
  if (forced) git.change({ action: "revert", pathspecs: [], source: target ?? "HEAD" });
  if (resets) git.change({ action: "move-branch", branch: made, to: target ?? "HEAD" });
  if (made) git.note({ step: "keep", revision: target ?? "HEAD", as: made });
  const branch = made ?? target;
  if (branch) git.note({ step: "switch", branch });
}

function checkout(git: GitCall): void {
  const { operands, dashes, has, value } = git.parse("-b -B --orphan --pathspec-from-file");
  const [first] = operands;
  const made = value("-b -B --orphan");
  if (has("-p --patch") && !git.call.command.stdin) return;
  if (has("--pathspec-from-file")) operands.push(UNKNOWN);
  const revisions = dashes ?? (first === undefined || (!made && isPath(git, first)) ? 0 : 1);
  const source = revisions > 0 ? first : undefined;
  const pathspecs = operands.slice(revisions);
  if (pathspecs.length > 0) git.change({ action: "revert", pathspecs, source });
  else switchBranch(git, source, made, has("-B"), has("-f --force"));
}

function reset(git: GitCall): boolean | undefined {
  const { operands, dashes, has } = git.parse();
  const [first] = operands;
  if (has("--hard --merge --keep")) {
    if (!has("--keep"))
      git.change({ action: "revert", pathspecs: [], source: first ?? "HEAD", onlyStaged: has("--merge") });
    git.change({ action: "move-branch", to: first ?? "HEAD" });
    return undefined;
  }
  const isRevision =
    first !== undefined && dashes !== 0 && !git.call.kindOf(locate(git.folder, first), false);
  const pathspecs = operands.slice(isRevision ? 1 : 0);
  if (isRevision && pathspecs.length === 0 && first !== "HEAD")
    git.note({ step: "uncommit", revision: first });
  if (!has("--soft")) git.note({ step: "unstage", paths: git.paths(pathspecs) });
  return undefined;
}

function clean(git: GitCall): void {
  const { operands, has, values } = git.parse("-e --exclude");
  const isForced = has("-f --force") || git.settings.some((each) => /^clean\.requireforce=/i.test(each));
  const asks = has("-i --interactive");
  if (has("-n --dry-run") || !(asks ? git.call.command.stdin : isForced)) return;
  git.change({
    action: "clean",
    pathspecs: operands.length > 0 ? operands : ["."],
    folders: has("-d") || operands.length > 0,
    ignored: has("-X") ? "only" : has("-x") ? "too" : "no",
    excludes: values("-e --exclude"),
  });
}

function stash(git: GitCall): boolean | void {
  const { operands, dashes, has } = git.parse("-m --message");
  const verb = dashes === 0 ? "push" : (operands.shift() ?? "push");
  const named = (operands[0] ?? "0").replace(/^\d+$/, "stash@{$&}");
  if (verb === "clear") git.change({ action: "drop-stash" });
  else if (verb === "drop") git.change({ action: "drop-stash", stash: named });
  else if (verb === "pop" || verb === "apply")
    git.note({ step: "apply-stash", stash: named, drop: verb === "pop" });
  else if ((verb === "push" || verb === "save") && !has("-p --patch -S --staged")) {
    const ignored = has("-a --all");
    const paths = git.paths(verb === "push" ? operands : []);
    git.note({ step: "stash", paths, untracked: ignored || has("-u --include-untracked"), ignored });
    return operands.length === 0 || undefined;
  }
}

export const FILE_SUBCOMMANDS: Subcommands = {
  checkout,
  reset,
  clean,
  stash,
  switch(git) {
    const { operands, has, value } = git.parse("-c -C --create --force-create --orphan");
    const made = value("-c -C --create --force-create --orphan");
    switchBranch(git, operands[0], made, has("-C --force-create"), has("-f --force --discard-changes"));
  },
  restore(git) {
    const { operands, has, value } = git.parse("-s --source --pathspec-from-file");
    const pathspecs = has("--pathspec-from-file") ? [UNKNOWN] : operands;
    const staged = has("-S --staged");
    if (pathspecs.length === 0 || (has("-p --patch") && !git.call.command.stdin)) return;
    if (staged && !has("-W --worktree")) git.note({ step: "unstage", paths: git.paths(pathspecs) });
    else
      git.change({
        action: "revert",
        pathspecs,
        source: value("-s --source") ?? (staged ? "HEAD" : undefined),
      });
  },
  "checkout-index"(git) {
    const { operands, has } = git.parse();
    if (has("-f --force") && !has("--prefix")) git.change({ action: "revert", pathspecs: operands });
  },
  "read-tree"(git) {
    const { operands, has } = git.parse();
    if (has("--reset") && has("-u"))
      git.change({ action: "revert", pathspecs: [], source: operands[0] ?? "HEAD" });
  },
  rm(git) {
    const { operands, has } = git.parse();
    if (has("-n --dry-run") || operands.length === 0) return;
    if (has("--cached")) git.note({ step: "unstage", paths: git.paths(operands), untrack: true });
    else git.change({ action: "remove", pathspecs: operands, forced: has("-f --force") });
  },
  mv(git) {
    const { operands, has } = git.parse();
    if (has("-n --dry-run")) return;
    git.call.run(["mv", has("-f --force") ? "-f" : "-n", "--", ...operands], { cwd: git.folder });
    git.note({ step: "add", paths: git.paths(operands.slice(-1)), untracked: true });
  },
  add(git) {
    const { operands, has } = git.parse();
    if (has("-n --dry-run -p --patch -i") || (operands.length === 0 && !has("-A --all -u --update")))
      return undefined;
    git.note({
      step: "add",
      paths: git.paths(operands),
      untracked: !has("-u --update"),
      ignored: has("-f --force"),
    });
    return operands.every((word) => word === ".") || undefined;
  },
  commit(git) {
    const { operands, has } = parseArguments(git.args, COMMIT_SYNTAX);
    if (has("--dry-run")) return;
    git.note({ step: "commit", paths: has("-a --all") || operands.length > 0 ? git.paths(operands) : [] });
  },
  apply(git) {
    const { operands, has, value } = git.parse("-p");
    const undoesDiff =
      has("-R --reverse") && git.call.command.stdin?.from?.find(({ words }) => words[1] === "diff");
    if (has("--check --stat --numstat --cached")) return;
    if (has("-R --reverse") && operands[0]?.startsWith("/dev/fd/"))
      git.change({ action: "revert", pathspecs: [] });
    else if (undoesDiff)
      git.change({
        action: "revert",
        pathspecs: undoesDiff.words.slice(2).filter((word) => isPath(git, word)),
      });
    else applyPatch(git.call, operands[0], git.root() ?? git.folder, Number(value("-p") ?? 1));
  },
};
