/**
 * Which files hold only this session's own work. A file's record is the unbroken chain of its contents
 * before and after the session's tool calls. Any change between two calls starts a new chain.
 */
import { basename, dirname } from "node:path";
import { isTracked } from "../project/repository.ts";
import { realStats } from "../shell/real-disk.ts";
import { ignoringErrors } from "../system/errors.ts";
import { gitBytes } from "../system/git.ts";
import { realPath } from "../system/paths.ts";
import { contentAt } from "./foresee.ts";
import { hashOf } from "./outcome.ts";
import { madeInRuns } from "./provenance-runs.ts";
import { readRecord, writeRecord } from "./provenance-store.ts";

export interface Chain {
  path: string;
  /** Oldest first. */
  hashes: string[];
}

export const ABSENT = "absent";
export const COMMITTED = "committed";
const MAX_HASHES = 50;

/** Undefined for what cannot be followed: a folder, a large file. */
export function hashAt(path: string): string | undefined {
  if (!realStats(path)) return ABSENT;
  const content = contentAt(path);
  return content && hashOf(content);
}

/** The chain that ends with `hash`. An edit that was noted and then refused is left off its end. */
export function chainOf(sessionId: string, path: string, hash = hashAt(path)): string[] {
  if (hash === undefined) return [];
  const hashes = (hash !== ABSENT && readRecord<string[]>(sessionId, path)) || [];
  const end = hashes.lastIndexOf(hash) + 1;
  if (end > 0) return hashes.slice(0, end);
  return madeInRuns(sessionId, "program")(path) && !isTracked(path) ? [ABSENT, hash] : [hash];
}

export function extend(sessionId: string, { path, hashes }: Chain, hash = hashAt(path)): void {
  if (hashes.length === 0 || hash === undefined || hash === ABSENT) return;
  const longer = hash === hashes.at(-1) ? hashes : [hashes[0]!, ...hashes.slice(1).slice(-MAX_HASHES), hash];
  writeRecord(sessionId, path, longer);
}

/** What a formatter makes of the agent's work is still the agent's work. */
export function recordRewrite(sessionId: string, file: string, before: Buffer): void {
  const path = realPath(file);
  ignoringErrors(() => extend(sessionId, { path, hashes: chainOf(sessionId, path, hashOf(before)) }));
}

/** Whether deleting the file, or overwriting it with `replacement`, would lose only this session's work. */
export function isOwnWork(
  sessionId: string,
  { path, replacement }: { path: string; replacement?: string },
): boolean {
  const earlier = ignoringErrors(() => chainOf(sessionId, path).slice(0, -1)) ?? [];
  if (earlier.length === 0) return false;
  if (
    earlier[0] === ABSENT ||
    earlier[0] === COMMITTED ||
    (replacement && earlier.includes(hashAt(replacement) ?? ""))
  )
    return true;
  return earlier.includes(committedHash(path));
}

export function committedHash(path: string): string {
  const committed = gitBytes(dirname(path), ["cat-file", "blob", `HEAD:./${basename(path)}`]);
  return committed ? hashOf(committed) : "";
}
