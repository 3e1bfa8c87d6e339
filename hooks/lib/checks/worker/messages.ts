/** What passes between a hook, the worker and a service. A change that an older worker would misread needs a new version in `record.ts`. */
import type { LoadedFile } from "../tools/loaded-files.ts";

export interface Call {
  node: string;
  script: string[];
  method: string;
  input: unknown;
  limitMs: number;
  /** The hook's PATH, which may not be the one that the worker started with. */
  searchPath?: string;
  /** The process of the session that calls, where the client names it. */
  client?: number;
}

export type Request = { call: Call; budgetMs?: number; keepAs?: string } | { collect: string };

export type CallResult = { value?: unknown; error?: string };

export type Reply = CallResult & { late?: true };

export type HostMessage = Call | "awaited";

export type ServiceMessage = { answer: CallResult } | { loaded: LoadedFile[] };

/** While a hook waits, the worker sends it a space this often, to show that it has not hung. */
export const HEARTBEAT_MS = 500;
