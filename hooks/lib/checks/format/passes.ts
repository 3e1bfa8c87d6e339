/** Which files get formatted when: edits after their batch, the shell's writes before a commit or at the turn's end. */
import { type FinishedEdit, projectPath, reversed } from "../../changes/edits.ts";
import { unmaskSecrets } from "../../changes/masks.ts";
import { recordRewrite } from "../../changes/provenance.ts";
import { recordFormatting } from "../../changes/record.ts";
import { type AfterTools, trackChanges } from "../../changes/track.ts";
import { messageOf } from "../../system/errors.ts";
import { changesFile, type HookEvent } from "../../api/events.ts";
import { readBytes } from "../../system/files.ts";
import { firstTimeInSession } from "../../state/once.ts";
import type { OutcomeOf, Rewrite } from "../../api/outcomes.ts";
import { displayPath } from "../../system/paths.ts";
import { plural } from "../../system/text.ts";
import { finishCalls } from "./calls.ts";
import { type FormatContext, formatFile, type Target } from "./format-file.ts";
import { committedText } from "./git-state.ts";
import {
  areCallsAnnounced,
  fingerprint,
  forgetWrite,
  isAsAgentLeftIt,
  readWrites,
  saveWrite,
  type Write,
} from "./writes.ts";

const PASS_MS = 60_000;
const MAX_NOTES = 5;

/** A file to format, with its record unless no PreToolUse announced the write. */
type Due = Target & { write?: Write };

async function tryToTrack(event: HookEvent, context: FormatContext): Promise<boolean> {
  // Once the first file is on its way to the worker, this fills the wait.
  await new Promise((resolve) => setImmediate(resolve));
  try {
    await trackChanges(event, context);
    return true;
  } catch {
    // The pass at the turn's end, which depends on tracking, reports the cause.
    return false;
  }
}

/** `notes` are about single files. `failures` are about the tools, and each is given once a session. */
async function formatAll(
  event: HookEvent,
  context: FormatContext,
  due: Due[],
): Promise<{ notes: string[]; failures: string[]; rewrites: Rewrite[] }> {
  const tracked = tryToTrack(event, context);
  const deadline = Date.now() + PASS_MS;
  const [notes, failures]: [string[], string[]] = [[], []];
  const rewrites = new Map<string, Rewrite>();
  const paths = due.map(({ path }) => path);
  for (const [index, { write, ...target }] of due.entries()) {
    const { path } = target;
    if (Date.now() > deadline) {
      failures.push(`Ran out of time with ${plural(paths.length - index, "file")} left.`);
      break;
    }
    if (write) forgetWrite(event.sessionId, path);
    try {
      const result = await formatFile(target, context, tracked);
      const isLeft = result === "conflicted" || (result && "because" in result);
      if (write && isLeft)
        saveWrite(event.sessionId, { ...write, call: undefined, last: fingerprint(path), tried: true });
      if (result === "conflicted") continue;
      if (result && "before" in result) {
        rewrites.set(path, result);
        recordRewrite(event.sessionId, path, result.before);
      } else if (result)
        notes.push(`${displayPath(context.project, path)} was not formatted: ${result.because}`);
    } catch (error) {
      failures.push(`Not formatting: ${messageOf(error)}`);
    }
  }
  if (await tracked) await recordFormatting(event, context.project, paths, [...rewrites.keys()]);
  const hidden = notes.splice(MAX_NOTES).length;
  return {
    rewrites: [...rewrites.values()],
    notes: hidden > 0 ? [...notes, `and ${hidden} more`] : notes,
    failures: [...new Set(failures)].filter((failure) => firstTimeInSession(event.sessionId, failure)),
  };
}

/** The text before `edits`, for a write whose record has none. */
function earlierText(path: string, edits: FinishedEdit[], existed: boolean): string | null | undefined {
  const text = edits.length > 0 ? edits.reduceRight(reversed, readBytes(path)?.toString()) : undefined;
  if (text !== undefined) return text;
  return committedText(path) ?? (!existed && edits.some(({ kind }) => kind === "write") ? null : undefined);
}

/** The recorded writes that are `wanted` and still the agent's own. */
function dueWrites(
  { sessionId }: HookEvent,
  project: string,
  wanted: (write: Write) => boolean,
  editsOf: (path: string) => FinishedEdit[] = () => [],
): Due[] {
  return readWrites(sessionId).flatMap((write) => {
    const { path, before, byEditTool } = write;
    if (write.project !== project || !wanted(write)) return [];
    if (!isAsAgentLeftIt(write) || write.first === fingerprint(path)) {
      // An open call may be about to write.
      if (write.call === undefined) forgetWrite(sessionId, path);
      return [];
    }
    const earlier: Target["before"] = () =>
      before === undefined ? earlierText(path, editsOf(path), true) : before && unmaskSecrets(path, before);
    return write.tried ? [] : { path, byEditTool, write, before: earlier };
  });
}

export async function formatEdits(
  event: HookEvent<AfterTools>,
  context: FormatContext,
): Promise<OutcomeOf<AfterTools>> {
  const { project } = context;
  const edits = event.calls.filter(changesFile).filter(({ failed }) => !failed);
  const editsOf = (path: string): FinishedEdit[] =>
    edits.filter((edit) => projectPath(project, edit.path) === path);
  let [announced, due]: [Write[], Due[]] = [[], []];
  try {
    announced = readWrites(event.sessionId);
    finishCalls(event);
    const isOfBatch = ({ path, call, agent, byEditTool }: Write): boolean =>
      call === undefined && ((byEditTool && agent === event.subagent?.id) || editsOf(path).length > 0);
    due = dueWrites(event, project, isOfBatch, editsOf);
  } catch {
    // Without a state folder, the edits themselves still tell what they changed.
  }
  const unannounced = edits
    .filter(({ id }) => !announced.some(({ call }) => call === id))
    .flatMap(({ path }) => projectPath(project, path) ?? [])
    .filter((path) => !announced.some((write) => write.path === path));
  for (const path of new Set(unannounced))
    due.push({ path, byEditTool: true, before: () => earlierText(path, editsOf(path), false) });
  const { notes, failures, rewrites } = await formatAll(event, context, due);
  return { context: notes.join("\n"), notice: failures.join("\n"), rewrites };
}

/** An edit in the commit's own batch is still open, though done. Another agent's may really be under way. */
export async function formatBeforeCommit(
  event: HookEvent<"PreToolUse">,
  context: FormatContext,
): Promise<OutcomeOf<"PreToolUse">> {
  const isDone = ({ call, agent }: Write): boolean => call === undefined || agent === event.subagent?.id;
  const due = dueWrites(event, context.project, isDone);
  if (due.length === 0) return {};
  const { notes, failures, rewrites } = await formatAll(event, context, due);
  // The batch will still report such an edit, and must find that nothing is left to do.
  for (const { path, write } of due.filter((each) => each.write?.call !== undefined)) {
    const now = fingerprint(path);
    saveWrite(event.sessionId, { ...write!, before: undefined, first: now, last: now });
  }
  return { context: notes.join("\n"), notice: failures.join("\n"), rewrites };
}

export async function formatTheRest(
  event: HookEvent<"Stop" | "SubagentStop">,
  context: FormatContext,
): Promise<OutcomeOf<"Stop">> {
  await trackChanges(event, context);
  const due =
    areCallsAnnounced(event.sessionId) || event.subagent
      ? dueWrites(event, context.project, ({ agent }) => agent === event.subagent?.id)
      : await (await import("./unannounced.ts")).unannouncedWrites(event, context.project);
  if (due.length === 0) return {};
  const { notes, failures, rewrites } = await formatAll(event, context, due);
  return { notice: [...notes, ...failures].join("\n"), rewrites };
}
