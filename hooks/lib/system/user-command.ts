/** Runs a shell command that the user wrote. zx is slow to load, so import this only to use it. */
import { delimiter, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { $ } from "zx/core";
import { gitBash } from "./git-bash.ts";
import { ancestors } from "./paths.ts";
import { endTree, OWN_TREE } from "./process-tree.ts";

const KEPT_CHARACTERS = 1 << 20;
const ENDING_SIGNALS = ["SIGTERM", "SIGINT", "SIGHUP"];

export interface CommandRun {
  ending: "passed" | "failed" | "not found" | "timed out";
  /** Both streams, without colours. Only the end of a huge output is kept. */
  output: string;
}

/** Pass file names in `env` and name them as `"$NAME"`, so that they stay text. */
export async function runUserCommand(
  command: string,
  { cwd, env, limitMs }: { cwd: string; env?: NodeJS.ProcessEnv; limitMs: number },
): Promise<CommandRun> {
  let output = "";
  let timedOut = false;
  const keep = (chunk: string): void => {
    output += chunk;
    if (output.length > 2 * KEPT_CHARACTERS) output = output.slice(-KEPT_CHARACTERS);
  };
  const programs = ancestors(cwd).map((folder) => join(folder, "node_modules", ".bin"));
  const running = $({
    cwd,
    env: { ...process.env, PATH: [...programs, process.env.PATH].join(delimiter), NO_COLOR: "1", ...env },
    ...(process.platform === "win32" && { shell: gitBash() }),
    detached: OWN_TREE.detached,
    stdio: ["ignore", "pipe", "pipe"],
    prefix: "",
    nothrow: true,
    quiet: true,
    // The command is shell text already.
    quote: (text) => text,
  })`${command}`;
  const child = running.run().child!;
  for (const stream of [child.stdout, child.stderr])
    stream?.removeAllListeners("data").setEncoding("utf8").on("data", keep);

  const end = (): void => endTree(child.pid);
  const exit = (): never => process.exit(1);
  // What the command left running holds its pipes, and would keep us waiting.
  child.once("exit", () => {
    end();
    setTimeout(() => [child.stdout, child.stderr].forEach((stream) => stream?.destroy()), 1000).unref();
  });
  const timer = setTimeout(() => {
    timedOut = true;
    // zx also finds descendants that have left the process group.
    void running
      .kill("SIGKILL")
      .catch(() => {})
      .finally(end);
  }, limitMs);
  process.on("exit", end);
  for (const signal of ENDING_SIGNALS) process.on(signal, exit);

  const { exitCode } = await running;
  clearTimeout(timer);
  process.off("exit", end);
  for (const signal of ENDING_SIGNALS) process.off(signal, exit);
  const ending = exitCode === 0 ? "passed" : exitCode === 127 ? "not found" : "failed";
  return { ending: timedOut ? "timed out" : ending, output: stripVTControlCharacters(output).trim() };
}
