/** The log's format. */
import type { Decision } from "../api/outcomes.ts";

export const TYPES = ["edit", "command", "failure", "subagent", "compaction", "session", "hook"] as const;

/** What a hook did with an event. */
export type Verdict = Decision | "redirect" | "context" | "notice" | "error" | "pass";

/** One line of the log. */
export interface Entry {
  type: (typeof TYPES)[number];
  tool?: string;
  path?: string;
  command?: string;
  detail?: string;
  hook?: string;
  event?: string;
  decision?: Verdict;
  ms?: number;
}

export interface StoredEntry extends Entry {
  /** The format's version. */
  v: 1;
  time: string;
  session: string;
  agent?: string;
}
