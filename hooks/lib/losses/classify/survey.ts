/** What classification knows of the machine, looked up once for a whole command line. */
import { dirname } from "node:path";
import type { EarlierStep, SimpleCommand } from "../../shell/analysis.ts";
import { childPath, covers } from "../../shell/locate.ts";
import { ignoresCase } from "../../shell/real-disk.ts";
import type { PathTest } from "../../system/path-matcher.ts";
import { matchingPaths } from "../../system/path-patterns.ts";
import { hasRawBytes } from "../../system/raw-names.ts";
import { findPlaces, type Places, relativeName } from "./places.ts";
import { afterSteps, type EntriesAt, indexEntries, readHidden, readStatus, type Unsaved } from "./status.ts";

/** Patterns as in a .gitignore, for the paths whose loss never matters and for those whose loss always does. */
export interface LossOptions {
  disposable: string[];
  precious: string[];
}

export interface Survey extends Places {
  isDisposable?: (path: string, isFolder?: boolean) => boolean;
  isPrecious?: PathTest;
  /** Every path that would be destroyed, so that git is asked about them all at once. */
  targets: string[];
  statuses: Map<string, { asked: string[]; entriesAt?: EntriesAt }>;
  caches: Map<string, boolean>;
  sourceFolders: Map<string, string>;
  /** How many files of work each command has been found to lose so far. */
  lostCounts: Map<SimpleCommand, number>;
  /** The same count for the second look, in which earlier backups are taken to fail. */
  fallbackCounts: Map<SimpleCommand, number>;
  /** How many commands that discard files have been weighed so far. */
  discards: number;
  /** The branches that the command line has deleted so far. */
  deletedBranches: string[];
}

const MAX_PATHSPECS = 100;

export function newSurvey(project: string, options: LossOptions, targets: string[]): Survey {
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
    sourceFolders: new Map(),
    lostCounts: new Map(),
    fallbackCounts: new Map(),
    discards: 0,
    deletedBranches: [],
  };
}

function pathspecsFor(root: string, paths: string[]): string[] {
  let list = [...new Set(paths.map((path) => relativeName(root, path) || "."))];
  // An argument cannot hold bytes that are not UTF-8, so git is asked about the folder above.
  while (list.length > MAX_PATHSPECS || list.some(hasRawBytes))
    list = [...new Set(list.map((name) => dirname(name)))];
  return list;
}

/** What git has no copy of at or below `path`, in the working tree at `root`. Undefined when git gives no answer. */
export function unsavedAt(
  survey: Survey,
  root: string,
  path: string,
  gitSteps: readonly EarlierStep[],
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
    const entries = isAllListed ? listed : listed?.concat(readHidden(root, root, pathspecs));
    const respelt = (entry: Unsaved): Unsaved => ({ ...entry, path: survey.asListed(entry.path) });
    status = { asked, entriesAt: entries && indexEntries(folds ? entries.map(respelt) : entries) };
    survey.statuses.set(root, status);
  }
  const entries = status.entriesAt?.(path);
  return entries && afterSteps(root, entries, gitSteps).filter((entry) => covers(path, entry.path));
}
