/** What is lost when git throws away working files. */
import ignore from "ignore";
import { basename, join } from "node:path";
import type { EarlierStep, GitAction, GitEffect } from "../../shell/analysis.ts";
import { gitList, readGit } from "../../shell/git-answers.ts";
import { plainPaths } from "../../shell/git-line.ts";
import { covers, locate } from "../../shell/locate.ts";
import { realStats } from "../../shell/real-disk.ts";
import { isKnown } from "../../shell/words.ts";
import { displayPath } from "../../system/paths.ts";
import { hasRawBytes } from "../../system/raw-names.ts";
import { type Assessment, harmless, loss, worstOf } from "./finding.ts";
import { assessBranch } from "./git-refs.ts";
import { assessPath, assessPrecious, assessUnsaved } from "./paths.ts";
import { relativeName } from "./places.ts";
import {
  afterSteps,
  changedNames,
  indexEntries,
  readHidden,
  readStatus,
  readUntracked,
  type Unsaved,
} from "./status.ts";
import type { Survey } from "./survey.ts";

type Action<Name> = Extract<GitAction, { action: Name }>;
type Discard = Action<"revert" | "remove" | "clean">;

const NO_STATUS = loss(
  "any unsaved work, which git failed to list",
  "Find out why `git status` fails first.",
);
const MAX_PATHSPECS = 500;
/** After this many discards in one line, git is asked about the whole tree, which answers for all the rest. */
const MAX_NARROW_LOOKS = 8;

/** Files that git does not track now, but that `source` has, so that they would be overwritten. */
function collisions(
  root: string,
  folder: string,
  source: string | undefined,
  pathspecs: string[],
): Unsaved[] {
  if (source === undefined || source === "HEAD" || !isKnown(source)) return [];
  const revision = source === "-" ? "@{-1}" : source;
  return changedNames(folder, "--diff-filter=A", "--end-of-options", "HEAD", revision, "--", ...pathspecs)
    .map((name): Unsaved => ({ path: join(root, name), state: "untracked", collides: true }))
    .filter(({ path }) => realStats(path));
}

function revertedBy({ source, onlyStaged, pathspecs }: Action<"revert">): (entry: Unsaved) => boolean {
  return ({ state, staged, unstaged, conflicted, collides, path }) => {
    if (state !== "uncommitted") return !!collides && source !== undefined;
    // Taking one side of a conflict loses nothing, and git leaves the inside of a submodule alone.
    if ((conflicted && pathspecs.length > 0) || realStats(path)?.isDirectory()) return false;
    if (onlyStaged) return !!staged && !conflicted;
    return source !== undefined || !!unstaged;
  };
}

function cleanedBy(
  { root, folders, ignored, excludes }: Action<"clean">,
  folder: string,
): (entry: Unsaved) => boolean {
  const rules = ignore({ ignorecase: false }).add(excludes);
  const listing = folders ? [] : gitList(folder, ["ls-files", "-z", "--others", "--directory"]);
  const keptFolders = listing
    .filter((name) => name.endsWith("/") && name !== "./")
    .map((name) => locate(folder, name));
  return ({ path, state }) => {
    const rule =
      excludes.length > 0
        ? rules.test(relativeName(root, path) + (realStats(path)?.isDirectory() ? "/" : ""))
        : undefined;
    const isIgnored = rule?.ignored || (state === "ignored" && ignored !== "too" && !rule?.unignored);
    if (state === "uncommitted" || isIgnored !== (ignored === "only")) return false;
    // With -X, git looks for ignored files in untracked folders even without -d.
    return !keptFolders.some((kept) => (ignored === "only" ? kept === path : covers(kept, path)));
  };
}

/** What git has no copy of, among the files that the pathspecs name. */
function unsavedIn(
  action: Discard,
  folder: string,
  pathspecs: string[],
  steps: EarlierStep[],
): Unsaved[] | undefined {
  const { root } = action;
  // Listing untracked files alone is far quicker than a status, which looks at every tracked one.
  if (action.action === "clean" && action.ignored === "no" && steps.length === 0)
    return readUntracked(folder, pathspecs);
  const others = action.action === "clean" || steps.some(({ step }) => step === "add");
  const colliding = action.action === "revert" ? collisions(root, folder, action.source, pathspecs) : [];
  const hidden = action.action === "clean" ? [] : readHidden(root, folder, pathspecs, false);
  return readStatus(root, folder, pathspecs, others)?.concat(colliding, hidden);
}

function discardedEntries(
  survey: Survey,
  { folder }: GitEffect,
  action: Discard,
  steps: EarlierStep[],
): Unsaved[] | undefined {
  const { root } = action;
  const isExact =
    action.pathspecs.every((each) => isKnown(each) && !hasRawBytes(each)) &&
    action.pathspecs.length <= MAX_PATHSPECS;
  const [from, pathspecs] = realStats(folder)
    ? [folder, isExact ? action.pathspecs : []]
    : [root, action.pathspecs.map((each) => locate(folder, isKnown(each) ? each : "."))];
  const paths = ++survey.discards > MAX_NARROW_LOOKS ? plainPaths(from, pathspecs) : undefined;
  const listed = paths ? unsavedIn(action, root, [], steps) : unsavedIn(action, from, pathspecs, steps);
  if (!listed) return undefined;
  const entries = afterSteps(root, paths?.flatMap(indexEntries(listed)) ?? listed, steps);
  if (action.action === "remove") return entries.filter(({ state }) => state === "uncommitted");
  return entries.filter(action.action === "revert" ? revertedBy(action) : cleanedBy(action, from));
}

/** A staged file that has left the working tree is nowhere but in the index. */
function assessIndex({ project }: Survey, entries: Unsaved[]): Assessment[] {
  const gone = entries.find(({ staged, inStash, path }) => staged && !inStash && !realStats(path));
  return gone
    ? [loss(`the staged content of ${displayPath(project, gone.path)}`, "Commit or stash it first.")]
    : [];
}

/** After a soft or mixed reset, the working files are all that is left of the commits. */
function assessUncommitted(survey: Survey, root: string, steps: EarlierStep[]): Assessment[] {
  const last = steps.findLast(
    ({ step, mayNotRun }) => step === "uncommit" || (!mayNotRun && (step === "commit" || step === "stash")),
  );
  if (last?.step !== "uncommit") return [];
  const earlier = steps.slice(0, steps.indexOf(last));
  return [assessBranch(survey, { root, action: "move-branch", to: last.revision }, earlier)];
}

export function assessDiscard(
  survey: Survey,
  effect: GitEffect,
  action: Discard,
  steps: EarlierStep[],
): Assessment {
  const { risk, folder } = effect;
  const removed = action.action === "remove" ? (plainPaths(folder, action.pathspecs) ?? []) : [];
  const entries = discardedEntries(survey, effect, action, steps);
  if (!entries) return NO_STATUS;
  const assessments = [
    assessUnsaved(survey, action.root, entries, risk),
    ...assessIndex(survey, entries),
    ...assessPrecious(survey, removed.concat(entries.map(({ path }) => path))),
    ...risk.destroyed.map((path) => assessPath(survey, path, effect, risk)),
    ...assessUncommitted(survey, action.root, steps),
  ];
  return worstOf(assessments, "");
}

export function assessWorktree(
  survey: Survey,
  { folder, risk }: GitEffect,
  { root, worktree, forced }: Action<"remove-worktree">,
): Assessment {
  const listing = readGit(root, ["worktree", "list", "--porcelain"]) ?? "";
  const [, ...trees] = Array.from(listing.matchAll(/^worktree (.+)/gm), ([, path]) => join(path!));
  const tree = trees.find(
    (path) => path === locate(folder, worktree) || basename(path) === basename(worktree),
  );
  if (!tree) return harmless("no such worktree");
  const listed = realStats(tree) ? readStatus(tree, tree, [], true) : [];
  if (!listed) return NO_STATUS;
  const entries = afterSteps(tree, listed, risk.gitSteps);
  if (!forced && entries.some(({ state }) => state !== "ignored")) return harmless("git refuses");
  return assessUnsaved(survey, tree, entries.concat(readHidden(tree, tree, [])), risk);
}
