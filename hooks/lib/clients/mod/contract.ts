/** What the mod, its resident process and the installer agree on. */
import type { Reply } from "../encode.ts";

/** The first client that the mod was tested with. Under an older one it leaves the entries alone. */
export const MOD_SINCE = "2.1.358";

/**
 * The events of every step. The others stay with their entries: they are rare, and a mod's answer has no
 * room for a terminal sequence, a file of variables or paths to watch.
 */
export const SERVED_EVENTS = [
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "PostToolBatch",
];

/** Any of these settings keeps the client from running the entries, so the mod must not run them either. */
export const HOOK_BANS = ["disableAllHooks", "allowManagedHooksOnly", "strictPluginOnlyCustomization"];

/** In these modes a prompt may be approved unseen. When the person switches to one, the subagents at work do too. */
export const UNATTENDED_MODES: unknown[] = ["auto", "bypassPermissions"];

/** The longest that an event waits for the background entries of earlier ones. */
export const RECORDS_WAIT_MS = 2000;

/** The made-up tool as whose result the mod reports the client's note that a file changed on disk. */
export const NOTE_TOOL = "ChangeNote";

/** Given in place of an event's name, it starts a resident process. */
export const RESIDENT = "Resident";

/** Messages are lines of JSON. They keep off the standard streams, which a hook or its children may use. */
export const CHANNEL = { requests: 4, reports: 5 };

/** What the installer puts before the mod's code, as `const install`. */
export interface Install {
  /** The shell text by which this install's entries start its hooks, with the arguments in `$@`. */
  start: string;
  isPlugin: boolean;
  /** Without an entry for batches, the mod does not listen for them: each event that it hears costs a little. */
  hasBatches: boolean;
  /** The hooks of the `redirect` stage. Without one, the mod does not listen for edits early. */
  redirects: string[];
}

export interface SlashCommand {
  name: string;
  description: string;
  argumentHint?: string;
  /** The hook and its command. */
  args: string[];
}

/** What the person is shown apart from any event. */
export interface Overview {
  status?: string;
  commands: SlashCommand[];
}

/** `args` are those of an entry. */
export type Job =
  | { kind: "event"; args: string[]; input: string }
  | { kind: "command"; slash: SlashCommand; operands: string[] }
  | { kind: "overview"; sessionId: string };

/** `env` has the session's own variables. It is left out while they are those of the process's last request. */
export type Request = Job & { cwd: string; env?: Record<string, string> };

/** What the hooks know before a call of the events that will follow it. */
export interface Forecast {
  /** An entry with one of these flags will have nothing to do. */
  needless: string[];
  /** A call's id, and the hooks that would only record a batch of it. */
  quietCall?: string[];
}

export interface EventResult extends Reply {
  forecast?: Forecast;
}

/** A resident process says at once that it has taken a request on, and later how it ended. */
export interface Report {
  taken?: true;
  /** The mod answers with `{ approved }`, which is undefined where there was nobody to ask. */
  question?: string;
  /** A command's result is all that it printed. */
  result?: EventResult | Overview | string;
}
