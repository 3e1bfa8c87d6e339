/**
 * A hook that is installed twice gets each event in two processes at once. Each appends a line to the
 * session's ledger, and the first line wins. An install that does not run leaves no line, and so
 * never silences another. A claim is a hook's name, with `@person` or `@project` where the owner matters.
 */
import { closeSync, fstatSync, openSync, readSync, truncateSync, writeSync } from "node:fs";
import { join } from "node:path";
import { shortHash } from "../system/hash.ts";
import { type AnyHook, failsClosed } from "../api/hook.ts";
import { sessionState } from "../state/state.ts";

const WINDOW_MS = 10_000;
const TAIL_BYTES = 32_768;
const MAX_BYTES = 1 << 20;
/** How long a claim with `@project` holds for later events too. */
const STANDING_MS = 600_000;

interface Copy {
  hook: AnyHook;
  installedByPerson: boolean;
  overruled: string[];
}

/** Whether the person's copy does all that the project's would. It may skip options, and warms no tools. */
function servesProject({ hook, overruled }: Copy): boolean {
  return overruled.length === 0 && !hook.runsProjectTools;
}

export function claimsOf(copy: Copy): string[] {
  const { name, runsProjectTools, isOwn } = copy.hook;
  const own = isOwn ? [`${name}@own`] : [];
  if (copy.installedByPerson) return [...own, `${name}@person`, ...(servesProject(copy) ? [name] : [])];
  return [...own, name, ...(runsProjectTools ? [`${name}@project`] : [])];
}

/**
 * The person's guard never gives way to the project's. Their other hooks give way to a copy with the same
 * options, or to one that runs the project's tools, since two formatters must not share a file.
 */
export function standsDown(copy: Copy, taken: string[]): boolean {
  const { name, isOwn } = copy.hook;
  // The stock hook of another scope does not do what an adapted one does.
  if (isOwn && !taken.includes(`${name}@own`)) return false;
  if (!copy.installedByPerson) return taken.includes(name);
  if (taken.includes(`${name}@person`)) return true;
  if (failsClosed(copy.hook)) return false;
  return taken.includes(servesProject(copy) ? name : `${name}@project`);
}

function appendAndReadTail(file: string, line: string): string {
  const descriptor = openSync(file, "a+", 0o600);
  try {
    writeSync(descriptor, `${line}\n`);
    const { size } = fstatSync(descriptor);
    const tail = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES));
    const length = readSync(descriptor, tail, 0, tail.length, size - tail.length);
    // By its name, because Windows truncates nothing through a descriptor that appends.
    if (size > MAX_BYTES) truncateSync(file);
    return tail.toString("latin1", 0, length);
  } finally {
    closeSync(descriptor);
  }
}

/** Records the claims in `hooks`, and returns those that other settings entries have made on this event. */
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
  const standing: string[] = [];
  const heedsProject = mine.includes("@person");
  for (const line of tail.slice(0, Math.max(0, tail.lastIndexOf(mine))).split("\n")) {
    const isThisEvent = line.startsWith(event);
    if (!isThisEvent && !(heedsProject && line.includes("@project"))) continue;
    const [, owner = "", time, names = ""] = line.split(" ");
    const age = now - Number(time);
    if (age < STANDING_MS) standing.push(...names.split(",").filter((name) => name.endsWith("@project")));
    if (!isThisEvent || age > WINDOW_MS) continue;
    entries.set(owner, { lines: (entries.get(owner)?.lines ?? 0) + 1, hooks: names.split(",") });
  }
  const myEarlierLines = entries.get(me)?.lines ?? 0;
  return [...entries.values()]
    .flatMap((other) => (other.lines > myEarlierLines ? other.hooks : []))
    .concat(standing);
}
