/** The machine's processes, as the system lists them. */
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { ignoringErrors } from "./errors.ts";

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

export async function processTable(): Promise<ProcessRow[]> {
  if (process.platform === "linux")
    return readdirSync("/proc").flatMap(
      (name) => (Number(name) && ignoringErrors(() => fromProc(name))) || [],
    );
  const [program, ...args] = process.platform === "win32" ? POWERSHELL : PS;
  const { stdout } = await promisify(execFile)(program!, args, { maxBuffer: 1 << 26, windowsHide: true });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) (.*)/gm)].map(([, pid, parent, size, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    bytes: Number(size) * 1024,
    command: command!,
  }));
}

/** `roots`, and all that they have started. */
export function withDescendants(table: ProcessRow[], roots: ProcessRow[]): ProcessRow[] {
  const family = new Set(roots);
  for (const { pid } of family) for (const row of table) if (row.parent === pid) family.add(row);
  return [...family];
}
