/**
 * Which files hold only this session's own work. A file's record is the unbroken chain of its contents
 * before and after the session's tool calls. Any change between two calls starts a new chain.
 */
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { HookEvent } from "../lib/events.ts";
import { gitBytes } from "../lib/git.ts";
import { shortHash } from "../lib/hash.ts";
import { realPath } from "../lib/paths.ts";
import { type Analysis, localWrites } from "../lib/shell/analysis.ts";
import { attempt, realStats } from "../lib/shell/real-disk.ts";
import { isKnown } from "../lib/shell/words.ts";
import { prune, readState, sessionState, writeState } from "../lib/state.ts";

type BeforeEvent = HookEvent<"PreToolUse" | "PreSkillShellCommand">;
type AfterEvent = HookEvent<"PostToolUse" | "PostToolUseFailure" | "PostToolBatch">;

interface ExpectedWrite {
  path: string;
  /** The file whose only copy this becomes. */
  takenFrom?: string;
}

interface Chain {
  path: string;
  /** Oldest first. */
  stamps: string[];
}

const ABSENT = "absent";
const MOST_BYTES = 2 << 20;
const MOST_FILES_PER_CALL = 50;
const MOST_STAMPS = 50;
const BOUNDS = { days: 30, entries: 5000 };

/** The chains that were whole before the other hooks of an event had their turn. */
const confirmed = new WeakMap<AfterEvent, Chain[]>();

/** Git and the client each have their own way with line ends and byte order marks. */
function stampOf(bytes: Buffer): string {
  return shortHash(bytes.toString("latin1").replace(/^\xEF\xBB\xBF|\r/g, ""));
}

/** Undefined for what cannot be followed: a folder, a large file. */
function stampAt(path: string): string | undefined {
  const stats = realStats(path);
  if (!stats) return ABSENT;
  return stats.isFile() && stats.size <= MOST_BYTES ? attempt(() => stampOf(readFileSync(path))) : undefined;
}

function recordFile(sessionId: string, subject: string): string {
  return join(sessionState(sessionId, "provenance"), shortHash(subject));
}

/** The chain that ends with the file's present content. */
function chainOf(sessionId: string, path: string): string[] {
  const stamp = stampAt(path);
  const stamps = stamp === ABSENT ? undefined : readState<string[]>(recordFile(sessionId, path));
  return stamps && stamps.at(-1) === stamp ? stamps : stamp ? [stamp] : [];
}

function extend(sessionId: string, { path, stamps }: Chain): Chain[] {
  const stamp = stampAt(path);
  if (stamp === undefined || stamp === ABSENT) return [];
  const longer =
    stamp === stamps.at(-1) ? stamps : [stamps[0]!, ...stamps.slice(1).slice(-MOST_STAMPS), stamp];
  writeState(recordFile(sessionId, path), longer);
  return [{ path, stamps: longer }];
}

/** Before a call. Without these notes the guard only asks more, so a failure here stops nothing. */
export function expectWrites({ sessionId, call }: BeforeEvent, writes: ExpectedWrite[]): void {
  attempt(() => {
    const chains = writes
      .slice(0, MOST_FILES_PER_CALL)
      .map(({ path, takenFrom }) => ({
        path: realPath(path),
        stamps: chainOf(sessionId, realPath(takenFrom ?? path)),
      }))
      .filter(({ stamps }) => stamps.length > 0);
    if (chains.length === 0) return;
    writeState(recordFile(sessionId, call.id), chains);
    if (Math.random() < 0.002) prune(sessionState(sessionId, "provenance"), BOUNDS);
  });
}

export function expectShellWrites(event: BeforeEvent, analysis: Analysis): void {
  const writes = localWrites(analysis).filter(({ path }) => isKnown(path));
  const taken = new Set(
    writes.filter(({ kind }) => kind === "move" || kind === "delete").map(({ path }) => path),
  );
  const discards = analysis.effects.some(({ kind }) => kind === "discard");
  const expected = writes
    .filter(({ kind }) => kind === "create" || kind === "overwrite" || kind === "append" || kind === "edit")
    .map(({ kind, path, source }) => ({
      path,
      takenFrom: source && kind !== "edit" && (discards || taken.has(source)) ? source : undefined,
    }));
  expectWrites(event, expected);
}

export function recordWrites(event: AfterEvent): void {
  const { sessionId } = event;
  const chains = event.calls.flatMap(({ id, original }) =>
    (readState<Chain[]>(recordFile(sessionId, id)) ?? []).flatMap(({ path, stamps }) => {
      if (event.name === "PostToolBatch") return { path, stamps: chainOf(sessionId, path) };
      // The person may have changed the file while a permission prompt was open.
      const found = original ? stampOf(Buffer.from(original)) : stamps.at(-1)!;
      return extend(sessionId, { path, stamps: found === stamps.at(-1) ? stamps : [found] });
    }),
  );
  confirmed.set(event, chains);
}

/** What the formatter makes of the agent's work is still the agent's work. */
export function recordRewrites(event: AfterEvent): void {
  for (const chain of confirmed.get(event) ?? []) if (chain.stamps.length > 0) extend(event.sessionId, chain);
}

/** Whether all that would go, with the file or with its replacement by `replacement`, came from this session. */
export function isOwnWork(
  sessionId: string,
  { path, replacement }: { path: string; replacement?: string },
): boolean {
  const earlier = attempt(() => chainOf(sessionId, path).slice(0, -1)) ?? [];
  if (earlier.length === 0) return false;
  if (earlier[0] === ABSENT || (replacement && earlier.includes(stampAt(replacement) ?? ""))) return true;
  const committed = gitBytes(dirname(path), ["cat-file", "blob", `HEAD:./${basename(path)}`]);
  return committed !== undefined && earlier.includes(stampOf(committed));
}
