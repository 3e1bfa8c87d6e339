import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { hasCode, ignoringErrors } from "./errors.ts";
import { readSmallText } from "./files.ts";
import { processTable, withDescendants } from "./process-table.ts";

/** Spawn options for a process that `endTree` can end together with all that it starts. */
export const OWN_TREE = { detached: process.platform !== "win32", windowsHide: true };

export function endTree(pid: number | undefined): void {
  if (pid === undefined) return;
  // It may have ended already.
  if (process.platform !== "win32") ignoringErrors(() => process.kill(-pid, "SIGKILL"));
  else spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
}

/** As `endTree`, and also ends what the process has started outside its own process group. */
export async function endFamily(pid: number | undefined): Promise<void> {
  const table = process.platform === "win32" ? [] : await processTable().catch(() => []);
  const root = table.filter((row) => row.pid === pid);
  for (const row of withDescendants(table, root)) endTree(row.pid);
  endTree(pid);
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

/** Names a process for `isAlive`. */
export const signatureOf = (pid: number): string => `${pid} ${startOf(pid)}`;

export function isAlive(signature: string): boolean {
  const pid = Number.parseInt(signature);
  return pid > 0 && isRunning(pid) && signatureOf(pid) === signature;
}

/** Starts a program that outlasts this process and the client. */
export function startDetached([program, ...args]: string[], env = process.env): ChildProcess {
  // Windows cannot remove a folder that is a process's working directory.
  const cwd = dirname(process.execPath);
  const child = spawn(program!, args, { cwd, env, detached: true, stdio: "ignore", windowsHide: true });
  child.on("error", () => {}).unref();
  return child;
}
