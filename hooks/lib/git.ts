import { spawnSync } from "node:child_process";
import { timeoutWithinDeadline } from "./deadline.ts";
import { hasCode } from "./errors.ts";

export interface GitOptions {
  input?: string | Uint8Array;
  timeoutMs?: number;
}

/**
 * Git's output as bytes, or undefined when git says no (not a repository, no such ref) or is not
 * installed. Throws on a time-out, which is no answer.
 */
export function gitBytes(cwd: string, args: string[], options: GitOptions = {}): Buffer | undefined {
  // Without optional locks, a hook's `git status` never gets in the way of the agent's `git add`.
  const run = spawnSync("git", ["--no-optional-locks", ...args], {
    cwd,
    input: options.input,
    timeout: timeoutWithinDeadline(options.timeoutMs ?? 10_000),
    maxBuffer: 1 << 28,
    windowsHide: true,
  });
  if (run.error && !hasCode(run.error, "ENOENT", "ENOTDIR", "EPIPE")) {
    throw new Error(`git ${args[0]} did not finish: ${run.error.message}`);
  }
  return run.status === 0 ? run.stdout : undefined;
}

export function git(cwd: string, args: string[], options?: GitOptions): string | undefined {
  return gitBytes(cwd, args, options)?.toString();
}
