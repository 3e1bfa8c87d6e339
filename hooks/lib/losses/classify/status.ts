/** What git does not have a copy of, now and after the earlier steps of a command line. */
import { join, resolve } from "node:path";
import type { EarlierStep } from "../../shell/analysis.ts";
import { gitList, readGit } from "../../shell/git-answers.ts";
import { childPath, covers } from "../../shell/locate.ts";
import { hasWildcard, patternMatcher } from "../../shell/patterns.ts";
import { realStats } from "../../shell/real-disk.ts";
import { ancestors } from "../../system/paths.ts";

const MAX_HASHED_FILES = 50;

export interface Unsaved {
  /** Absolute. An ignored folder, or another repository, stands for all that is in it. */
  path: string;
  state: "uncommitted" | "untracked" | "ignored";
  /** The index differs from HEAD, or the file from the index. */
  staged?: boolean;
  unstaged?: boolean;
  isNew?: boolean;
  conflicted?: boolean;
  /** The file is untracked, but a reset or a checkout would overwrite it. */
  collides?: boolean;
  /** The change comes from a stash that the command line applies, so it is not on the disk yet. */
  inStash?: boolean;
}

function readEntry(root: string, line: string): Unsaved[] {
  const code = line.slice(0, 2);
  const path = join(root, line.slice(3).replace(/\/$/, ""));
  if (code === "??" || code === "!!") return [{ path, state: code === "??" ? "untracked" : "ignored" }];
  if (code === "D ") return [{ path, state: "untracked", collides: true }];
  if (code === " D") return [];
  const [staged, unstaged, isNew] = [code[0] !== " ", /.[MTAU]/.test(code), code.includes("A")];
  return [{ path, state: "uncommitted", conflicted: /U|AA|DD/.test(code), staged, unstaged, isNew }];
}

/** Undefined when git gives no answer. `others` adds untracked and ignored files, which takes longer. */
export function readStatus(
  root: string,
  folder: string,
  pathspecs: string[],
  others: boolean,
): Unsaved[] | undefined {
  const listing = others ? ["--untracked-files=all", "--ignored=matching"] : ["--untracked-files=no"];
  const args = ["status", "--porcelain", "-z", "--no-renames", ...listing, "--", ...pathspecs];
  return readGit(folder, args)
    ?.split("\0")
    .flatMap((line) => (line ? readEntry(root, line) : []));
}

/**
 * What a status may leave out: edits to files that git has been told not to look at, and submodules, which
 * can hold ignored files or be set to hide their changes. A checkout spares the `skipped` files.
 */
export function readHidden(root: string, folder: string, pathspecs: string[], skipped = true): Unsaved[] {
  const listing = `\0${readGit(folder, ["ls-files", "-zvs", "--full-name", "--", ...pathspecs]) ?? ""}`;
  const hidden = listing.matchAll(/\0(?:([a-zS]) \d+|H 160000) (\w+) \d\t([^\0]+)/g);
  return Array.from(hidden).flatMap(([, tag, hash, name], rank): Unsaved[] => {
    const path = join(root, name!);
    if ((!skipped && /s/i.test(tag ?? "")) || !realStats(path)) return [];
    const isSame =
      tag && rank < MAX_HASHED_FILES && readGit(root, ["hash-object", "--", name!])?.trim() === hash;
    return isSame ? [] : [{ path, state: "uncommitted", unstaged: true }];
  });
}

export function readUntracked(folder: string, pathspecs: string[]): Unsaved[] | undefined {
  return readGit(folder, ["ls-files", "-z", "--others", "--exclude-standard", "--", ...pathspecs])
    ?.split("\0")
    .flatMap((name) => (name ? { path: resolve(folder, name), state: "untracked" } : []));
}

/** Whether every branch, tag and stash of a repository is on a remote. */
export function isPushed(root: string): boolean {
  return readGit(root, ["rev-list", "-1", "--all", "--not", "--remotes"]) === "";
}

/** The files that `git diff` finds changed, by their names from the top of the working tree. */
export function changedNames(folder: string, ...args: string[]): string[] {
  return gitList(folder, ["-c", "diff.relative=false", "diff", "--name-only", "-z", "--no-renames", ...args]);
}

export function stashedNames(root: string, stash: string): string[] {
  return changedNames(root, `${stash}^`, stash, "--");
}

/** The entries at or below a path. One for a folder above the path is narrowed down to it. */
export type EntriesAt = (path: string) => Unsaved[];

/** A glob can make a target of each of many thousand entries, so they are sorted once and then bisected. */
export function indexEntries(entries: Unsaved[]): EntriesAt {
  const sorted = entries.toSorted((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path)));
  const rankOf = (path: string, low = 0, high = sorted.length): number => {
    const middle = (low + high) >> 1;
    if (low === high) return low;
    return sorted[middle]!.path < path ? rankOf(path, middle + 1, high) : rankOf(path, low, middle);
  };
  const between = (from: string, to: string): Unsaved[] => sorted.slice(rankOf(from), rankOf(to));
  return (path) => {
    const covering = ancestors(path).flatMap((each) => between(each, `${each}\0`));
    const inside = childPath(path, "");
    return covering.map((entry) => ({ ...entry, path })).concat(between(`${inside}\0`, `${inside}\uffff`));
  };
}

function isNamed(paths: string[], { path }: Unsaved): boolean {
  return paths.some((named) => covers(named, path) || (hasWildcard(named) && patternMatcher(named)(path)));
}

function afterStep(entry: Unsaved, step: EarlierStep): Unsaved[] {
  const isTracked = entry.state === "uncommitted";
  if (step.step === "commit" && step.paths.length === 0) {
    return !isTracked ? [entry] : entry.unstaged ? [{ ...entry, staged: false, isNew: false }] : [];
  }
  if (!("paths" in step) || !isNamed(step.paths, entry)) return [entry];
  switch (step.step) {
    case "add":
    case "stash": {
      const isTaken = isTracked || (entry.state === "untracked" ? step.untracked : step.ignored);
      if (!isTaken) return [entry];
      const isNew = entry.isNew || !isTracked;
      return step.step === "stash"
        ? []
        : [{ ...entry, state: "uncommitted", staged: true, unstaged: false, isNew }];
    }
    case "unstage":
      if (!isTracked)
        return entry.collides && !step.untrack
          ? [{ ...entry, state: "uncommitted", unstaged: true }]
          : [entry];
      if (entry.isNew || step.untrack)
        return [{ path: entry.path, state: "untracked", collides: !entry.isNew }];
      return [{ ...entry, staged: false, unstaged: true }];
    case "patch":
      return isTracked && !entry.staged ? [] : [entry];
    case "commit":
      return isTracked ? [] : [entry];
  }
}

/** A step that may not have run leaves both possibilities in the list. */
export function afterSteps(root: string, entries: Unsaved[], gitSteps: readonly EarlierStep[]): Unsaved[] {
  const stashes: Unsaved[][] = [];
  let current = entries;
  for (const step of gitSteps) {
    if (step.root !== root || step.step === "switch" || step.step === "keep") continue;
    const next = current.flatMap((entry) => afterStep(entry, step));
    if (step.step === "stash") stashes.push(current.filter((entry) => afterStep(entry, step).length === 0));
    if (step.step === "apply-stash") {
      const own = step.stash === "stash@{0}" ? stashes.pop() : undefined;
      const older = (): Unsaved[] =>
        stashedNames(root, step.stash).map((name) => ({
          path: join(root, name),
          state: "uncommitted",
          inStash: true,
        }));
      for (const entry of own?.length ? own : older()) next.push({ ...entry, unstaged: true });
    }
    current = step.mayNotRun
      ? [...new Map(current.concat(next).map((entry) => [JSON.stringify(entry), entry])).values()]
      : next;
  }
  return current;
}
