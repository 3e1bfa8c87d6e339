/** The files that a folder holds, and which of them nothing would make again. */
import { basename, dirname } from "node:path";
import { walk } from "../../system/walk.ts";
import { covers } from "../../shell/locate.ts";
import { realStats } from "../../shell/real-disk.ts";
import type { LostFile } from "./finding.ts";
import { relativeName } from "./places.ts";
import { isCache, isDataFile, isMarkedAsCache, isOutput, isRemadeFile, type GitState } from "./remade.ts";
import type { Survey } from "./survey.ts";

/** Listing stops here. It is more than undo saves, and certainly a loss. */
export const MAX_LISTED_FILES = 2000;
/** These are views of the kernel, not stored content, and reading one can block. */
const KERNEL_FILES = /^\/(proc|sys)(\/|$)/;

/** The files with content at or below `path` that `isWanted`. `enters` chooses the folders to look in. */
export function filesAt(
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
export function valuableFiles(survey: Survey, root: string, path: string, gitState: GitState): LostFile[] {
  const nameOf = (each: string): string => relativeName(root, each);
  const isWanted = (file: string): boolean => {
    const isBuilt = gitState !== "uncommitted" && isOutput(dirname(nameOf(file)), gitState);
    if (isBuilt && !isDataFile(basename(file))) return false;
    return !survey.isDisposable?.(file) && !isRemadeFile(file, nameOf(file), gitState);
  };
  // Build output is only searched near its top, for a database or a key that was put there.
  const enters = (folder: string): boolean =>
    !isCache(nameOf(folder)) &&
    !isInCache(survey, root, folder) &&
    !isOutput(dirname(dirname(nameOf(folder))), gitState) &&
    !survey.isDisposable?.(folder, true);
  if (gitState !== "uncommitted" && isInCache(survey, root, dirname(path))) return [];
  return filesAt(path, isWanted, enters).map((file) => ({ path: file, state: gitState }));
}
