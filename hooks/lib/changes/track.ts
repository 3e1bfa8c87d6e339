/**
 * Follows which files the session's own tool calls change. This part runs on every event, so it only
 * notes times; the files are read when an edit, a prompt or the end of a turn calls for it.
 */
import { existsSync } from "node:fs";
import { changesFile, type HookEvent } from "../api/events.ts";
import type { EventContext, Handler } from "../api/hook.ts";
import type { OutcomeOf } from "../api/outcomes.ts";
import { changesFolder, closeWindow, mayWrite, openWindow, treeFile } from "./call-times.ts";

export type AfterTools = "PostToolBatch" | "PostToolUse" | "PostToolUseFailure";

const SHELL_TOOLS = "Bash|Monitor|PowerShell";
const WRITING_TOOLS = `${SHELL_TOOLS}|Edit|Write|NotebookEdit`;

const tracked = new WeakMap<HookEvent, Promise<void> | undefined>();

/** Returns whether the event calls for a look at the files. */
function noteTimes(event: HookEvent, project: string): boolean {
  if (!("call" in event || "calls" in event)) return true;
  const calls = "calls" in event ? event.calls : [event.call];
  if (!calls.some(mayWrite)) return calls.some(changesFile);
  const folder = changesFolder(event.sessionId, project);
  const agent = event.subagent?.id;
  if ("calls" in event) for (const call of event.calls.filter(mayWrite)) closeWindow(folder, call, agent);
  else if (mayWrite(event.call)) openWindow(folder, event.call, agent);
  return calls.some(changesFile) || !existsSync(treeFile(folder));
}

/** Takes note of an event, once however many hooks ask. */
export function trackChanges(event: HookEvent, { project }: { project: string }): Promise<void> | undefined {
  if (!tracked.has(event)) {
    const record = async (): Promise<void> => (await import("./record.ts")).recordEvent(event, project);
    tracked.set(event, noteTimes(event, project) ? record() : undefined);
  }
  return tracked.get(event);
}

/** The handlers that a hook needs beside `afterEdits` in order to know the session's changes. */
export const tracking = {
  SessionStart: { timeout: 30, run: trackChanges },
  UserPromptSubmit: { timeout: 30, run: trackChanges },
  PreToolUse: { matcher: WRITING_TOOLS, timeout: 30, run: trackChanges },
};

export function hasEdits(event: HookEvent<AfterTools>): boolean {
  return event.calls.some((call) => changesFile(call) && !call.failed);
}

/** A worktree is a project of its own, so its tools start cold. */
export function entersWorktree(event: HookEvent<AfterTools>): boolean {
  return event.calls.some((call) => call.tool === "EnterWorktree" && !call.failed);
}

type AfterToolsRun<Options> = (
  event: HookEvent<AfterTools>,
  context: EventContext<Options>,
) => Promise<OutcomeOf<AfterTools> | void> | undefined;

/** Handlers for finished calls. `run` must see to `trackChanges`. */
export function afterTools<Options>(
  timeout: number,
  run: AfterToolsRun<Options>,
): { [Name in AfterTools]: Handler<Name, Options> } {
  return {
    PostToolBatch: { timeout, run },
    // Edits wait for their batch. A command's own event is needed for its duration.
    PostToolUse: { timeout, run, matcher: SHELL_TOOLS },
    PostToolUseFailure: { timeout, run, matcher: SHELL_TOOLS },
  };
}

/** Handlers that track finished calls, and then `run` if the batch is `wanted` or enters a worktree. */
export function afterEdits<Options>(
  timeout: number,
  run: AfterToolsRun<Options>,
  wanted: (event: HookEvent<AfterTools>, context: EventContext<Options>) => boolean = hasEdits,
): { [Name in AfterTools]: Handler<Name, Options> } {
  return afterTools(timeout, (event, context) => {
    const noted = trackChanges(event, context);
    return wanted(event, context) || entersWorktree(event)
      ? Promise.resolve(noted).then(() => run(event, context))
      : noted;
  });
}
