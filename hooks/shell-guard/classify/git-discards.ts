/** What is lost when git throws away working files. */
import ignore from "ignore";
import { basename, join } from "node:path";
import { git } from "../../lib/git.ts";
import { displayPath } from "../../lib/paths.ts";
import type { GitEffect } from "../../lib/shell/analysis.ts";
import type { GitAction } from "../../lib/shell/git-actions.ts";
import { covers, locate } from "../../lib/shell/locate.ts";
import { realStats } from "../../lib/shell/real-disk.ts";
import { isKnown } from "../../lib/shell/words.ts";

import { type Assessment, harmless, loss, lostFiles, worstOf } from "./finding.ts";
import { assessBranch } from "./git-refs.ts";
import { assessPath, assessUnsaved } from "./paths.ts";
import { relativeName } from "./places.ts";
import { afterSteps, nulSeparated, readStatus, readUntracked, type Unsaved } from "./status.ts";
import { filesAt, type Survey } from "./survey.ts";

type Action<Name> = Extract<GitAction, { action: Name }>;

const MOST_PATHSPECS = 500;

/** Files that git does not track now, but that `source` has, so that they would be overwritten. */
function collisions(
  root: string,
  folder: string,
  source: string | undefined,
  pathspecs: string[],
): Unsaved[] {
  if (source === undefined || source === "HEAD" || !isKnown(source)) return [];
  const revision = source === "-" ? "@{-1}" : source;
  const args = [
    "diff",
    "--name-only",
    "-z",
    "--no-renames",
    "--diff-filter=A",
    "--end-of-options",
    "HEAD",
    revision,
  ];
  return nulSeparated(git(folder, ["-c", "diff.relative=false", ...args, "--", ...pathspecs]))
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
  const listing = folders ? [] : nulSeparated(git(folder, ["ls-files", "-z", "--others", "--directory"]));
  const keptFolders = listing
    .filter((name) => name.endsWith("/") && name !== "./")
    .map((name) => locate(folder, name));
  return ({ path, state }) => {
    const isFolder = realStats(path)?.isDirectory();
    const rule = rules.test(relativeName(root, path) + (isFolder ? "/" : ""));
    const isIgnored = rule.ignored || (state === "ignored" && ignored !== "too" && !rule.unignored);
    if (state === "uncommitted" || isIgnored !== (ignored === "only")) return false;
    // With -X, git looks for ignored files in untracked folders even without -d.
    return !keptFolders.some((kept) => (ignored === "only" ? kept === path : covers(kept, path)));
  };
}

export function assessDiscard(
  survey: Survey,
  effect: GitEffect,
  action: Action<"revert" | "remove" | "clean">,
): Assessment {
  const { stake, command } = effect;
  const { root } = action;
  const steps = stake.saved.filter((step) => step.root === root);
  const isExact = action.pathspecs.every(isKnown) && action.pathspecs.length <= MOST_PATHSPECS;
  const isThere = realStats(effect.folder) !== undefined;
  const [folder, pathspecs] = isThere
    ? [effect.folder, isExact ? action.pathspecs : []]
    : [root, action.pathspecs.map((each) => locate(effect.folder, isKnown(each) ? each : "."))];
  const others = action.action === "clean" || steps.some(({ step }) => step === "add");
  // Listing untracked files alone is far quicker than a status, which looks at every tracked one.
  const isPlainClean = action.action === "clean" && action.ignored === "no" && steps.length === 0;
  const now = isPlainClean
    ? readUntracked(folder, pathspecs)
    : (readStatus(root, folder, pathspecs, others) ?? []);
  const colliding = action.action === "revert" ? collisions(root, folder, action.source, pathspecs) : [];
  const isHit =
    action.action === "revert"
      ? revertedBy(action)
      : action.action === "clean"
        ? cleanedBy(action, folder)
        : ({ state }: Unsaved) => state === "uncommitted";
  const entries = afterSteps(root, now.concat(colliding), steps).filter(isHit);
  const assessments = [assessUnsaved(survey, root, entries, stake)];

  const onlyInIndex = entries.find(({ staged, inStash, path }) => staged && !inStash && !realStats(path));
  if (onlyInIndex)
    assessments.push(
      loss(
        `the staged content of ${displayPath(survey.project, onlyInIndex.path)}`,
        "Commit or stash it first.",
      ),
    );
  const { isPrecious } = survey;
  if (isPrecious) {
    const precious = entries.flatMap(({ path }) => filesAt(path, isPrecious));
    assessments.push(
      lostFiles(
        precious.map((path) => ({ path, state: "precious" })),
        "",
      ),
    );
  }
  for (const path of stake.doomed) assessments.push(assessPath(survey, path, stake, false, command.cwd));
  const undone = steps.findLast(
    ({ step, doubtful }) => step === "uncommit" || (!doubtful && (step === "commit" || step === "stash")),
  );
  if (undone?.step === "uncommit") {
    assessments.push(
      assessBranch(
        survey,
        { root, action: "move-branch", to: undone.revision },
        steps.slice(0, steps.indexOf(undone)),
      ),
    );
  }
  return worstOf(assessments, "");
}

export function assessWorktree(
  survey: Survey,
  { folder, stake }: GitEffect,
  { root, worktree, forced }: Action<"remove-worktree">,
): Assessment {
  const trees = Array.from(
    git(root, ["worktree", "list", "--porcelain"])?.matchAll(/^worktree (.+)/gm) ?? [],
    ([, path]) => join(path!),
  );
  const tree = trees
    .slice(1)
    .find((path) => path === locate(folder, worktree) || basename(path) === basename(worktree));
  if (!tree) return harmless("no such worktree");
  const entries = afterSteps(tree, readStatus(tree, tree, [], true) ?? [], stake.saved);
  if (!forced && entries.some(({ state }) => state !== "ignored")) return harmless("git refuses");
  return assessUnsaved(survey, tree, entries, stake);
}
