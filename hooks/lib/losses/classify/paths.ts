/** What is lost with a known path on this machine. */
import { basename, dirname } from "node:path";
import { repositoryRoot } from "../../project/repository.ts";
import type { Effect, Risk } from "../../shell/analysis.ts";
import { covers } from "../../shell/locate.ts";
import { realStats } from "../../shell/real-disk.ts";
import { isKnown } from "../../shell/words.ts";
import { displayPath, toPosix } from "../../system/paths.ts";
import { walk } from "../../system/walk.ts";
import {
  type Assessment,
  type FileState,
  harmless,
  loss,
  type LostFile,
  lostFiles,
  worstOf,
} from "./finding.ts";
import { canonical, isGitLock, isProjectWorktree, relativeName, zoneOf } from "./places.ts";
import {
  type GitState,
  isAlwaysRemade,
  isCache,
  isDataFile,
  isMarkedAsCache,
  isOutput,
  isRemadeFile,
} from "./remade.ts";
import { sourceFolder } from "./source-folders.ts";
import { isPushed, type Unsaved } from "./status.ts";
import { type Survey, unsavedAt } from "./survey.ts";

/** Listing stops here. It is more than undo saves, and certainly a loss. */
export const MAX_LISTED_FILES = 2000;
/** These are views of the kernel, not stored content, and reading one can block. */
const KERNEL_FILES = /^\/(proc|sys)(\/|$)/;

/** The files with content at or below `path` that `isWanted`. `enters` chooses the folders to look in. */
function filesAt(
  path: string,
  isWanted: (file: string) => boolean,
  enters = (_folder: string): boolean => true,
): string[] {
  const found: string[] = [];
  const stats = KERNEL_FILES.test(path) ? undefined : realStats(path);
  if (!stats?.isDirectory()) return stats?.isFile() && stats.size > 0 && isWanted(path) ? [path] : [];
  for (const entry of enters(path) ? walk(path, { enters: (folder) => enters(folder.path) }) : []) {
    if (entry.kind === "file" && isWanted(entry.path) && realStats(entry.path)?.size) found.push(entry.path);
    if (found.length >= MAX_LISTED_FILES) break;
  }
  return found;
}

function isInCache(survey: Survey, root: string, folder: string): boolean {
  if (folder === root || !covers(root, folder)) return false;
  const answer =
    survey.caches.get(folder) ?? (isInCache(survey, root, dirname(folder)) || isMarkedAsCache(folder));
  survey.caches.set(folder, answer);
  return answer;
}

/** Of what is at `path`, the files that nothing would make again. Their names are read from `root` down. */
function valuableFiles(survey: Survey, root: string, path: string, gitState: GitState): LostFile[] {
  const nameOf = (each: string): string => relativeName(root, each);
  const holdsOutput = (folder: string): boolean =>
    gitState !== "uncommitted" && isOutput(nameOf(folder), gitState);
  // A generator fills all of a folder that git ignores whole, such as Hugo's `public` with its `uploads`.
  const isAllOutput = holdsOutput(path);
  const isWanted = (file: string): boolean => {
    const isBuilt = (isAllOutput && file !== path) || holdsOutput(dirname(file));
    if (isBuilt && !isDataFile(basename(file))) return false;
    return !survey.isDisposable?.(file) && !isRemadeFile(file, nameOf(file), gitState);
  };
  // Build output is only searched near its top, for a database, a key or trained weights.
  const enters = (folder: string): boolean =>
    !isCache(nameOf(folder)) &&
    !isInCache(survey, root, folder) &&
    !isOutput(dirname(dirname(nameOf(folder))), gitState) &&
    !survey.isDisposable?.(folder, true);
  if (gitState !== "uncommitted" && isInCache(survey, root, dirname(path))) return [];
  return filesAt(path, isWanted, enters).map((file) => ({ path: file, state: gitState }));
}

const GIT_SCRATCH = /\.(lock|sample|log|pid)$|_HEAD$|MSG$|\/tmp_\w+$/;
/** With more files than this, the folder is named instead. */
const MAX_NAMED_FILES = 100;
const NO_STEPS: Risk = { destroyed: [], backedUp: [], gitSteps: [] };

export function isBackedUp({ backedUp }: Risk, path: string): boolean {
  return backedUp.some((kept) => covers(kept, path));
}

const inState = (state: FileState, paths: string[]): LostFile[] => paths.map((path) => ({ path, state }));

function unsavedFiles(survey: Survey, root: string, { path, state }: Unsaved, risk: Risk): LostFile[] {
  // A submodule, or a clone whose history is on its remote, loses only its own unsaved files.
  const isRepository =
    path !== root && realStats(`${path}/.git`) && (state === "uncommitted" || isPushed(path));
  const inside = isRepository ? unsavedAt(survey, path, path, risk.gitSteps) : undefined;
  return (
    inside?.flatMap((entry) => unsavedFiles(survey, path, entry, risk)) ??
    valuableFiles(
      survey,
      state === "uncommitted" ? root : sourceFolder(survey, root, dirname(path)),
      path,
      state,
    )
  );
}

/** The loss of what git has no copy of. */
export function assessUnsaved(survey: Survey, root: string, entries: Unsaved[], risk: Risk): Assessment {
  const files: LostFile[] = [];
  let workFiles = 0;
  for (const entry of entries) {
    const lost = unsavedFiles(survey, root, entry, risk).filter(({ path }) => !isBackedUp(risk, path));
    for (const file of lost) files.push(file);
    // Ignored files do not count, since a build script may turn out to remake them all.
    if (entry.state !== "ignored") workFiles += lost.length;
    if (workFiles > MAX_LISTED_FILES) {
      const example = displayPath(survey.project, lost[0]!.path);
      const what = `more than ${MAX_LISTED_FILES} files that git has no copy of, such as ${example}`;
      return loss(what, "Name only what should go.", files);
    }
  }
  const stashed = entries.find(({ inStash }) => inStash);
  if (!stashed) return lostFiles(files, "git has it, or a build remakes it");
  const what = `the stashed changes to ${displayPath(survey.project, stashed.path)}`;
  return loss(what, "Commit them first.", files);
}

/** Empty unless one of the paths holds a file that the user has marked. */
export function assessPrecious({ isPrecious }: Survey, paths: string[]): Assessment[] {
  const marked = isPrecious ? paths.flatMap((path) => filesAt(path, isPrecious)) : [];
  return marked.length > 0 ? [lostFiles(inState("precious", marked), "")] : [];
}

function assessInProject(survey: Survey, path: string, risk: Risk, top = survey.project): Assessment {
  const name = relativeName(top, path);
  if (!realStats(path)) return harmless("does not exist");
  if (isAlwaysRemade(name)) return harmless("an install or a build remakes it");
  if (/(^|\/)\.git(\/|$)/.test(name)) {
    const files = filesAt(path, (file) => !GIT_SCRATCH.test(toPosix(file)));
    return lostFiles(inState("unversioned", files), "git's own scratch file");
  }
  const root = repositoryRoot(dirname(path));
  const entries = root === undefined ? undefined : unsavedAt(survey, root, path, risk.gitSteps);
  if (entries) return assessUnsaved(survey, covers(root!, top) ? top : root!, entries, risk);
  const files = valuableFiles(survey, top, path, "unversioned");
  return lostFiles(
    files.filter((file) => !isBackedUp(risk, file.path)),
    "a build remakes it",
  );
}

function assessOutside(survey: Survey, path: string, risk: Risk, deletes: boolean): Assessment {
  const found = filesAt(path, (file) => !isBackedUp(risk, file));
  const files = inState("outside", found);
  if (!deletes || (files.length > 0 && files.length < MAX_NAMED_FILES))
    return lostFiles(files, "holds nothing");
  // A delete outside the project counts even if no file is visible there, since sudo may see more.
  const what = `${displayPath(survey.project, path)}, which is outside the project`;
  return loss(what, "Keep to the project and the temp folder.", files);
}

/** Without a `risk`, no earlier step has moved or saved anything. */
export function assessPath(
  survey: Survey,
  given: string,
  { kind, command }: Effect,
  risk = NO_STEPS,
): Assessment {
  const stats = realStats(given);
  const path = stats && !stats.isSymbolicLink() ? canonical(given) : given;
  if (isBackedUp(risk, path)) return harmless("an earlier step keeps a copy");
  const zone = zoneOf(survey, path);
  const assess = (): Assessment => {
    if (survey.isDisposable?.(path, stats?.isDirectory())) return harmless("marked as disposable");
    if (zone === "temp") return harmless("in a temp folder");
    if (zone === "project") return assessInProject(survey, path, risk);
    if (isGitLock(survey, path)) return harmless("git's own scratch file");
    // Another worktree counts as the project for a command that works in it.
    const tree = isKnown(command.cwd) ? repositoryRoot(command.cwd) : undefined;
    const isInWorktree = tree && tree !== path && covers(tree, path) && isProjectWorktree(survey, tree);
    return isInWorktree
      ? assessInProject(survey, path, risk, tree)
      : assessOutside(survey, path, risk, kind === "delete" || kind === "drop");
  };
  return worstOf([...assessPrecious(survey, [path]), assess()], "");
}
