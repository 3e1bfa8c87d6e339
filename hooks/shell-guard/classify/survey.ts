/** What classification knows of the machine, looked up once for a whole command line. */
import { basename, dirname } from "node:path";
import { matchingPaths, type PathTest } from "../../lib/path-patterns.ts";
import type { GitSaving } from "../../lib/shell/git-actions.ts";
import { ignoresCase } from "../../lib/shell/letter-case.ts";
import { childPath, covers } from "../../lib/shell/locate.ts";
import { realEntries, realStats } from "../../lib/shell/real-disk.ts";
import type { Options } from "../options.ts";
import type { LostFile } from "./finding.ts";

import { findPlaces, type Places, relativeName } from "./places.ts";
import { isCache, isDataFile, isMarkedAsCache, isOutput, isRemadeFile, type Standing } from "./remade.ts";
import { afterSteps, entriesAt, readHidden, readStatus, type Unsaved } from "./status.ts";

export interface Survey extends Places {
  isDisposable?: (path: string, isFolder?: boolean) => boolean;
  isPrecious?: PathTest;
  /** Every path that is at stake, so that git is asked about them all at once. */
  targets: string[];
  statuses: Map<string, { asked: string[]; entries?: Unsaved[] }>;
  caches: Map<string, boolean>;
  /** How many commands that discard files have been weighed so far. */
  discards: number;
  /** The branches that the command line has deleted so far. */
  deletedBranches: string[];
}

/** More than undo saves. A list that is this long is a loss whatever else there is. */
const MOST_LISTED_FILES = 2000;
const MOST_PATHSPECS = 100;

export function newSurvey(project: string, options: Options, targets: string[]): Survey {
  const places = findPlaces(project);
  const [isMarked, isPrecious] = [options.disposable, options.precious].map((patterns) =>
    patterns.length > 0 ? matchingPaths(places.project, patterns) : undefined,
  );
  // A folder is disposable when whatever it holds would be.
  const isDisposable =
    isMarked && ((path: string, isFolder = false) => isMarked(isFolder ? childPath(path, "?") : path));
  return {
    ...places,
    isDisposable,
    isPrecious,
    targets,
    statuses: new Map(),
    caches: new Map(),
    discards: 0,
    deletedBranches: [],
  };
}

/** The files with content at or below `path` that `isWanted`. `enters` chooses the folders to look in. */
export function filesAt(
  path: string,
  isWanted: (file: string) => boolean,
  enters = (_folder: string): boolean => true,
): string[] {
  const found: string[] = [];
  const stats = realStats(path);
  if (!stats?.isDirectory()) return stats?.isFile() && stats.size > 0 && isWanted(path) ? [path] : [];
  const folders = [path];
  for (const folder of folders) {
    for (const { name, kind } of enters(folder) ? realEntries(folder) : []) {
      const entry = childPath(folder, name);
      if (kind === "folder") folders.push(entry);
      else if (kind === "file" && isWanted(entry) && realStats(entry)?.size) found.push(entry);
      if (found.length >= MOST_LISTED_FILES) return found;
    }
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
export function valuableFiles(survey: Survey, root: string, path: string, standing: Standing): LostFile[] {
  const nameOf = (each: string): string => relativeName(root, each);
  const isWanted = (file: string): boolean => {
    const isBuilt = standing !== "uncommitted" && isOutput(dirname(nameOf(file)), standing);
    if (isBuilt && !isDataFile(basename(file))) return false;
    return !survey.isDisposable?.(file) && !isRemadeFile(file, nameOf(file), standing);
  };
  // Build output is only searched near its top, for a database or a key that was put there.
  const enters = (folder: string): boolean =>
    !isCache(nameOf(folder)) &&
    !isInCache(survey, root, folder) &&
    !isOutput(dirname(dirname(nameOf(folder))), standing) &&
    !survey.isDisposable?.(folder, true);
  if (standing !== "uncommitted" && isInCache(survey, root, dirname(path))) return [];
  return filesAt(path, isWanted, enters).map((file) => ({ path: file, state: standing }));
}

function pathspecsFor(root: string, paths: string[]): string[] {
  let list = [...new Set(paths.map((path) => relativeName(root, path) || "."))];
  while (list.length > MOST_PATHSPECS) list = [...new Set(list.map((name) => dirname(name)))];
  return list;
}

/** What git lacks at or below `path`, in the working tree at `root`. Undefined when git gives no answer. */
export function unsavedAt(
  survey: Survey,
  root: string,
  path: string,
  saved: readonly GitSaving[],
): Unsaved[] | undefined {
  let status = survey.statuses.get(root);
  if (!status?.asked.some((asked) => covers(asked, path))) {
    const names = pathspecsFor(root, [path, ...survey.targets.filter((target) => covers(root, target))]);
    // After a rename that only changed case, git's index and the disk spell a name differently.
    const folds = ignoresCase(root, ".git");
    const pathspecs = names.map((name) => `:(literal${folds ? ",icase" : ""})${name}`);
    const asked = names.map((name) => (name === "." ? root : childPath(root, name)));
    const listed = readStatus(root, root, pathspecs, true);
    const isAllListed = asked.every((each) => listed?.some((entry) => covers(entry.path, each)));
    const entries = isAllListed ? listed : listed?.concat(readHidden(root, pathspecs));
    const respelt = (entry: Unsaved): Unsaved => ({ ...entry, path: survey.asListed(entry.path) });
    status = { asked, entries: folds ? entries?.map(respelt) : entries };
    survey.statuses.set(root, status);
  }
  const { entries } = status;
  return (
    entries && afterSteps(root, entriesAt(entries, path), saved).filter((entry) => covers(path, entry.path))
  );
}
