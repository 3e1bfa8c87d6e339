import { spawn, spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { hasCode } from "./errors.ts";
import { readSmallText } from "./files.ts";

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

/** Ends what a running process has started outside its own process group, which `endTree` does not reach. */
export function endDescendants(pid: number | undefined): void {
  if (pid === undefined || process.platform === "win32") return;
  const { stdout } = spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid="], { encoding: "utf8" });
  const rows = [...(stdout ?? "").matchAll(/(\d+) +(\d+)/g)];
  const family = new Set([pid]);
  for (const member of family) {
    for (const [, child, parent] of rows) if (Number(parent) === member) family.add(Number(child));
  }
  family.forEach(endTree);
}

/** On Linux, what tells a process from its unreaped remains and from a later one with the same id. */
export function startOf(pid: number): string {
  const fields = readSmallText(`/proc/${pid}/stat`)?.split(") ").at(-1)?.split(" ") ?? [];
  return fields[0] === "Z" ? "ended" : (fields[19] ?? "");
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}

/** Starts a hook's own command in a process that outlasts this one, and gives its id. */
export function startDetached(args: string[], env = process.env): number | undefined {
  // Windows cannot remove a folder that is a process's working directory.
  const cwd = dirname(process.execPath);
  const child = spawn(process.execPath, args, {
    cwd,
    env,
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  child.unref();
  return child.pid;
}
