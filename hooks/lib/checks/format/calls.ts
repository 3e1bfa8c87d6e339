/** Follows the agent's calls, to know which files it wrote itself. This part runs on every call. */
import { mayWrite } from "../../changes/call-times.ts";
import { projectPath } from "../../changes/edits.ts";
import { type AfterTools, trackChanges } from "../../changes/track.ts";
import { changesFile, type HookEvent } from "../../api/events.ts";
import type { EventContext } from "../../api/hook.ts";
import type { OutcomeOf } from "../../api/outcomes.ts";
import type { FormatOptions } from "./format-file.ts";
import { finishWrite, noteAnnouncement, readWrites, startWrite } from "./writes.ts";

export async function beforeCall(
  event: HookEvent<"PreToolUse">,
  context: EventContext<FormatOptions>,
): Promise<OutcomeOf<"PreToolUse">> {
  const { call, cwd, sessionId } = event;
  const { project, earlier } = context;
  await trackChanges(event, context);
  noteAnnouncement(sessionId);
  if (earlier.some(({ outcome }) => outcome?.decision === "deny")) return {};
  const redirected = earlier.find(({ outcome }) => outcome?.redirectTo)?.outcome?.redirectTo;
  const { paths, commits } = mayWrite(call)
    ? await (await import("./shell-writes.ts")).readCommand(call, cwd)
    : { paths: changesFile(call) ? [redirected ?? call.path] : [], commits: false };
  const outcome = commits ? await (await import("./passes.ts")).formatBeforeCommit(event, context) : {};
  const start = { project, agent: event.subagent?.id, call: call.id, byEditTool: changesFile(call) };
  for (const path of paths.flatMap((each) => projectPath(project, each) ?? []))
    await startWrite(sessionId, { ...start, path });
  return outcome;
}

export function finishCalls({ sessionId, calls }: HookEvent<AfterTools>): void {
  if (!calls.some((call) => mayWrite(call) || changesFile(call))) return;
  for (const write of readWrites(sessionId)) {
    const call = calls.findLast(({ id }) => id === write.call);
    // A command that fails may still have written. An edit that fails may follow one that did not.
    const isEdited = calls.some(
      (each) => changesFile(each) && !each.failed && projectPath(write.project, each.path) === write.path,
    );
    if (call || isEdited)
      finishWrite(sessionId, write, isEdited || !(call!.declined || (write.byEditTool && call!.failed)));
  }
}

/** A call that is still open when the person speaks was refused or interrupted. */
export function abandonCalls({ sessionId, fromPerson }: HookEvent<"UserPromptSubmit">): void {
  for (const write of fromPerson ? readWrites(sessionId) : []) {
    if (write.call !== undefined && !write.agent) finishWrite(sessionId, write, false);
  }
}
