/** Where the work stands in git. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { git } from "../system/git.ts";
import { listSome } from "../system/text.ts";
import { excerpt } from "../secrets/redact.ts";

const STATUS_TIMEOUT_MS = 3000;
const STATUS = ["-c", "core.quotePath=false", "status", "--short", "--branch", "--untracked-files=normal"];
const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase or am",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  BISECT_LOG: "bisect",
};
const CONFLICT = /^(?:U.|.U|AA|DD) /;

function describeStatus(cwd: string, most: number): string[] {
  let status: string | undefined;
  try {
    status = git(cwd, ["-c", "color.status=false", ...STATUS], { timeoutMs: STATUS_TIMEOUT_MS });
  } catch {
    return ["git status is slow here, so the changes are not listed."];
  }
  if (status === undefined) return [];
  const [header = "", ...changes] = status.trimEnd().split("\n");
  const branch = `Branch: ${excerpt(header.slice("## ".length).replace("...", ", tracking "), 200)}`;
  if (changes.length === 0) return [branch, "No uncommitted changes."];
  const conflictsFirst = changes.toSorted((a, b) => Number(CONFLICT.test(b)) - Number(CONFLICT.test(a)));
  const entries = conflictsFirst.map((change, rank) => (rank < most ? excerpt(change, 120) : change));
  return [branch, `Uncommitted changes (${changes.length})${most ? `: ${listSome(entries, most)}` : "."}`];
}

function describeCommits(cwd: string, count: number): string[] {
  const log = count > 0 && git(cwd, ["log", `-${count}`, "--no-show-signature", "--format=%h %s"]);
  const commits = log ? log.trimEnd().split("\n") : [];
  return log ? ["Last commits:", ...commits.map((commit) => `  ${excerpt(commit, 100)}`)] : [];
}

export function describeRepository(
  cwd: string,
  gitFolder: string,
  limits: { commits: number; changedFiles: number },
): string[] {
  const operation = Object.entries(OPERATIONS).find(([mark]) => existsSync(join(gitFolder, mark)))?.[1];
  return [
    ...describeStatus(cwd, limits.changedFiles),
    ...(operation ? [`A ${operation} is in progress.`] : []),
    ...describeCommits(cwd, limits.commits),
  ];
}
