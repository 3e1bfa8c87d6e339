import { resolve } from "node:path";
import { homeFolder } from "../system/paths.ts";

/** The clients that need entries of their own. In a project, each has the folder `.<name>`. */
export type Agent = "codex" | "gemini";

/** Where the client keeps the person's own settings. */
export function agentHome(agent: Agent): string | undefined {
  const { CODEX_HOME, GEMINI_CLI_HOME } = process.env;
  if (agent === "codex" && CODEX_HOME) return resolve(CODEX_HOME);
  const home = (agent === "gemini" && GEMINI_CLI_HOME) || homeFolder();
  return home && resolve(home, `.${agent}`);
}
