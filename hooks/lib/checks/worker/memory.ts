/** Keeps all of this user's warm tools, in every project, within one bound. */
import { totalmem } from "node:os";
import { memoryOption } from "../../runtime/options.ts";
import { keptProcesses } from "../../state/roster.ts";
import { endTree } from "../../system/processes.ts";

/** In bytes. By default a quarter of the machine's memory, or of the container's. */
export function memoryBound(): number {
  const megabytes = memoryOption();
  const available = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return megabytes ? megabytes * 2 ** 20 : available / 4;
}

/** Ends the least recently used services until the rest fit. One that is at work is left to finish. */
export async function keepWithin(bound: number): Promise<void> {
  const kept = await keptProcesses();
  let total = kept.reduce((sum, { bytes }) => sum + bytes, 0);
  for (const { role, pid, bytes, usedAt } of kept) {
    if (total <= bound || role !== "service" || usedAt > Date.now()) continue;
    endTree(pid);
    total -= bytes;
  }
}
