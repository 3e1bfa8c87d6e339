/** The user's own formatting commands, which rewrite the file themselves. */
import picomatch from "picomatch";
import { gist } from "../lib/project-tools/run.ts";
import type { Result } from "./format-file.ts";
import { LIMIT_MS } from "./formatter.ts";

const PLACEHOLDER = /"\{file\}"|'\{file\}'|\{file\}/g;

/** The command of the first glob that matches. A glob without a slash matches at any depth. */
export function commandFor(commands: Record<string, string>, relativePath: string): string | undefined {
  return Object.entries(commands).find(([glob]) =>
    picomatch.isMatch(relativePath, glob, { dot: true, basename: !glob.includes("/") }),
  )?.[1];
}

export async function runOwnCommand(command: string, project: string, path: string): Promise<Result> {
  const { runUserCommand } = await import("../lib/user-command.ts");
  const template = command.includes("{file}") ? command : `${command.trimEnd()} {file}`;
  const { ending, output } = await runUserCommand(
    template.replace(PLACEHOLDER, () => `"$HOOKPACK_FILE"`),
    { cwd: project, env: { HOOKPACK_FILE: path }, limitMs: LIMIT_MS },
  );
  if (ending === "passed") return "rewritten";
  if (ending === "failed") return { because: `\`${command}\` failed. ${gist(output)}`.trimEnd() };
  throw new Error(`\`${command}\` ${ending === "not found" ? "was not found" : ending}.`);
}
