/** Where one file stands with git. */
import { basename, dirname } from "node:path";
import { git } from "../../system/git.ts";

const gitOn = (file: string, ...args: string[]): string | undefined =>
  git(dirname(file), ["--literal-pathspecs", ...args, "--", basename(file)]);

/** Says whether the file, exactly as it is on disk, is in the last commit or in the index. */
export function gitState(file: string): "committed" | "staged" | undefined {
  const status = gitOn(file, "status", "--porcelain", "--no-renames");
  if (status === "") return gitOn(file, "ls-files") ? "committed" : undefined;
  return status && /^[AM] /.test(status) ? "staged" : undefined;
}

export function stage(file: string): void {
  gitOn(file, "add", "--update");
}

export function committedText(file: string): string | undefined {
  return git(dirname(file), ["cat-file", "--filters", `HEAD:./${basename(file)}`]);
}
