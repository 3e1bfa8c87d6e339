/** How a check is declared. This part runs on every batch, so it only decides whether the check is due. */
import { existsSync } from "node:fs";
import { changesFile, type HookEvent } from "../api/events.ts";
import type { EventContext, Hook } from "../api/hook.ts";
import type { OptionSchemas, OptionsOf } from "../api/options.ts";
import { mayWrite } from "../changes/call-times.ts";
import type { Change } from "../changes/session-changes.ts";
import { changeTracker, track } from "../changes/track.ts";
import { readState } from "../state/state.ts";
import type { PathTest } from "../system/path-matcher.ts";
import { displayPath } from "../system/paths.ts";
import { plural } from "../system/text.ts";
import { checkState } from "./check-state.ts";
import type { Finding } from "./findings.ts";
import { type CheckEvent, REPORTERS } from "./reporter.ts";

/** One run of a check. */
export interface CheckRun {
  /** The check's name. */
  check: string;
  event: CheckEvent;
  /** The agent wants to stop, so problems send it back to work. False after a batch of edits. */
  atGate: boolean;
  /** False for a batch that edited none of its files, and only collects a run that outlasted its budget. */
  isEdited: boolean;
  /** The session's changes to the check's files. At the gate, only those that this agent answers for. */
  changes: Change[];
}

/** What a run has found. An empty report, or none, is a pass. */
export interface Report {
  /** Every problem that the session has brought and that still stands. Each is told once, and again at the gate. */
  findings?: Finding[];
  /** A problem that has no place in a file, such as failing tests. */
  failure?: string;
  /** What is no problem but worth knowing: for the agent after a batch, for the person at the gate. */
  remark?: string;
  /** For the person. */
  notice?: string;
  /** Nothing was checked this time, so earlier findings do not count as mended. */
  skipped?: boolean;
  /** The findings are from before the latest edits. */
  stale?: boolean;
}

/** A hook that judges the session's changes. */
export interface Check<
  Schemas extends OptionSchemas = OptionSchemas,
  Options = OptionsOf<Schemas>,
> extends Omit<Hook<Schemas, Options>, "on"> {
  /** Which files concern it, by their path from the project's root. It runs only when one has changed. */
  files: RegExp | ((path: string, options: Options) => boolean);
  /** Whether it also runs after a shell command that may have written files. That costs a `git status`. */
  afterCommands?: (options: Options) => boolean;
  /** Handlers for other events. */
  on?: Hook<Schemas, Options>["on"];
  /** Default: PostToolBatch, Stop and SubagentStop. */
  events?: CheckEvent["name"][];
  /** How long the gate waits for it, in seconds. Default: 300. */
  timeout?: number;
  /** Its findings lead the message, and other checks' findings at the same places are left out. */
  comesFirst?: boolean;
  /** The line above the findings. */
  heading?: (count: number, atGate: boolean) => string;
  /** Starts its tools when a session begins or enters a worktree. It should not wait for them. */
  warm?: (event: HookEvent, context: EventContext<Options>) => Promise<void>;
  run: (run: CheckRun, context: EventContext<Options>) => Report | void | Promise<Report | void>;
}

export type CheckContext = Parameters<Check["run"]>[1];

/** The longest that a batch of edits may wait for a tool in the worker. */
export const MAX_BUDGET_MS = 120_000;
const BATCH_SECONDS = MAX_BUDGET_MS / 1000 + 10;

function concerns({ files }: Check, { project, options }: CheckContext): PathTest {
  return (path) => {
    const name = displayPath(project, path);
    return files instanceof RegExp ? name.search(files) >= 0 : files(name, options);
  };
}

/** A worktree is a project of its own, so its tools start cold. */
export function entersWorktree({ calls }: HookEvent<"PostToolBatch">): boolean {
  return calls.some((call) => call.tool === "EnterWorktree" && !call.failed);
}

function hookOf(check: Check): Hook {
  const { events = ["PostToolBatch", "Stop", "SubagentStop"], timeout = 300, warm } = check;
  const on: Hook["on"] = { ...check.on };
  if (warm) on.SessionStart = (event, context) => context.shared(track).then(() => warm(event, context));

  async function afterBatch(event: HookEvent<"PostToolBatch">, context: CheckContext): Promise<void> {
    if (entersWorktree(event)) await warm?.(event, context);
    const isConcerned = concerns(check, context);
    const mayBeWritten = !!check.afterCommands?.(context.options) && event.calls.some(mayWrite);
    if (mayBeWritten) {
      await context.shared(track);
      await (await import("../changes/record.ts")).recordEvent(event, context.project);
    }
    const isEdited =
      mayBeWritten || event.calls.some((call) => changesFile(call) && !call.failed && isConcerned(call.path));
    if (isEdited || existsSync(checkState("late", check.name, event, context.project)))
      await (await import("./run.ts")).runAfterBatch(check, event, context, isConcerned, isEdited);
  }

  for (const name of events) {
    if (name === "PostToolBatch") on[name] = { timeout: Math.min(timeout, BATCH_SECONDS), run: afterBatch };
    else
      on[name] = {
        timeout,
        run: async (event: CheckEvent, context: CheckContext) =>
          (await import("./run.ts")).runAtGate(check, event, context, concerns(check, context)),
      };
  }
  const uses = [...(check.uses ?? []), changeTracker, ...events.map((name) => REPORTERS[name])];
  const status: Hook["status"] = ({ sessionId, project }) => {
    const open = readState<unknown[]>(checkState("told", check.name, { sessionId }, project)) ?? [];
    return open.length > 0 ? `${check.name}: ${plural(open.length, "open finding")}` : undefined;
  };
  return { stage: "check", runsProjectTools: true, status, ...check, on, uses };
}

/** Declares a check. Make the result its file's default export. */
export function defineCheck<Schemas extends OptionSchemas = Record<never, never>>(
  check: Check<Schemas>,
): Hook<Schemas> {
  return hookOf(check as unknown as Check) as unknown as Hook<Schemas>;
}
