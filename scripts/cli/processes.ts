/** `status` and `stop`: the processes that stay running between events. */
import { setTimeout as sleep } from "node:timers/promises";
import { memoryBound } from "../../hooks/lib/checks/worker/memory.ts";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { type KeptProcess, keptProcesses } from "../../hooks/lib/state/roster.ts";
import { ignoringErrors } from "../../hooks/lib/system/errors.ts";
import { realPath } from "../../hooks/lib/system/paths.ts";
import { columns, plural } from "../../hooks/lib/system/text.ts";

const PATIENCE_MS = 2000;
const NONE = "No hookpack process is running.";

const megabytes = (bytes: number): string => `${Math.round(bytes / 2 ** 20)} MB`;

function sum(kept: KeptProcess[]): string {
  const bytes = kept.reduce((total, each) => total + each.bytes, 0);
  return `${plural(kept.length, "process", "processes")}, ${megabytes(bytes)}`;
}

async function chosen({ flags, project }: Call): Promise<KeptProcess[]> {
  const all = await keptProcesses();
  return all.filter((each) => !flags.project || realPath(each.project) === realPath(project));
}

function describe({ role, hook, pid, bytes, usedAt }: KeptProcess): [string, string] {
  const seconds = Math.round((Date.now() - usedAt) / 1000);
  const idle = seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  const use = role !== "service" ? "" : seconds < 0 ? ", at work" : `, idle for ${idle}`;
  return [hook ?? role.toLowerCase(), `${megabytes(bytes).padStart(7)}  process ${pid}${use}`];
}

export async function status(call: Call): Promise<void> {
  const kept = await chosen(call);
  if (call.flags.json) return call.print(JSON.stringify({ bound: memoryBound(), processes: kept }, null, 2));
  for (const project of new Set(kept.map((each) => each.project).reverse())) {
    const own = kept.filter((each) => each.project === project).sort((a, b) => a.pid - b.pid);
    call.print(`${project}\n${columns(own.map(describe))}\n`);
  }
  call.print(
    kept.length > 0 ? `${sum(kept)}. The bound for all projects is ${megabytes(memoryBound())}.` : NONE,
  );
}

export async function stop(call: Call): Promise<void> {
  const kept = await chosen(call);
  // A worker ends its own services. It goes first, or it would start again one that was at work.
  let left = kept.filter(({ role }) => role !== "service");
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    for (const { pid } of left) ignoringErrors(() => process.kill(pid, signal));
    const deadline = Date.now() + PATIENCE_MS;
    do {
      await sleep(50);
      left = (await keptProcesses()).filter(({ pid }) => kept.some((each) => each.pid === pid));
    } while (left.length > 0 && Date.now() < deadline);
  }
  if (left.length > 0) throw new Error(`Still running: process ${left.map(({ pid }) => pid).join(", ")}.`);
  call.print(kept.length > 0 ? `Stopped ${sum(kept)}. An open session starts what it needs again.` : NONE);
}
