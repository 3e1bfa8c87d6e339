/** Asks git, and caches the answers while one command line is judged, since nothing changes in that time. */
import { gitBytes } from "../system/git.ts";
import { decodeNames } from "../system/raw-names.ts";

let answers: Map<string, string | undefined> | undefined;

/** During `work`, which must be synchronous, `readGit` starts git once for each question. */
export function rememberingGit<Result>(work: () => Result): Result {
  answers = new Map();
  try {
    return work();
  } finally {
    answers = undefined;
  }
}

export function readGit(folder: string, args: string[]): string | undefined {
  const question = [folder, ...args].join("\0");
  if (answers?.has(question)) return answers.get(question);
  const bytes = gitBytes(folder, args);
  const answer = bytes && decodeNames(bytes);
  answers?.set(question, answer);
  return answer;
}

/** The items that a git command prints with `-z`. None when git gives no answer. */
export function gitList(folder: string, args: string[]): string[] {
  return readGit(folder, args)?.split("\0").filter(Boolean) ?? [];
}
