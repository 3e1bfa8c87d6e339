/** Where files stand with git. */
import { basename, dirname } from "node:path";
import { statusOf, trackedAmong } from "../../project/many-files.ts";
import { git } from "../../system/git.ts";

/** Whether a file, exactly as it is on disk, is in the last commit or in the index. */
export type GitStanding = "committed" | "staged" | undefined;

/** Git is asked about all the files at the first question, so ask about one before rewriting it. */
export function gitStates(files: string[]): (file: string) => GitStanding {
  let status: Map<string, string> | undefined;
  let committed: Map<string, string> | undefined;
  return (file) => {
    status ??= statusOf(files);
    committed ??= trackedAmong(files.filter((each) => !status!.has(each)));
    if (committed.has(file)) return "committed";
    return /^[AM] /.test(status.get(file) ?? "") ? "staged" : undefined;
  };
}

export function stage(file: string): void {
  git(dirname(file), ["--literal-pathspecs", "add", "--update", "--", basename(file)]);
}

export function committedText(file: string): string | undefined {
  return git(dirname(file), ["cat-file", "--filters", `HEAD:./${basename(file)}`]);
}
