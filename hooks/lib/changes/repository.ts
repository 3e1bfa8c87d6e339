/** What git knows of a project's files. Paths are absolute. */
import { join, relative } from "node:path";
import { gitFolderAt, projectRepository } from "../project/repository.ts";
import { git, gitBytes } from "../system/git.ts";
import { isInside, toPosix } from "../system/paths.ts";
import { readText, sourceText } from "../system/files.ts";

const LEFT_OUT = ["**/node_modules/**", ".hookpack/**", ".claude/worktrees/**"].map(
  (glob) => `:(exclude,glob)${glob}`,
);
// In `git status --porcelain=v2`, the fields before the path of a changed, unmerged or untracked file.
const STATUS_FIELDS = /^(?:1(?: \S+){7}|u(?: \S+){9}|\?) /;
const OWN_COMMIT = /^(?:commit|revert)(?: \((?:amend|initial)\))?:/;

export interface Status {
  root: string;
  /** Undefined before the first commit. */
  head?: string;
  dirty: string[];
  untracked: string[];
  conflicted: boolean;
}

/** Its id depends on the repository's hash function. */
export function emptyTree(project: string): string {
  return git(project, ["hash-object", "-t", "tree", "--stdin"], { input: "" })?.trim() ?? "";
}

export function readStatus(project: string): Status | undefined {
  const root = projectRepository(project);
  if (!root) return undefined;
  const flags = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall"];
  const lines = git(project, ["status", ...flags, "--", ".", ...LEFT_OUT])?.split("\0");
  if (!lines) return undefined;
  return {
    root,
    head: /^# branch\.oid (\w+)$/.exec(lines[0] ?? "")?.[1],
    dirty: lines
      .filter((line) => STATUS_FIELDS.test(line))
      .map((line) => join(root, line.replace(STATUS_FIELDS, ""))),
    untracked: lines.filter((line) => line.startsWith("? ")).map((line) => join(root, line.slice(2))),
    conflicted: lines.some((line) => line.startsWith("u ")),
  };
}

export function differing(project: string, ...revisions: string[]): string[] {
  const names = git(project, ["diff", "--name-only", "-z", "--no-renames", "--relative", ...revisions, "--"]);
  return (names?.split("\0") ?? []).filter(Boolean).map((name) => join(project, name));
}

/** The files that a checkout, pull, merge, rebase or reset has replaced, each with the commit it came from. */
export function broughtByGit(project: string, from: string, to: string): Map<string, string> {
  const log = git(project, ["log", "-g", "-n", "500", "--format=%H %gs", "HEAD", "--"]) ?? "";
  const newestFirst = log.split("\n").map((line) => ({
    commit: line.slice(0, to.length),
    isOwn: OWN_COMMIT.test(line.slice(to.length + 1)),
  }));
  const count = newestFirst.findIndex(({ commit }) => commit === from);
  const steps = count < 0 ? [{ commit: to, isOwn: false }] : newestFirst.slice(0, count).reverse();
  const brought = new Map<string, string>();
  let start = from;
  for (const [index, { commit, isOwn }] of steps.entries()) {
    // A rebase is many steps, and only its net effect comes from elsewhere.
    if (!isOwn && steps[index + 1]?.isOwn === false) continue;
    if (!isOwn) for (const path of differing(project, start, commit)) brought.set(path, commit);
    start = commit;
  }
  return brought;
}

/** The commit that an unfinished merge, rebase or cherry-pick is bringing in, and the files that it touches. */
export function unfinishedMerge(
  project: string,
  { root, conflicted }: Status,
): { commit: string; paths: string[] } | undefined {
  const notes = ["MERGE_HEAD", "SQUASH_MSG"].map((name) => readText(join(gitFolderAt(root), name)));
  // REBASE_HEAD can outlast its rebase, so it counts only with a conflict.
  const commit =
    /^(?:commit )?(\w{40,})$/m.exec(notes.join("\n"))?.[1] ??
    (conflicted &&
      git(project, ["rev-list", "-1", "--ignore-missing", "REBASE_HEAD", "CHERRY_PICK_HEAD", "--"])?.trim());
  return commit ? { commit, paths: differing(project, `HEAD...${commit}`) } : undefined;
}

/**
 * The content of each of these revisions of files, from one call of git: null where there is no such file, and
 * undefined for a folder. None may hold a line end. The whole is undefined if git gives no answer.
 */
export function readBlobs(root: string, revisions: string[]): (Buffer | null | undefined)[] | undefined {
  const output = gitBytes(root, ["cat-file", "--batch"], { input: `${revisions.join("\n")}\n` });
  let start = 0;
  return (
    output &&
    revisions.map(() => {
      const end = output.indexOf("\n", start);
      const [, type, size] = /^\w+ (\w+) (\d+)$/.exec(output.toString("utf8", start, end)) ?? [];
      start = end + 1 + (size ? Number(size) + 1 : 0);
      if (!size) return null;
      return type === "blob" ? output.subarray(end + 1, start - 1) : undefined;
    })
  );
}

/** Each file's text at its commit, null where the commit has no such file. */
export function committedTexts(root: string, wanted: Map<string, string>): Map<string, string | null> {
  const paths = [...wanted.keys()].filter((path) => isInside(root, path) && !path.includes("\n"));
  const revisions = paths.map((path) => `${wanted.get(path)}:${toPosix(relative(root, path))}`);
  const blobs = paths.length > 0 ? readBlobs(root, revisions) : undefined;
  return new Map(blobs?.map((blob, index) => [paths[index]!, blob ? sourceText(blob) : null]));
}
