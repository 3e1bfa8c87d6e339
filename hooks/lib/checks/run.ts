/** Runs one check on the changes that concern it, and hands in its report. */
import { existsSync } from "node:fs";
import type { HookEvent } from "../api/events.ts";
import type { EventContext } from "../api/hook.ts";
import { type OutcomeOf, tellPerson } from "../api/outcomes.ts";
import { readChanges, type SessionChanges } from "../changes/session-changes.ts";
import { track } from "../changes/track.ts";
import { firstTimeInSession } from "../state/once.ts";
import type { PathTest } from "../system/path-matcher.ts";
import type { Check, CheckContext } from "./check.ts";
import { checkState } from "./check-state.ts";
import { openGate } from "./gate.ts";
import { type CheckEvent, newMessage } from "./reporter.ts";

const SLOW_GIT = "git status takes too long here, so files that shell commands change are not checked.";

const changesSoFar = ({ sessionId }: HookEvent, project: string): Promise<SessionChanges> =>
  readChanges(sessionId, project);

/** Checks run side by side, so they share one reading of the changes. */
async function changesFor(context: EventContext, isConcerned: PathTest): Promise<SessionChanges> {
  await context.shared(track);
  const session = await context.shared(changesSoFar);
  return { ...session, changes: session.changes.filter(({ path }) => isConcerned(path)) };
}

export async function runAfterBatch(
  check: Check,
  event: CheckEvent,
  context: CheckContext,
  isConcerned: PathTest,
  isEdited: boolean,
): Promise<void> {
  const changes = (await changesFor(context, isConcerned)).changes.filter(({ undone }) => !undone);
  const isDue = changes.length > 0 || existsSync(checkState("late", check.name, event, context.project));
  const run = { check: check.name, event, atGate: false, isEdited, changes };
  const report = (isDue && (await check.run(run, context))) || {};
  context.shared(newMessage).results.push({ check, report });
}

export async function runAtGate(
  check: Check,
  event: CheckEvent,
  context: CheckContext,
  isConcerned: PathTest,
): Promise<OutcomeOf<"Stop"> | undefined> {
  const session = await changesFor(context, isConcerned);
  const gate = openGate(check.name, event, context.project, session);
  if (gate) {
    const run = { check: check.name, event, atGate: true, isEdited: true, changes: gate.changes };
    const report = (await check.run(run, context)) ?? {};
    context.shared(newMessage).results.push({ check, report, gate });
  } else if (session.changes.every(({ undone }) => undone)) {
    // With every change taken back, what was told no longer stands.
    context.shared(newMessage).results.push({ check, report: {} });
  }
  const isNews = session.missesCommands && firstTimeInSession(event.sessionId, SLOW_GIT);
  return isNews ? tellPerson(SLOW_GIT) : undefined;
}
