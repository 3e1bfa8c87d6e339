/** What is lost when a branch or a stash goes. */
import { join } from "node:path";
import type { EarlierStep, GitAction } from "../../shell/analysis.ts";
import { gitList, readGit } from "../../shell/git-answers.ts";
import { isKnown } from "../../shell/words.ts";
import { readSmallText } from "../../system/files.ts";
import { plural } from "../../system/text.ts";
import { type Assessment, harmless, loss } from "./finding.ts";
import { changedNames, stashedNames } from "./status.ts";
import type { Survey } from "./survey.ts";

const KEEP_COMMITS = "Merge or push the commits first, or keep them on another branch.";
const MAX_COMPARED_FILES = 500;
const MAX_RESOLVED_FILES = 100;

interface History {
  current: string;
  /** Revisions whose commits an earlier step has put somewhere else, with the branch that has them. */
  kept: { revision: string; as?: string }[];
  /** The branches with a commit that only this command line has made. */
  advanced: Set<string>;
}

function fromHead(revision: string, current: string): string {
  return revision.replace(/^(HEAD\b|@(?!\{))/, () => current);
}

function replay(start: string, steps: readonly EarlierStep[]): History {
  const history: History = { current: start, kept: [], advanced: new Set() };
  for (const step of steps) {
    if (step.step === "switch") history.current = step.branch === "-" ? start : step.branch;
    else if (step.step === "commit") history.advanced.add(history.current);
    else if (step.step === "keep" && !step.mayNotRun) {
      const revision = fromHead(step.revision, history.current);
      history.kept.push({ revision, as: step.as });
      if (history.advanced.delete(revision)) history.advanced.add(step.as ?? "");
    }
  }
  return history;
}

/** A disk that ignores case lets git find a branch under another spelling. */
function hasBranch(root: string, name: string): boolean {
  const listed = readGit(root, ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"]) ?? "";
  return `\n${listed}`.toLowerCase().includes(`\n${name.toLowerCase()}\n`);
}

/** Whether `other`, or the working tree, has the same content in these files. */
function hasSameFiles(root: string, names: string[], revision: string, ...other: string[]): boolean {
  const args = ["--literal-pathspecs", "diff", "--quiet", revision, ...other, "--", ...names];
  return names.length > 0 && names.length <= MAX_COMPARED_FILES && readGit(root, args) !== undefined;
}

export function assessBranch(
  survey: Survey,
  { root, branch: named, to }: Extract<GitAction, { action: "move-branch" }>,
  steps: readonly EarlierStep[],
): Assessment {
  if (named === undefined && to === "HEAD") return harmless("the branch stays where it is");
  if (!isKnown(named ?? ""))
    return loss("branches that are only known when it runs", "Name the branches, or use `git branch -d`.");
  const { current, kept, advanced } = replay(
    readGit(root, ["symbolic-ref", "-q", "--short", "HEAD"])?.trim() ?? "HEAD",
    steps,
  );
  const branch = named ?? current;
  const target = to !== undefined && isKnown(to) ? fromHead(to, current) : undefined;
  if (target === branch) return harmless("the branch stays where it is");
  if (advanced.has(branch)) return loss(`the commit that it makes on ${branch}`, KEEP_COMMITS);

  const isDeleted = named !== undefined && to === undefined;
  if (isDeleted && !kept.some(({ as }) => as === branch) && !hasBranch(root, branch))
    return harmless("there is no such branch");
  if (target === undefined) survey.deletedBranches.push(branch);
  const gone = [branch, ...survey.deletedBranches];
  const tip =
    kept.find(({ as }) => as === branch)?.revision ??
    (branch === "HEAD" ? branch : named ? `refs/heads/${branch}` : branch);
  const holders = kept
    .filter(({ as, revision }) => !gone.includes(as ?? "") && isKnown(revision))
    .map(({ revision }) => revision);
  const elsewhere = [...holders, target ?? []].flat().filter((revision) => !revision.startsWith("-"));
  const refs = [...gone.map((name) => `--exclude=${name}`), "--branches", "--remotes", "--tags"];
  const counting = ["rev-list", "--count", "--ignore-missing", tip, "--not", ...elsewhere, ...refs, "--"];
  const count = Number(readGit(root, counting) ?? 0);
  if (count === 0) return harmless("its commits are on another branch or a remote");
  const base = target ?? current;
  const changed = changedNames(root, "--end-of-options", `${base}...${tip}`, "--");
  if (base !== branch && hasSameFiles(root, changed, tip, base))
    return harmless("its changes were squashed or rebased");
  return loss(`${plural(count, "commit")} that only ${branch} has`, KEEP_COMMITS);
}

/**
 * Whether the stash was applied with conflicts, and each has been resolved with something of it kept.
 * The index remembers both sides of a conflict, also after `git add`, until a hard reset or a checkout.
 */
function isResolved(root: string, names: string[], stash: string): boolean {
  const entries = ["--unmerged", "--resolve-undo"].flatMap((kind) => gitList(root, ["ls-files", "-z", kind]));
  const side = (stage: number, name: string): string | undefined =>
    entries.find((entry) => entry.endsWith(` ${stage}\t${name}`))?.split(" ")[1];
  const conflicted = names.filter((name) => side(3, name));
  const differs = (name: string, revision: string): boolean => !hasSameFiles(root, [name], revision);
  const holdsStashed = (name: string): boolean => {
    // A file that merged by itself has the stash's content, or else differs from HEAD's.
    if (!conflicted.includes(name)) return !differs(name, stash) || differs(name, "HEAD");
    const text = readSmallText(join(root, name));
    return (
      text !== undefined &&
      !/^<{7,} /m.test(text) &&
      side(3, name) === readGit(root, ["rev-parse", `${stash}:${name}`])?.trim() &&
      side(2, name) !== readGit(root, ["hash-object", "--", name])?.trim()
    );
  };
  return conflicted.length > 0 && names.length <= MAX_RESOLVED_FILES && names.every(holdsStashed);
}

export function assessStash(
  { root, stash }: Extract<GitAction, { action: "drop-stash" }>,
  steps: readonly EarlierStep[],
): Assessment {
  const instead = "Apply it first, or leave it: a stash costs nothing.";
  const last = steps.findLast(({ step }) => step === "stash" || step === "apply-stash");
  if (last?.step === "apply-stash" && last.stash === stash && !last.drop && !last.mayNotRun)
    return harmless("just applied");
  if (steps.some(({ step }) => step === "stash"))
    return loss("the changes that it has just stashed", instead);
  const all = readGit(root, ["stash", "list", "--format=%gd"])?.split("\n").filter(Boolean) ?? [];
  const popped = steps.filter((step) => step.step === "apply-stash" && step.drop && !step.mayNotRun);
  if (all.length <= popped.length) return harmless("there is no stash");
  if (stash === undefined || !isKnown(stash)) return loss(plural(all.length, "stash", "stashes"), instead);
  if (/^stash@\{\d+\}$/.test(stash) && !all.includes(stash)) return harmless("there is no such stash");
  const names = stashedNames(root, stash);
  const hasUntracked = readGit(root, ["rev-parse", "-q", "--verify", `${stash}^3`]) !== undefined;
  if (!last && !hasUntracked && hasSameFiles(root, names, stash))
    return harmless("the working tree has its changes");
  if (!last && !hasUntracked && isResolved(root, names, stash))
    return harmless("it was applied, and its conflicts are resolved");
  return loss(`the changes in ${stash}`, instead);
}
