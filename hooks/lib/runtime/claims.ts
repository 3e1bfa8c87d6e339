/**
 * A hook that is installed twice gets each event in two processes at once. Each appends a line to the
 * session's ledger, and the first line wins. An install that does not run leaves no line, and so
 * never silences another.
 */
import { closeSync, fstatSync, openSync, readSync, truncateSync, writeSync } from "node:fs";
import { join } from "node:path";
import { shortHash } from "../hash.ts";
import { sessionState } from "../state.ts";

const WINDOW_MS = 10_000;
const TAIL_BYTES = 32_768;
const MOST_BYTES = 1 << 20;

function appendAndReadTail(file: string, line: string): string {
  const descriptor = openSync(file, "a+", 0o600);
  try {
    writeSync(descriptor, `${line}\n`);
    const { size } = fstatSync(descriptor);
    const tail = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES));
    const length = readSync(descriptor, tail, 0, tail.length, size - tail.length);
    // By its name, because Windows truncates nothing through a descriptor that appends.
    if (size > MOST_BYTES) truncateSync(file);
    return tail.toString("latin1", 0, length);
  } finally {
    closeSync(descriptor);
  }
}

/** Those of `hooks` that another settings entry has already taken on for this very event. */
export function claimedElsewhere(sessionId: string, input: string, entry: string, hooks: string[]): string[] {
  const event = shortHash(`${input.length}${input.slice(0, 2048)}${input.slice(-2048)}`);
  const me = shortHash(entry);
  const now = Date.now();
  const mine = [event, me, now, hooks.join(","), process.pid].join(" ");
  let tail: string;
  try {
    tail = appendAndReadTail(join(sessionState(sessionId), "claims"), mine);
  } catch {
    // Acting twice is better than not at all.
    return [];
  }
  // Two events can have the same payload, so an entry's nth line competes with the others' nth lines.
  const entries = new Map<string, { lines: number; hooks: string[] }>();
  for (const line of tail.slice(0, Math.max(0, tail.lastIndexOf(mine))).split("\n")) {
    if (!line.startsWith(event)) continue;
    const [, owner = "", time, names = ""] = line.split(" ");
    if (now - Number(time) > WINDOW_MS) continue;
    entries.set(owner, { lines: (entries.get(owner)?.lines ?? 0) + 1, hooks: names.split(",") });
  }
  const myEarlierLines = entries.get(me)?.lines ?? 0;
  return [...entries.values()].flatMap((other) => (other.lines > myEarlierLines ? other.hooks : []));
}
