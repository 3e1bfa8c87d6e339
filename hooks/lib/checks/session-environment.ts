import { existsSync } from "node:fs";
import { join } from "node:path";
import { sessionState } from "../state/state.ts";
import { shellQuote } from "../system/command-line.ts";
import { toPosix } from "../system/paths.ts";

/** Makes `command` run with the variables that env-loader gives the agent's shell. */
export function withSessionEnvironment(sessionId: string, command: string): string {
  const script = join(sessionState(sessionId), "env.sh");
  return existsSync(script) ? `. ${shellQuote(toPosix(script))}; ${command}` : command;
}
