import { copyFileSync, existsSync, statSync, utimesSync } from "node:fs";
import { join, resolve } from "node:path";
import { timeoutWithinDeadline } from "./deadline.ts";
import { hasCode } from "./errors.ts";
import { runProgram } from "./run-program.ts";
import { inTempFolder } from "./temp-folder.ts";

export interface GitOptions {
  input?: string | Uint8Array;
  timeoutMs?: number;
}

function runGit(
  cwd: string,
  args: string[],
  options: GitOptions,
  env?: NodeJS.ProcessEnv,
): Buffer | undefined {
  // Without optional locks, a hook's `git status` never gets in the way of the agent's `git add`.
  const run = runProgram("git", ["--no-optional-locks", ...args], {
    cwd,
    env,
    input: options.input,
    timeout: timeoutWithinDeadline(options.timeoutMs ?? 10_000),
    maxBuffer: 1 << 28,
  });
  if (run.error && !hasCode(run.error, "ENOENT", "ENOTDIR", "EPIPE")) {
    throw new Error(`git ${args[0]} did not finish: ${run.error.message}`, { cause: run.error });
  }
  return run.status === 0 ? run.stdout : undefined;
}

/**
 * A `git diff` of the working tree locks and rewrites the index in spite of --no-optional-locks, so it is given a copy.
 * With diff.autoRefreshIndex off it would not, but it would list files that were only touched.
 */
function runOnIndexCopy(cwd: string, args: string[], options: GitOptions): Buffer | undefined {
  const name = git(cwd, ["rev-parse", "--git-path", "index"])?.replace(/\n$/, "");
  const index = name && resolve(cwd, name);
  if (!index || !existsSync(index)) return runGit(cwd, args, options);
  return inTempFolder("index", (folder) => {
    const copy = join(folder, "index");
    // Git goes by the index's time to know which files it must read again.
    const { mtimeMs } = statSync(index);
    copyFileSync(index, copy);
    utimesSync(copy, Math.floor(mtimeMs / 1000), Math.floor(mtimeMs / 1000));
    return runGit(cwd, args, options, { ...process.env, GIT_INDEX_FILE: copy });
  });
}

/**
 * Git's output as bytes, or undefined when git says no (not a repository, no such ref) or is not
 * installed. Throws on a time-out, which is no answer.
 */
export function gitBytes(cwd: string, args: string[], options: GitOptions = {}): Buffer | undefined {
  const command = args.find((word, index) => !word.startsWith("-") && args[index - 1] !== "-c");
  return (command === "diff" && !args.includes("--cached") ? runOnIndexCopy : runGit)(cwd, args, options);
}

export function git(cwd: string, args: string[], options?: GitOptions): string | undefined {
  return gitBytes(cwd, args, options)?.toString();
}
