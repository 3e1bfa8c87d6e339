/** Asks git which secret files one add or commit would take. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { wouldBeTracked } from "../../../project/git-tracking.ts";
import type { GitLine } from "../../../shell/git-line.ts";
import { isKnown } from "../../../shell/words.ts";
import { git } from "../../../system/git.ts";
import { isInside, resolveFrom } from "../../../system/paths.ts";

/** What the command line has done so far, which git cannot know yet. */
export interface PendingChanges {
  newSecrets: string[];
  newIgnoreRules: string[];
  lostIgnoreFiles: string[];
}

export interface Repository extends PendingChanges {
  root: string;
  /** The secret files among those that a git command prints. */
  list: (folder: string, args: string[]) => string[];
  /** Set once git has been started many times: from then on one listing of the whole tree is reused. */
  listsWholeTree: boolean;
}

const PATHSPEC_MAGIC = /^:|[*?[]/;

export function isWithin(areas: string[]): (path: string) => boolean {
  return (path) => areas.some((area) => isInside(area, path));
}

/** The secret files that were ignored only by a .gitignore which the command line replaces or deletes. */
function noLongerIgnored({ root, list, newIgnoreRules, lostIgnoreFiles }: Repository): string[] {
  if (lostIgnoreFiles.length === 0) return [];
  const others = list(root, [
    "ls-files",
    "-z",
    "--others",
    ...newIgnoreRules.map((rule) => `--exclude=${rule}`),
  ]);
  const ignoredBy = (path: string): string => git(root, ["check-ignore", "-v", path])?.split(":", 1)[0] ?? "";
  return others.filter((path) => lostIgnoreFiles.includes(join(root, ignoredBy(path))));
}

export function added({ folder, operands, has }: GitLine, repository: Repository): string[] {
  const { root, list, newSecrets, newIgnoreRules, listsWholeTree } = repository;
  if (has("-n --dry-run") || (operands.length === 0 && !has("-A --all -u --update"))) return [];
  const pathspecs = operands.length > 0 && operands.every(isKnown) ? operands : [":/"];
  const isForced = has("-f --force");
  const ignoring = isForced
    ? []
    : ["--exclude-standard", ...newIgnoreRules.map((rule) => `--exclude=${rule}`)];
  const choice = [
    "ls-files",
    "-z",
    "--full-name",
    "--modified",
    ...(has("-u --update") ? [] : ["--others", ...ignoring]),
  ];
  const isCovered = isWithin(pathspecs.map((each) => (each === ":/" ? root : resolveFrom(folder, each))));

  const isPlain = !isForced && !pathspecs.some((each) => PATHSPEC_MAGIC.test(each));
  const present =
    isPlain && listsWholeTree
      ? list(root, choice).filter(isCovered)
      : list(folder, [...choice, "--", ...pathspecs]);
  const isTaken = (path: string): boolean =>
    isForced || (newIgnoreRules.length === 0 && wouldBeTracked(path));
  return [
    ...present.filter((path) => existsSync(path)),
    ...(has("-u --update")
      ? []
      : [...newSecrets.filter(isTaken), ...noLongerIgnored(repository)].filter(isCovered)),
  ];
}

export function committed({ folder, operands, has }: GitLine, { list }: Repository): string[] {
  if (has("--dry-run")) return [];
  const pathspecs = operands.filter(isKnown);
  const against = has("-a --all") || pathspecs.length > 0 ? "HEAD" : "--cached";
  const names = ["-z", "--name-only", "--no-renames", "--no-relative", "--diff-filter=d"];
  return list(folder, ["diff", against, ...names, "--", ...pathspecs]);
}

/** The files and folders that the command takes out of the index again. */
export function unstaged({ folder, verb, operands, has }: GitLine, root: string): string[] {
  if (verb !== "rm" && verb !== "reset" && !(verb === "restore" && has("-S --staged"))) return [];
  const paths = operands.filter((word) => !word.startsWith("HEAD")).map((word) => resolveFrom(folder, word));
  return paths.length > 0 || has("--soft") ? paths : [root];
}
