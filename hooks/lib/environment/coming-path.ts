import { sessionSandbox } from "../state/session-sandbox.ts";
import { sandboxPath } from "../system/sandbox-paths.ts";

/** While a session's first sandbox is being copied, hooks are given real paths. This gives where one will be. */
export function comingPath(sessionId: string, path: string): string {
  const sandbox = sessionSandbox(sessionId);
  return sandbox && !sandbox.agents ? sandboxPath(sandbox, path) : path;
}
