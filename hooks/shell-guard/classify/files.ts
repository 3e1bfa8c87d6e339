/** What is lost when a path on this machine is deleted or overwritten. */
import { readFileSync } from "node:fs";
import { dirname, normalize } from "node:path";
import { displayPath, toPosix } from "../../lib/paths.ts";
import type { FileEffect, Stake } from "../../lib/shell/analysis.ts";
import { Disk } from "../../lib/shell/disk.ts";
import { expandGlob } from "../../lib/shell/glob.ts";
import { covers, locate } from "../../lib/shell/locate.ts";
import { attempt, realStats } from "../../lib/shell/real-disk.ts";
import { isKnown, UNKNOWN } from "../../lib/shell/words.ts";
import { type Assessment, catastrophe, harmless, loss, lostFiles, SPELL_IT_OUT, worstOf } from "./finding.ts";
import {
  canonical,
  isDisk,
  isProjectWorktree,
  relativeName,
  repositoryRoot,
  vitalName,
  zoneOf,
} from "./places.ts";
import { isNeverWork } from "./remade.ts";
import type { Unsaved } from "./status.ts";
import { filesAt, type Survey, unsavedAt, valuableFiles } from "./survey.ts";

const GIT_SCRATCH = /\.(lock|sample|log|pid)$|_HEAD$|MSG$|\/tmp_\w+$/;
const STAY_INSIDE = "Keep to the project and the temp folder.";

export function isSpared({ spared }: Stake, path: string): boolean {
  return spared.some((kept) => covers(kept, path));
}

/** The loss of what git has no copy of. */
export function assessUnsaved(survey: Survey, root: string, entries: Unsaved[], stake: Stake): Assessment {
  const files = entries
    .flatMap(({ path, state }) =>
      state === "uncommitted" && realStats(path)?.isDirectory()
        ? inSubmodule(survey, path, stake)
        : valuableFiles(survey, root, path, state),
    )
    .filter(({ path }) => !isSpared(stake, path));
  const stashed = entries.find(({ inStash }) => inStash);
  if (stashed)
    return loss(
      `the stashed changes to ${displayPath(survey.project, stashed.path)}`,
      "Commit them first.",
      files,
    );
  return lostFiles(files, "git has it, or a build remakes it");
}

function inSubmodule(survey: Survey, root: string, stake: Stake): Assessment["files"] {
  return assessUnsaved(survey, root, unsavedAt(survey, root, root, stake.saved) ?? [], stake).files;
}

function assessInProject(survey: Survey, path: string, stake: Stake, top = survey.project): Assessment {
  const name = relativeName(top, path);
  if (!realStats(path)) return harmless("does not exist");
  if (isNeverWork(name)) return harmless("an install or a build remakes it");
  if (/(^|\/)\.git(\/|$)/.test(name)) {
    const files = filesAt(path, (file) => !GIT_SCRATCH.test(toPosix(file)));
    return lostFiles(
      files.map((file) => ({ path: file, state: "unversioned" })),
      "git's own scratch file",
    );
  }
  const root = repositoryRoot(dirname(path));
  const entries = root === undefined ? undefined : unsavedAt(survey, root, path, stake.saved);
  if (entries) return assessUnsaved(survey, covers(root!, top) ? top : root!, entries, stake);
  const files = valuableFiles(survey, top, path, "unversioned").filter((file) => !isSpared(stake, file.path));
  return lostFiles(files, "a build remakes it");
}

function assessOutside(survey: Survey, path: string, stake: Stake, deletes: boolean): Assessment {
  const files = filesAt(path, (file) => !isSpared(stake, file)).map((file) => ({
    path: file,
    state: "outside" as const,
  }));
  if (!deletes || (files.length > 0 && files.length < 100)) return lostFiles(files, "holds nothing");
  // The person's machine may have more there than this process can see.
  return loss(`${displayPath(survey.project, path)}, which is outside the project`, STAY_INSIDE, files);
}

/** `cwd` is where the command runs: another worktree counts as the project for a command that works in it. */
export function assessPath(
  survey: Survey,
  given: string,
  stake: Stake,
  deletes: boolean,
  cwd: string,
): Assessment {
  const stats = realStats(given);
  const path = stats && !stats.isSymbolicLink() ? canonical(given) : given;
  if (isSpared(stake, path)) return harmless("an earlier step keeps a copy");
  const precious = survey.isPrecious && filesAt(path, survey.isPrecious);
  const marked = lostFiles(precious?.map((file) => ({ path: file, state: "precious" })) ?? [], "");
  const zone = zoneOf(survey, path);
  const assess = (): Assessment => {
    if (survey.isDisposable?.(path, stats?.isDirectory())) return harmless("marked as disposable");
    if (zone === "temp") return harmless("in a temp folder");
    if (zone === "project") return assessInProject(survey, path, stake);
    const tree = isKnown(cwd) ? repositoryRoot(cwd) : undefined;
    const isInWorktree = tree && tree !== path && covers(tree, path) && isProjectWorktree(survey, tree);
    return isInWorktree
      ? assessInProject(survey, path, stake, tree)
      : assessOutside(survey, path, stake, deletes);
  };
  return precious?.length ? worstOf([marked, assess()], "") : assess();
}

/** An unknown part may be any name, or empty. */
function assessUnknown(survey: Survey, effect: FileEffect, stake: Stake): Assessment {
  const { path, command } = effect;
  const deletes = effect.kind === "delete";
  const collapsed = normalize(path.replaceAll(UNKNOWN, "").replace(/(?<=\/)\*$/, "")).replace(
    /(?<=.)[\\/]$/,
    "",
  );
  const worstCase = collapsed !== "." && vitalName(survey, collapsed);
  const shown = /[^\0/]/.test(path)
    ? ` (${path.startsWith(UNKNOWN) ? path : displayPath(survey.project, path)})`
    : "";
  const unknown = (files?: Assessment["files"]): Assessment =>
    loss(
      `whatever is at a path that is only known when it runs${shown}${worstCase ? `: with an empty value, ${worstCase}` : ""}`,
      SPELL_IT_OUT,
      files,
    );
  if (path.startsWith("/dev/") || (deletes && (worstCase || path.startsWith(UNKNOWN)))) return unknown();
  // Scripts write to computed names all the time.
  if (!/[^\0/]/.test(path)) return command.script ? harmless("a script's own output") : unknown();

  const pattern = path.startsWith(UNKNOWN)
    ? locate(isKnown(command.cwd) ? command.cwd : survey.project, `./${path}`)
    : path;
  const folder = dirname(`${pattern.slice(0, pattern.indexOf(UNKNOWN))}x`);
  if (deletes && zoneOf(survey, `${folder}/x`) === "outside" && !survey.isDisposable?.(folder, true))
    return unknown();
  const matches = expandGlob(new Disk(), folder, toPosix(pattern).replace(/\0+/g, "*"), { dotglob: deletes });
  if (deletes && matches.some((match) => vitalName(survey, match))) return unknown();
  const candidates = deletes
    ? [...matches, collapsed].filter((each) => each !== folder || zoneOf(survey, each) === "project")
    : matches.filter((match) => realStats(match)?.isFile());
  survey.targets.push(...candidates.slice(0, 10_000));
  const worst = worstOf(
    candidates.map((each) => assessPath(survey, each, stake, deletes, command.cwd)),
    "matches nothing",
  );
  return worst.severity === "none" ? worst : unknown(worst.files);
}

function hasSameContent(path: string, other: string): boolean {
  const { size } = realStats(path) ?? {};
  if (size === undefined || size !== realStats(other)?.size || size > 1 << 24) return false;
  return attempt(() => readFileSync(path).equals(readFileSync(other))) ?? false;
}

export function assessDestruction(survey: Survey, effect: FileEffect): Assessment {
  const { path, named, stake, source, command } = effect;
  const deletes = effect.kind === "delete";
  if (isDisk(path) || isDisk(named))
    return catastrophe(
      `everything on the disk ${named}`,
      "Work on an image file, or leave this to the person.",
    );
  if (!stake) return harmless("a folder, which this command leaves alone");
  if (!isKnown(path)) return assessUnknown(survey, effect, stake);
  if (!deletes && /^\/(proc|sys)\//.test(path)) return harmless("a kernel setting");
  if (!deletes && /^\/dev\/(?!shm)/.test(path))
    return loss(`what is on the device ${path}`, "Write to a file instead.");
  const vital = (realStats(path)?.isSymbolicLink() ? [path] : [canonical(path)]).concat(
    stake.doomed.filter((each) => !isSpared(stake, each)),
  );
  const name = vital
    .map((each) =>
      realStats(each)?.size === 0 && !realStats(each)?.isDirectory() ? undefined : vitalName(survey, each),
    )
    .find(Boolean);
  if (name && stake.doomed.length > 0) return catastrophe(name);
  if (
    source &&
    stake.doomed[0] === path &&
    stake.spared.length === 0 &&
    effect.command.name !== "mv" &&
    hasSameContent(path, source)
  )
    return harmless("the same content");
  const worst = worstOf(
    stake.doomed.map((each) => assessPath(survey, each, stake, deletes, command.cwd)),
    "made by this command",
  );
  return { ...worst, files: worst.files.map((file) => ({ ...file, replacement: source })) };
}
