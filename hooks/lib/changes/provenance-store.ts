/** Where a session's provenance is kept: one small file for each subject, such as a path or a call. */
import { join } from "node:path";
import { prune, readState, sessionState, writeState } from "../state/state.ts";
import { shortHash } from "../system/hash.ts";

const MAX_LISTED = 200;
const BOUNDS = { days: 30, entries: 5000 };

function recordFile(sessionId: string, subject: string): string {
  return join(sessionState(sessionId, "provenance"), shortHash(subject));
}

export function readRecord<Value>(sessionId: string, subject: string): Value | undefined {
  return readState<Value>(recordFile(sessionId, subject));
}

export function writeRecord(sessionId: string, subject: string, value: unknown): void {
  writeState(recordFile(sessionId, subject), value);
  if (Math.random() < 0.002) prune(sessionState(sessionId, "provenance"), BOUNDS);
}

/** Adds to a list, of which only the newest entries are kept. */
export function addToRecord(sessionId: string, subject: string, entries: unknown[]): void {
  const kept = readRecord<unknown[]>(sessionId, subject)?.slice(-MAX_LISTED) ?? [];
  writeRecord(sessionId, subject, [...kept, ...entries]);
}
