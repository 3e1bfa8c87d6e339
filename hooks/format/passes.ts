/** Which files get formatted when: edits after their batch, and what the shell wrote at the turn's end. */
import { projectPath } from "../lib/changes/edits.ts";
import { MAIN_AGENT } from "../lib/changes/ledger.ts";
import { recordFormatting } from "../lib/changes/record.ts";
import { type Change, sessionChanges } from "../lib/changes/session-changes.ts";
import { type AfterTools, trackChanges } from "../lib/changes/track.ts";
import { messageOf } from "../lib/errors.ts";
import { changesFile, type HookEvent } from "../lib/events.ts";
import { readText, statOf } from "../lib/files.ts";
import { firstTimeInSession } from "../lib/once.ts";
import type { OutcomeOf, Rewrite } from "../lib/outcomes.ts";
import { displayPath } from "../lib/paths.ts";
import { plural } from "../lib/text.ts";
import { type FormatContext, formatFile, MOST_BYTES } from "./format-file.ts";

const PASS_MS = 60_000;
const MOST_NOTES = 5;
const GENERATED = /@generated|do not (?:edit|modify)|auto-?(?:matically )?generated/i;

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
  paths: string[],
): Promise<{ notes: string[]; failures: string[]; rewrites: Rewrite[] }> {
  const tracked = tryToTrack(event, context);
  const deadline = Date.now() + PASS_MS;
  const [notes, failures]: [string[], string[]] = [[], []];
  const rewrites = new Map<string, Rewrite>();
  for (const [index, path] of paths.entries()) {
    if (Date.now() > deadline) {
      failures.push(`Ran out of time with ${plural(paths.length - index, "file")} left.`);
      break;
    }
    try {
      const result = await formatFile(path, context, tracked);
      if (result && "before" in result) rewrites.set(path, result);
      else if (result)
        notes.push(`${displayPath(context.project, path)} was not formatted: ${result.because}`);
    } catch (error) {
      failures.push(`Not formatting: ${messageOf(error)}`);
    }
  }
  if (await tracked) await recordFormatting(event, context.project, paths, [...rewrites.keys()]);
  const hidden = notes.splice(MOST_NOTES).length;
  return {
    rewrites: [...rewrites.values()],
    notes: hidden > 0 ? [...notes, `and ${hidden} more`] : notes,
    failures: [...new Set(failures)].filter((failure) => firstTimeInSession(event.sessionId, failure)),
  };
}

export async function formatEdits(
  event: HookEvent<AfterTools>,
  context: FormatContext,
): Promise<OutcomeOf<AfterTools>> {
  const edited = event.calls.flatMap(
    (call) => (changesFile(call) && !call.failed && projectPath(context.project, call.path)) || [],
  );
  const { notes, failures, rewrites } = await formatAll(event, context, [...new Set(edited)]);
  return { context: notes.join("\n"), notice: failures.join("\n"), rewrites };
}

/** A command also moves files and runs generators, and neither is the agent's writing. */
function writtenByHand(changes: Change[]): (change: Change) => boolean {
  const removed = new Set(changes.flatMap((change) => (change.deleted ? (change.before() ?? []) : [])));
  return ({ path }) => {
    const text = (statOf(path)?.size ?? 0) > MOST_BYTES ? undefined : readText(path);
    return text !== undefined && !removed.has(text) && !GENERATED.test(text.slice(0, 500));
  };
}

export async function formatTheRest(
  event: HookEvent<"Stop" | "SubagentStop">,
  context: FormatContext,
): Promise<OutcomeOf<"Stop">> {
  await trackChanges(event, context);
  const { changes, turnStart } = await sessionChanges(event.sessionId, context.project);
  const agent = event.subagent?.id ?? MAIN_AGENT;
  const since = event.subagent ? 0 : turnStart;
  const due = changes.filter(
    ({ steps, undone, formattedAt = 0 }) => !undone && (steps[agent] ?? 0) > Math.max(since, formattedAt),
  );
  if (due.length === 0) return {};
  const paths = due.filter(writtenByHand(changes)).map(({ path }) => path);
  const { notes, failures, rewrites } = await formatAll(event, context, paths);
  return { notice: [...notes, ...failures].join("\n"), rewrites };
}
