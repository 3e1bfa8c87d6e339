/** Runs a shell command that the user wrote. */
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { gitBash } from "./git-bash.ts";
import { ancestors } from "./paths.ts";
import { endFamily, endTree, OWN_TREE } from "./processes.ts";

const KEPT_CHARACTERS = 1 << 23;
const ENDING_SIGNALS = ["SIGTERM", "SIGINT", "SIGHUP"];
/**
 * Node's pipes are sockets, which Linux cannot open as /dev/stdout or /dev/stderr. This `cat` puts a real pipe
 * between. It has a process group of its own, so that it passes on the last output when the command is ended.
 */
const PIPED = process.platform === "linux" ? "exec > >(set -m; cat <&0 &) 2>&1; wait $!; " : "";

export interface CommandRun {
  ending: "passed" | "failed" | "not found" | "timed out";
  /** Both streams, without colours. Only the end of a huge output is kept. */
  output: string;
  isCut?: true;
}

/** Runs `command` in Bash. Pass file names in `env` and name them as `"$NAME"`, so that they stay text. */
export async function runUserCommand(
  command: string,
  { cwd, env, limitMs }: { cwd: string; env?: NodeJS.ProcessEnv; limitMs: number },
): Promise<CommandRun> {
  let output = "";
  let timedOut = false;
  let isCut: true | undefined;
  const keep = (chunk: string): void => {
    output += chunk;
    if (output.length <= 2 * KEPT_CHARACTERS) return;
    output = output.slice(-KEPT_CHARACTERS);
    isCut = true;
  };
  const python = process.platform === "win32" ? "Scripts" : "bin";
  const programs = ancestors(cwd).flatMap((folder) => [
    join(folder, "node_modules", ".bin"),
    ...[".venv", "venv"].map((name) => join(folder, name, python)).filter((each) => existsSync(each)),
  ]);
  // Git Bash makes one backslash of two in its arguments, but not in a variable.
  const [shell, script, passed] =
    process.platform === "win32"
      ? [gitBash(), 'eval "$HOOKPACK_RUN"', { HOOKPACK_RUN: command }]
      : ["bash", PIPED + command];
  const PATH = [...programs, process.env.PATH].join(delimiter);
  const child = spawn(shell, ["-c", script], {
    ...OWN_TREE,
    cwd,
    env: { ...process.env, PATH, NO_COLOR: "1", ...env, ...passed },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) stream.setEncoding("utf8").on("data", keep);

  const end = (): void => endTree(child.pid);
  const exit = (): never => process.exit(1);
  // What the command left running holds its pipes, and would keep us waiting.
  child.once("exit", () => {
    end();
    setTimeout(() => streams.forEach((stream) => stream.destroy()), 1000).unref();
  });
  const timer = setTimeout(() => {
    timedOut = true;
    void endFamily(child.pid);
  }, limitMs);
  process.on("exit", end);
  for (const signal of ENDING_SIGNALS) process.on(signal, exit);

  const exitCode = await new Promise((resolve) => {
    child.on("close", resolve).on("error", ({ message }) => {
      keep(message);
      resolve(127);
    });
  });
  clearTimeout(timer);
  process.off("exit", end);
  for (const signal of ENDING_SIGNALS) process.off(signal, exit);
  const ending = exitCode === 0 ? "passed" : exitCode === 127 ? "not found" : "failed";
  return { ending: timedOut ? "timed out" : ending, output: stripVTControlCharacters(output).trim(), isCut };
}
