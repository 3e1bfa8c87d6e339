/** The log's format. */
import type { HookEvent } from "../api/events.ts";
import type { HookResult } from "../api/hook.ts";
import type { Decision } from "../api/outcomes.ts";

export const TYPES = ["edit", "command", "failure", "subagent", "compaction", "session", "hook"] as const;

export type Answer = Decision | "redirect" | "context" | "notice" | "error" | "pass";

export interface Entry {
  type: (typeof TYPES)[number];
  tool?: string;
  path?: string;
  command?: string;
  detail?: string;
  hook?: string;
  event?: string;
  decision?: Answer;
  ms?: number;
}

export interface StoredEntry extends Entry {
  /** The format's version. */
  v: 1;
  time: string;
  session: string;
  agent?: string;
}

export function stamped({ sessionId, subagent }: HookEvent, entry: Entry): StoredEntry {
  return { v: 1, time: new Date().toISOString(), session: sessionId, agent: subagent?.id, ...entry };
}

export function quietRun({ name }: HookEvent, { hook, durationMs }: HookResult): Entry {
  return { type: "hook", hook, event: name, decision: "pass", ms: Math.round(durationMs * 100) / 100 };
}
