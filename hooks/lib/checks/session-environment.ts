import { existsSync } from "node:fs";
import { join } from "node:path";
import { sessionSandboxFile } from "../state/session-sandbox.ts";
import { sessionState } from "../state/state.ts";
import { shellQuote } from "../system/command-line.ts";
import { toPosix } from "../system/paths.ts";

/** Makes `command` run with the variables that the sandbox, setup and env-loader give the agent's shell. */
export function withSessionEnvironment(sessionId: string, command: string): string {
  const scripts = [
    sessionSandboxFile(sessionId, "start.sh"),
    ...["path.sh", "env.sh"].map((name) => join(sessionState(sessionId), name)),
  ];
  return [...scripts.filter(existsSync).map((script) => `. ${shellQuote(toPosix(script))}`), command].join(
    "; ",
  );
}
