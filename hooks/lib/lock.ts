import { rmSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import { hasCode } from "./errors.ts";
import { readText } from "./files.ts";
import { isRunning } from "./process-tree.ts";

const STALE_MS = 20_000;
const UNSIGNED_MS = 1000;

function isAbandoned(lock: string): boolean {
  const stats = statSync(lock, { throwIfNoEntry: false });
  const age = stats ? Math.abs(Date.now() - stats.mtimeMs) : 0;
  // A holder that finished in good order has removed its lock, and the next may already have one.
  if (age < 250) return false;
  const holder = Number(readText(lock));
  // A kill or a full disk can leave the lock without its holder's id.
  return holder ? age > STALE_MS || !isRunning(holder) : age > UNSIGNED_MS;
}

/** Runs `work` while no other process does so for `file`. proper-lockfile loads too slowly for every edit. */
export async function withLock<Value>(file: string, work: () => Promise<Value>): Promise<Value> {
  const lock = `${file}.lock`;
  for (;;) {
    try {
      writeFileSync(lock, String(process.pid), { flag: "wx", mode: 0o600 });
      break;
    } catch (error) {
      if (!hasCode(error, "EEXIST")) throw error;
      if (isAbandoned(lock)) rmSync(lock, { force: true });
      else await new Promise((resolve) => setTimeout(resolve, 5));
    }
  }
  try {
    return await work();
  } finally {
    unlinkSync(lock);
  }
}
