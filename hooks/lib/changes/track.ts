/**
 * Follows which files the session's own tool calls change. This part runs on every event, so it only
 * notes times; the files are read when an edit, a prompt or the end of a turn calls for it.
 */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { changesFile, type HookEvent } from "../events.ts";
import type { EventContext, Handler } from "../hook.ts";
import type { OutcomeOf } from "../outcomes.ts";
import { changesFolder, closeWindow, mayWrite, openWindow } from "./windows.ts";

export type AfterTools = "PostToolBatch" | "PostToolUse" | "PostToolUseFailure";

const SHELL_TOOLS = "Bash|Monitor|PowerShell";
const WRITING_TOOLS = `${SHELL_TOOLS}|Edit|Write|NotebookEdit`;

const tracked = new WeakMap<HookEvent, Promise<void> | undefined>();

/** Returns whether the event calls for a look at the files. */
function noteTimes(event: HookEvent, project: string): boolean {
  if (!("call" in event || "calls" in event)) return true;
  const calls = "call" in event ? [event.call] : event.calls;
  const commands = calls.filter(mayWrite);
  if (commands.length === 0) return calls.some(changesFile);
  const folder = changesFolder(event.sessionId, project);
  for (const call of commands) ("call" in event ? openWindow : closeWindow)(folder, call, event.subagent?.id);
  return calls.some(changesFile) || !existsSync(join(folder, "tree.json"));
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

/** Handlers that track finished calls, and then `run` if the batch is `wanted`. */
export function afterEdits<Options>(
  timeout: number,
  run: (
    event: HookEvent<AfterTools>,
    context: EventContext<Options>,
  ) => Promise<OutcomeOf<AfterTools> | void>,
  wanted: (event: HookEvent<AfterTools>, context: EventContext<Options>) => boolean = hasEdits,
): { [Name in AfterTools]: Handler<Name, Options> } {
  const handler = {
    timeout,
    run(event: HookEvent<AfterTools>, context: EventContext<Options>) {
      const noted = trackChanges(event, context);
      return wanted(event, context) ? Promise.resolve(noted).then(() => run(event, context)) : noted;
    },
  };
  return {
    PostToolBatch: handler,
    PostToolUse: { ...handler, matcher: WRITING_TOOLS, manual: true },
    PostToolUseFailure: { ...handler, matcher: SHELL_TOOLS, manual: true },
  };
}
