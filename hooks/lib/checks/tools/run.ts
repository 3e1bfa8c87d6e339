import { hasCode } from "../../system/errors.ts";
import { truncate } from "../../system/text.ts";
import { runProgram } from "../../system/run-program.ts";
import { notInstalled } from "./find.ts";
import type { ProjectTool } from "./known.ts";

export interface ToolRun {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Runs a tool to its end. Throws when it is missing or outlasts `limitMs`. */
export function runTool(
  tool: ProjectTool,
  [program, ...args]: string[],
  { cwd, input, env, limitMs }: { cwd: string; input?: string; env?: NodeJS.ProcessEnv; limitMs: number },
): ToolRun {
  const run = runProgram(program!, args, {
    cwd,
    input,
    // rustup would fetch the toolchain that a project pins.
    env: { ...process.env, ...env, NO_COLOR: "1", FORCE_COLOR: undefined, RUSTUP_AUTO_INSTALL: "0" },
    encoding: "utf8",
    timeout: limitMs,
    killSignal: "SIGKILL",
    maxBuffer: 1 << 28,
  });
  if (hasCode(run.error, "ENOENT")) throw new Error(notInstalled(tool));
  if (hasCode(run.error, "ETIMEDOUT"))
    throw new Error(`${tool.name} gave no answer within ${limitMs / 1000} s.`);
  if (run.error && !hasCode(run.error, "EPIPE")) throw run.error;
  return run;
}

/** The opening of a tool's complaint, on one line, without its rules and code frames. */
export function gist(output: string): string {
  const lines = output
    .split("\n")
    .filter((line) => /\w/.test(line) && !/^[\s>]*\d*\s*[|│:]/.test(line))
    .map((line) => line.replace(/━+|^\s*(?:[×x] |-->|,-)/g, "").trim());
  return truncate(lines.slice(0, 2).join(" "), 300);
}

export function toolFailure({ name }: ProjectTool, { status, stdout, stderr }: ToolRun): Error {
  return new Error(`${name} failed: ${gist(`${stderr}\n${stdout}`) || `exit code ${status}`}`);
}

export function parseJson<Value>(tool: ProjectTool, run: ToolRun): Value {
  try {
    return JSON.parse(run.stdout) as Value;
  } catch {
    throw toolFailure(tool, run);
  }
}
