/**
 * A lock between processes, which lasts as long as its holder lives. proper-lockfile does not fit: its
 * holder proves life with a timer, and no timer fires during a synchronous call to git.
 */
import { existsSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import { hasCode } from "./errors.ts";
import { readSmallText } from "./files.ts";
import { isRunning, signatureOf, startOf } from "./processes.ts";

const PATIENCE_MS = 20_000;
const UNSIGNED_MS = 1000;
/** Where a process's start cannot be read, the id in a lock this old is taken to have been reused. */
const REUSED_MS = 3_600_000;

/** Throws if a live process has held the lock for too long to go on waiting. */
function isAbandoned(lock: string, patienceMs: number): boolean {
  const stats = statSync(lock, { throwIfNoEntry: false });
  const age = stats ? Math.abs(Date.now() - stats.mtimeMs) : 0;
  // A holder that finished in good order has removed its lock, and the next may already have one.
  if (age < 250) return false;
  const [id, start] = readSmallText(lock)?.split(" ") ?? [];
  const holder = Number(id);
  const isGone = holder
    ? !isRunning(holder) || (start ? start !== startOf(holder) : age > REUSED_MS)
    : // A kill or a full disk can leave the lock without its holder's id.
      age > UNSIGNED_MS;
  // The lock may have changed hands while it was being read.
  if (statSync(lock, { throwIfNoEntry: false })?.mtimeMs !== stats?.mtimeMs) return false;
  if (!isGone && age > patienceMs)
    throw new Error(`Process ${holder} has held ${lock} for ${Math.round(age / 1000)} s.`);
  return isGone;
}

const lockOf = (file: string): string => `${file}.lock`;

export const isLocked = (file: string): boolean => existsSync(lockOf(file));

/** Runs `work` while no other process does so for `file`. */
export async function withLock<Value>(
  file: string,
  work: () => Promise<Value>,
  patienceMs = PATIENCE_MS,
): Promise<Value> {
  const lock = lockOf(file);
  const signature = signatureOf(process.pid);
  for (;;) {
    try {
      writeFileSync(lock, signature, { flag: "wx", mode: 0o600 });
      break;
    } catch (error) {
      if (!hasCode(error, "EEXIST")) throw error;
      // One waiter at a time, or the second would remove the lock that the first has just taken.
      if (isAbandoned(lock, patienceMs))
        await withLock(lock, async () => isAbandoned(lock, patienceMs) && unlinkSync(lock));
      else await new Promise((resolve) => setTimeout(resolve, 5));
    }
  }
  try {
    return await work();
  } finally {
    // rmSync takes a millisecond to load.
    if (existsSync(lock)) unlinkSync(lock);
  }
}
