import { countFile, sandboxOf } from "../sandbox/store.ts";
import { sessionSandbox } from "../state/session-sandbox.ts";
import { sandboxPath } from "../system/sandbox-paths.ts";

/** While a session's first sandbox is being copied, hooks are given real paths. This gives where one will be. */
export function comingPath(sessionId: string, path: string): string {
  const sandbox = sessionSandbox(sessionId);
  return sandbox && !sandbox.agents ? sandboxPath(sandbox, path) : path;
}

/** The client cannot watch a folder that is yet to be made, so this adds a file that is written once it is. */
export function pathsToWatch(sessionId: string, project: string, paths: string[]): string[] {
  if (comingPath(sessionId, project) === project) return paths;
  return [...paths.map((path) => comingPath(sessionId, path)), countFile(sandboxOf(project))];
}
