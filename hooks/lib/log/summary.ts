/** The figures behind `stats`. */
import type { Verdict, StoredEntry } from "./store.ts";

export interface HookSummary {
  hook: string;
  runs: number;
  caught: number;
  decisions: Partial<Record<Verdict, number>>;
  totalMs: number;
  /** The runs that were not idle. The median and p95 are theirs, and 0 if there are none. */
  busy: number;
  medianMs: number;
  p95Ms: number;
  /** What it caught most often. */
  top: { what: string; count: number }[];
}

export interface Summary {
  from?: string;
  to?: string;
  sessions: number;
  /** How many entries there are of each type but `hook`. */
  activity: Record<string, number>;
  hooks: HookSummary[];
}

const MAX_LISTED = 3;
const OBJECTIONS: Verdict[] = ["deny", "ask", "keep-working", "redirect"];
/** A run that says nothing and ends sooner had no work to do. */
export const IDLE_MS = 5;

/** A catch is an objection, or feedback on a tool call. Context at the start of a session is none. */
function isCatch({ decision = "pass", event = "" }: StoredEntry): boolean {
  return decision === "context" ? event.includes("Tool") : OBJECTIONS.includes(decision);
}

function countEach(keys: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

function summariseHook(hook: string, entries: StoredEntry[]): HookSummary {
  const runs = entries.filter((entry) => entry.hook === hook);
  const busy = runs.filter(({ decision = "pass", ms = 0 }) => decision !== "pass" || ms >= IDLE_MS);
  const times = Float64Array.from(busy, ({ ms = 0 }) => ms).sort();
  const nearestRank = (share: number): number => times[Math.ceil(share * times.length) - 1] ?? 0;
  const catches = runs.filter(isCatch).map(({ command, path, detail = "" }) => command ?? path ?? detail);
  return {
    hook,
    runs: runs.length,
    caught: catches.length,
    decisions: Object.fromEntries(countEach(runs.map(({ decision = "pass" }) => decision))),
    totalMs: Math.round(runs.reduce((sum, { ms = 0 }) => sum + ms, 0)),
    busy: busy.length,
    medianMs: nearestRank(0.5),
    p95Ms: nearestRank(0.95),
    top: Array.from(countEach(catches.reverse()), ([what, count]) => ({ what, count }))
      .sort((a, b) => b.count - a.count)
      .slice(0, MAX_LISTED),
  };
}

/** `entries` are in the order in which they were written. */
export function summarise(entries: StoredEntry[]): Summary {
  const hooks = new Set(entries.flatMap(({ hook }) => hook || []));
  return {
    from: entries[0]?.time,
    to: entries.at(-1)?.time,
    sessions: new Set(entries.map(({ session }) => session)).size,
    activity: Object.fromEntries(countEach(entries.filter(({ hook }) => !hook).map(({ type }) => type))),
    hooks: Array.from(hooks, (hook) => summariseHook(hook, entries)).sort(
      (a, b) => b.caught - a.caught || b.runs - a.runs,
    ),
  };
}
