import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { readText } from "../system/files.ts";

/** Adds a line, once, to a file that the client runs before each of the agent's commands. */
export function addEnvLine(envFile: string, line: string): void {
  if (readText(envFile)?.includes(line)) return;
  mkdirSync(dirname(envFile), { recursive: true });
  // Other hooks may share the file, and leave their last line open.
  appendFileSync(envFile, `\n${line}`, { mode: 0o600 });
}
