import { spawnSync } from "node:child_process";
import { hasCode } from "./errors.ts";

/** Spawn options for a process that `endTree` can end together with all that it starts. */
export const OWN_TREE = { detached: process.platform !== "win32", windowsHide: true };

export function endTree(pid: number | undefined): void {
  if (pid === undefined) return;
  try {
    if (process.platform !== "win32") process.kill(-pid, "SIGKILL");
    else spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
  } catch {
    // It has ended already.
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}
