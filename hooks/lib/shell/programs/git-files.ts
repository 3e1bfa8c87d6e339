/** The git subcommands that change working files or the index. */
import { NEW_BRANCH, stashedPathspecs } from "../git-line.ts";
import { locate } from "../locate.ts";
import { UNKNOWN } from "../words.ts";
import type { GitCall, Subcommands } from "./git.ts";
import { applyPatch } from "./patches.ts";

/** Whether git would take the word for a path, where a revision could stand too. */
function isPath(git: GitCall, word: string): boolean {
  if (/^[.:]|[*?]/.test(word) && !word.includes("...")) return true;
  if (!git.call.kindOf(locate(git.folder, word), false)) return false;
  const refs = git.ask("for-each-ref", "--format=%(refname:lstrip=2)");
  return !refs?.split("\n").includes(word);
}

function switchBranch(git: GitCall, target: string | undefined): void {
  const made = git.value(NEW_BRANCH);
  if (git.has("-f --force --discard-changes"))
    git.change({ action: "revert", pathspecs: [], source: target ?? "HEAD" });
  if (git.has("-B -C --force-create"))
    git.change({ action: "move-branch", branch: made, to: target ?? "HEAD" });
  if (made) git.note({ step: "keep", revision: target ?? "HEAD", as: made });
  const branch = made ?? target;
  if (branch) git.note({ step: "switch", branch });
}

function checkout(git: GitCall): void {
  const { operands, dashes, has, value } = git;
  const [first] = operands;
  const made = value(NEW_BRANCH);
  if (has("-p --patch") && !git.call.command.stdin) return;
  if (has("--pathspec-from-file")) operands.push(UNKNOWN);
  const revisions = dashes ?? (first === undefined || (!made && isPath(git, first)) ? 0 : 1);
  const source = revisions > 0 ? first : undefined;
  const pathspecs = operands.slice(revisions);
  if (pathspecs.length > 0) git.change({ action: "revert", pathspecs, source });
  else switchBranch(git, source);
}

function reset({ operands, dashes, has, change, call, folder, note, paths }: GitCall): void {
  const [first] = operands;
  if (has("--hard --merge --keep")) {
    if (!has("--keep"))
      change({ action: "revert", pathspecs: [], source: first ?? "HEAD", onlyStaged: has("--merge") });
    change({ action: "move-branch", to: first ?? "HEAD" });
    return;
  }
  const isRevision = first !== undefined && dashes !== 0 && !call.kindOf(locate(folder, first), false);
  const pathspecs = operands.slice(isRevision ? 1 : 0);
  if (isRevision && pathspecs.length === 0 && first !== "HEAD") note({ step: "uncommit", revision: first });
  if (!has("--soft")) note({ step: "unstage", paths: paths(pathspecs) });
}

function clean({ operands, has, values, settings, call, change }: GitCall): void {
  const isForced = has("-f --force") || settings.some((each) => /^clean\.requireforce=/i.test(each));
  const asks = has("-i --interactive");
  if (has("-n --dry-run") || !(asks ? call.command.stdin : isForced)) return;
  change({
    action: "clean",
    pathspecs: operands.length > 0 ? operands : ["."],
    folders: has("-d") || operands.length > 0,
    ignored: has("-X") ? "only" : has("-x") ? "too" : "no",
    excludes: values("-e --exclude"),
  });
}

function stash(git: GitCall): boolean | void {
  const [verb, given = "0"] = git.operands;
  const pathspecs = stashedPathspecs(git);
  const named = given.replace(/^\d+$/, "stash@{$&}");
  if (pathspecs && !git.has("-S --staged")) {
    const ignored = git.has("-a --all");
    const untracked = ignored || git.has("-u --include-untracked");
    git.note({ step: "stash", paths: git.paths(pathspecs), untracked, ignored });
    return pathspecs.length === 0 || undefined;
  }
  if (verb === "clear") git.change({ action: "drop-stash" });
  else if (verb === "drop") git.change({ action: "drop-stash", stash: named });
  else if (verb === "pop" || verb === "apply")
    git.note({ step: "apply-stash", stash: named, drop: verb === "pop" });
}

export const FILE_SUBCOMMANDS: Subcommands = {
  checkout,
  reset,
  clean,
  stash,
  switch: (git) => switchBranch(git, git.operands[0]),
  restore({ operands, has, value, call, note, paths, change }) {
    const pathspecs = has("--pathspec-from-file") ? [UNKNOWN] : operands;
    const staged = has("-S --staged");
    if (pathspecs.length === 0 || (has("-p --patch") && !call.command.stdin)) return;
    const source = value("-s --source") ?? (staged ? "HEAD" : undefined);
    if (staged && !has("-W --worktree")) note({ step: "unstage", paths: paths(pathspecs) });
    else change({ action: "revert", pathspecs, source });
  },
  "checkout-index"({ operands, has, change }) {
    if (has("-f --force") && !has("--prefix")) change({ action: "revert", pathspecs: operands });
  },
  "read-tree"({ operands, has, change }) {
    if (has("--reset") && has("-u"))
      change({ action: "revert", pathspecs: [], source: operands[0] ?? "HEAD" });
  },
  rm({ operands, has, note, paths, change }) {
    if (has("-n --dry-run") || operands.length === 0) return;
    if (has("--cached")) note({ step: "unstage", paths: paths(operands), untrack: true });
    else change({ action: "remove", pathspecs: operands, forced: has("-f --force") });
  },
  mv({ operands, has, call, folder, note, paths }) {
    if (has("-n --dry-run")) return;
    call.run(["mv", has("-f --force") ? "-f" : "-n", "--", ...operands], { cwd: folder });
    note({ step: "add", paths: paths(operands.slice(-1)), untracked: true });
  },
  add(git) {
    const { operands, has } = git;
    if (has("-n --dry-run -p --patch -i") || (operands.length === 0 && !has("-A --all -u --update")))
      return undefined;
    const paths = git.paths(operands);
    git.note({ step: "add", paths, untracked: !has("-u --update"), ignored: has("-f --force") });
    return operands.every((word) => word === ".") || undefined;
  },
  commit({ operands, has, note, paths }) {
    if (has("--dry-run")) return;
    note({ step: "commit", paths: has("-a --all") || operands.length > 0 ? paths(operands) : [] });
  },
  apply(git) {
    const { operands, has, value } = git;
    const undoesDiff =
      has("-R --reverse") && git.call.command.stdin?.from?.find(({ words }) => words[1] === "diff");
    if (has("--check --stat --numstat --cached")) return;
    if (has("-R --reverse") && operands[0]?.startsWith("/dev/fd/"))
      git.change({ action: "revert", pathspecs: [] });
    else if (undoesDiff) {
      const pathspecs = undoesDiff.words.slice(2).filter((word) => isPath(git, word));
      git.change({ action: "revert", pathspecs });
    } else applyPatch(git.call, operands[0], git.root() ?? git.folder, Number(value("-p") ?? 1));
  },
};
