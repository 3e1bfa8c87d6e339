/**
 * Follows which files the session's own tool calls change. This part runs on every event, so it only
 * notes times. The files are read when an edit, a prompt or the end of a turn calls for it.
 */
import { existsSync } from "node:fs";
import { changesFile, type HookEvent } from "../api/events.ts";
import type { AnyHook, EventContext, Hook } from "../api/hook.ts";
import { promptFollows } from "../clients/decode.ts";
import { followUp } from "../state/background.ts";
import { isLocked } from "../system/lock.ts";
import {
  changesFolder,
  closeWindow,
  ledgerFile,
  mayWrite,
  onlyReads,
  openWindow,
  snapshotFile,
} from "./call-times.ts";
import type { SessionChanges } from "./session-changes.ts";

/** Returns whether the files have to be read as well. */
function noteCommandTimes(event: HookEvent, project: string): boolean {
  // The prompt would only take the same snapshot again.
  if (event.name === "SessionStart") return !promptFollows(event);
  if (!("call" in event || "calls" in event)) return true;
  const calls = "calls" in event ? event.calls : [event.call];
  if (!calls.some(mayWrite)) return calls.some(changesFile);
  const folder = changesFolder(event.sessionId, project);
  const agent = event.subagent?.id;
  if ("calls" in event) for (const call of event.calls.filter(mayWrite)) closeWindow(folder, call, agent);
  else if (mayWrite(event.call)) {
    openWindow(folder, event.call, agent);
    followUp(event);
  }
  // A command must not start while another process is still taking the turn's snapshot.
  return calls.some(changesFile) || !existsSync(snapshotFile(folder)) || isLocked(ledgerFile(folder));
}

export async function track(event: HookEvent, project: string): Promise<void> {
  if (noteCommandTimes(event, project)) await (await import("./record.ts")).recordEvent(event, project);
}

const run = (_: unknown, { shared }: EventContext): Promise<void> => shared(track);
// After a call, a failure is reported by the hooks that need the changes. A formatter can do without them.
const quietly = (_: unknown, { shared }: EventContext): Promise<void> => shared(track).catch(() => {});

const afterCommand = { tools: ["shell"], background: "follow-up", run: quietly } as const;

/** Name this in `uses` to have `sessionChanges`. It runs last, unless a hook asks for the changes sooner. */
export const changeTracker: AnyHook = {
  name: "changes",
  stage: "report",
  on: {
    SessionStart: run,
    // git can look at the files while the model thinks.
    UserPromptSubmit: (_, { shared, afterReply }) => afterReply(() => shared(track)),
    PreToolUse: { tools: ["shell", "edit", "write", "notebook"], run },
    PostToolBatch: { onlyRecords: onlyReads, run: quietly },
    // Only a command's own event says how long it ran.
    PostToolUse: afterCommand,
    PostToolUseFailure: afterCommand,
  },
} satisfies Hook;

/** The files that the session has changed, up to and including this event. */
export async function sessionChanges(event: HookEvent, context: EventContext): Promise<SessionChanges> {
  await context.shared(track);
  return (await import("./session-changes.ts")).readChanges(event.sessionId, context.project);
}

/** Replaces the `before` bytes of a file that the agent wrote, as part of its work. False if they have changed. */
export async function rewriteFile(
  event: HookEvent,
  context: EventContext,
  rewrite: { path: string; before: Buffer; after: Buffer },
): Promise<boolean> {
  // The agent's own version has to be on record first.
  await quietly(event, context);
  return (await import("./rewrite.ts")).applyRewrite(event, context.project, rewrite);
}
