/** Which sandbox a session works in. Every install's hooks go by this, and so does the session's shell. */
import { readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { ignoringErrors } from "../system/errors.ts";
import { shortHash } from "../system/hash.ts";
import { realPath } from "../system/paths.ts";
import type { Trees } from "../system/sandbox-paths.ts";
import { readState, sessionFolderName, stateRoot } from "./state.ts";

export interface SessionSandbox extends Trees {
  /** The script of the install that opened it, and the process id of its client. */
  script: string;
  client?: string;
  /** Set unless the session began there. A Skill's or an agent's hooks reach only some agents; "" is the main one. */
  agents?: string[];
  /** The client runs `start.sh` before each of the agent's commands. */
  movesShell: boolean;
}

/** Where the sandbox of this real path is, or would be. */
export function sandboxTreeOf(root: string): string {
  return join(realPath(stateRoot()), "sandboxes", shortHash(root), basename(root));
}

const folderOf = (session: string): string => join(stateRoot(), "sessions", session, "sandbox");

export function sessionSandboxFile(sessionId: string, name: "session.json" | "start.sh"): string {
  return join(folderOf(sessionFolderName(sessionId)), name);
}

export function sessionSandbox(sessionId: string): SessionSandbox | undefined {
  return ignoringErrors(() => readState<SessionSandbox>(sessionSandboxFile(sessionId, "session.json")));
}

/** A session leaves its sandbox when that hook is switched off. A resumed session has to enter it anew. */
export function leaveUnattendedSandbox(sessionId: string, switchedOff: string[]): void {
  const session = sessionSandbox(sessionId);
  const client = process.env.CLAUDE_PID ?? session?.client;
  if (session && (switchedOff.includes(session.script) || session.client !== client))
    rmSync(folderOf(sessionFolderName(sessionId)), { recursive: true, force: true });
}

/** Sends every session in the sandbox of `root` back to the real tree. */
export function endSandboxSessions(root: string): void {
  for (const folder of (ignoringErrors(() => readdirSync(join(stateRoot(), "sessions"))) ?? []).map(folderOf))
    if (readState<SessionSandbox>(join(folder, "session.json"))?.root === root)
      rmSync(folder, { recursive: true });
}
