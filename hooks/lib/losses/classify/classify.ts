/** Checks each effect against the disk and git: would anything be lost that cannot be got back? */
import { dirname } from "node:path";
import { repositoryRoot } from "../../project/repository.ts";
import {
  type Analysis,
  type DropEffect,
  type Effect,
  type GitEffect,
  localWrites,
} from "../../shell/analysis.ts";
import { rememberingGit } from "../../shell/git-answers.ts";
import { plainPaths } from "../../shell/git-line.ts";
import { childPath } from "../../shell/locate.ts";
import { LIMITS } from "../../shell/pass.ts";
import { isKnown } from "../../shell/words.ts";
import { checkDeadline, withDeadline } from "../../system/deadline.ts";
import { entriesOf } from "../../system/walk.ts";
import { assessFile } from "./files.ts";
import {
  type Assessment,
  catastrophe,
  type Finding,
  harmless,
  loss,
  SPELL_IT_OUT,
  worstOf,
} from "./finding.ts";
import { assessDiscard, assessWorktree } from "./git-discards.ts";
import { assessBranch, assessStash } from "./git-refs.ts";
import { assessPath, assessPrecious } from "./paths.ts";
import { isProjectWorktree, zoneOf } from "./places.ts";
import { isAlwaysRemade } from "./remade.ts";
import { type LossOptions, newSurvey, type Survey } from "./survey.ts";

function assessGit(survey: Survey, effect: GitEffect): Assessment {
  const { git, command, risk } = effect;
  if (git.action === "remove" && !git.forced) {
    const removed = command.remote ? [] : (plainPaths(effect.folder, git.pathspecs) ?? []);
    return worstOf(assessPrecious(survey, removed), "git refuses to remove unsaved work");
  }
  const isUnseen = command.remote || !isKnown(git.root);
  if (isUnseen && git.action === "move-branch" && git.branch === undefined)
    return harmless("the reflog keeps the commits");
  if (command.mounts?.length === 0 || (command.remote && git.root.startsWith("/tmp/")))
    return harmless("scratch space");
  if (command.remote)
    return loss(`any work that git has not saved on ${command.remote}`, "Check `git status` there first.");
  if (zoneOf(survey, git.root) === "temp" && !isProjectWorktree(survey, git.root))
    return harmless("in a temp folder");
  if (isUnseen || (git.action === "remove-worktree" && git.forced && !isKnown(git.worktree))) {
    return loss("any unsaved work in a working tree that is only known when it runs", SPELL_IT_OUT);
  }
  if (!repositoryRoot(git.root)) {
    const isAimedOutside = effect.kind === "discard" && zoneOf(survey, git.root) === "outside";
    return isAimedOutside
      ? loss(`any unsaved work in ${git.root}`, "Check `git status` there first.")
      : harmless("no repository");
  }
  const steps = risk.gitSteps.filter(({ root }) => root === git.root);
  if (git.action === "move-branch") return assessBranch(survey, git, steps);
  if (git.action === "drop-stash") return assessStash(git, steps);
  return git.action === "remove-worktree"
    ? assessWorktree(survey, effect, git)
    : assessDiscard(survey, effect, git, steps);
}

function assessDrop(survey: Survey, effect: DropEffect): Assessment {
  const { what, instead, catastrophic, file, command } = effect;
  if (catastrophic) return catastrophe(what, instead);
  if (file === undefined || !isKnown(file)) return loss(what, instead);
  if (command.remote) return file.startsWith("/tmp/") ? harmless("scratch space") : loss(what, instead);
  const stored = assessPath(survey, file, effect);
  return stored.severity === "none" ? stored : loss(what, instead, stored.files);
}

function assess(survey: Survey, effect: Effect): Assessment {
  if ("git" in effect) return assessGit(survey, effect);
  return "what" in effect ? assessDrop(survey, effect) : assessFile(survey, effect);
}

/** An earlier commit or copy may fail, so what only that step keeps safe is saved for undo all the same. */
function assessWithFallback(survey: Survey, effect: Effect): Assessment {
  const assessment = assess(survey, effect);
  const risk = "risk" in effect && effect.kind !== "drop" ? effect.risk : undefined;
  if (!risk || assessment.severity !== "none" || risk.gitSteps.length + risk.backedUp.length === 0)
    return assessment;
  const unprotected = { ...risk, gitSteps: [], backedUp: [], isFallback: true };
  return { ...assessment, files: assess(survey, { ...effect, risk: unprotected } as Effect).files };
}

/** `rm -rf ~/*` names no critical path, yet leaves nothing of the folder. */
function emptiesHome({ home }: Survey, analysis: Analysis): boolean {
  const deleted = localWrites(analysis).flatMap(({ kind, path, recursive }) =>
    kind === "delete" && recursive && dirname(path) === home ? path : [],
  );
  if (home === undefined || deleted.length < 2) return false;
  return entriesOf(home).every(({ name }) => name.startsWith(".") || deleted.includes(childPath(home, name)));
}

function assessAll(analysis: Analysis, project: string, options: LossOptions): Finding[] {
  const effects = analysis.effects.filter(({ kind }) => kind !== "read");
  const targets = effects.flatMap((effect) => ("risk" in effect && effect.risk?.destroyed) || []);
  const relevant = targets.filter((path) => isKnown(path) && !isAlwaysRemade(path));
  const survey = newSurvey(project, options, relevant);
  const deletion = effects.find(({ kind }) => kind === "delete");
  if (emptiesHome(survey, analysis))
    return [{ effect: deletion!, ...catastrophe("everything in the home folder") }];
  const findings: Finding[] = [];
  for (const effect of effects) {
    checkDeadline();
    findings.push({ effect, ...assessWithFallback(survey, effect) });
    // Stop at a catastrophe: nothing is worse, and the other effects may mean searching a whole disk.
    if (findings.at(-1)!.severity === "catastrophe") break;
  }
  return findings;
}

export function classify(analysis: Analysis, project: string, options: LossOptions): Finding[] {
  const tooLong = `working out what would be lost takes more than ${LIMITS.seconds} s. Split the command up.`;
  return withDeadline(LIMITS.seconds, tooLong, () =>
    rememberingGit(() => assessAll(analysis, project, options)),
  );
}
