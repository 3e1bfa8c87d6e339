/** Starts, lists and ends processes. */
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { hasCode, ignoringErrors } from "./errors.ts";
import { readSmallText } from "./files.ts";
import { onPath, runProgram } from "./run-program.ts";

/** Spawn options for a process that `endTree` can end together with all that it starts. */
export const OWN_TREE = { detached: process.platform !== "win32", windowsHide: true };

export function endTree(pid: number | undefined): void {
  if (pid === undefined) return;
  // It may have ended already.
  if (process.platform !== "win32") ignoringErrors(() => process.kill(-pid, "SIGKILL"));
  else runProgram("taskkill", ["/pid", String(pid), "/t", "/f"]);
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

export interface ProcessRow {
  pid: number;
  parent: number;
  /** Its resident size. */
  bytes: number;
  command: string;
}

const PS = ["ps", "-Awwo", "pid=,ppid=,rss=,args="];
const POWERSHELL = [
  "powershell",
  "-NoProfile",
  "-Command",
  "gcim Win32_Process | % { $_.ProcessId, $_.ParentProcessId, [int]($_.WorkingSetSize / 1kb), $_.CommandLine -join ' ' }",
];

/** A slim Linux image has no `ps`. */
function fromProc(pid: string): ProcessRow {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const field = (name: string): number =>
    Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(status)?.[1] ?? 0);
  const command = readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
  return { pid: Number(pid), parent: field("PPid"), bytes: field("VmRSS") * 1024, command };
}

/** The machine's processes, as the system lists them. */
export async function processTable(): Promise<ProcessRow[]> {
  if (process.platform === "linux")
    return readdirSync("/proc").flatMap(
      (name) => (Number(name) && ignoringErrors(() => fromProc(name))) || [],
    );
  const [program, ...args] = process.platform === "win32" ? POWERSHELL : PS;
  const { stdout } = await promisify(execFile)(onPath(program!), args, {
    maxBuffer: 1 << 26,
    windowsHide: true,
  });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) (.*)/gm)].map(([, pid, parent, size, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    bytes: Number(size) * 1024,
    command: command!,
  }));
}

/** `roots`, and all that they have started. */
export function withDescendants<Row extends { pid: number; parent: number }>(
  table: Row[],
  roots: Row[],
): Row[] {
  const family = new Set(roots);
  for (const { pid } of family) for (const row of table) if (row.parent === pid) family.add(row);
  return [...family];
}
