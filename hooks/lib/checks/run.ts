/** Runs one check on the changes that concern it, and hands in its report. */
import { changesFile, type HookEvent } from "../api/events.ts";
import type { EventContext } from "../api/hook.ts";
import { type OutcomeOf, tellPerson } from "../api/outcomes.ts";
import { hasConflict, isConflictMarker } from "../changes/conflicts.ts";
import { recordSoFar } from "../changes/record.ts";
import { readChanges, type SessionChanges } from "../changes/session-changes.ts";
import { track } from "../changes/track.ts";
import { firstTimeInSession } from "../state/state.ts";
import { readSource } from "../system/files.ts";
import type { PathTest } from "../system/path-matcher.ts";
import { type Check, type CheckContext, type CheckRun, concerns, inPaths, type Report } from "./check.ts";
import { hasLateRun } from "./check-state.ts";
import type { Finding } from "./findings.ts";
import { openGate } from "./gate.ts";
import { type CheckEvent, newMessage } from "./reporter.ts";
import { silencedBy } from "./silencers.ts";

const SLOW_GIT = "git status takes too long here, so files that shell commands change are not checked.";

async function changesSoFar(
  event: HookEvent,
  project: string,
  shared: EventContext["shared"],
): Promise<SessionChanges> {
  // A command's writes, and an edit earlier in the same batch, are otherwise recorded only later.
  if (event.name === "PreToolUse") await shared(recordSoFar);
  return readChanges(event.sessionId, project, event.name === "PostToolBatch");
}

/** Checks run side by side, so they share one reading of the changes. */
async function changesFor(context: EventContext, isConcerned: PathTest): Promise<SessionChanges> {
  await context.shared(track);
  const session = await context.shared(changesSoFar);
  return { ...session, changes: session.changes.filter(({ path }) => isConcerned(path)) };
}

/** A parser only says what it expected, and mypy may blame the version of Python. */
function namingMarker(finding: Finding): Finding {
  const { code, path, line } = finding;
  const isMarker = code === "syntax" && isConflictMarker(readSource(path)?.split("\n", line)[line - 1]);
  return isMarker ? { ...finding, message: "A merge conflict marker is left here." } : finding;
}

async function reportOf(check: Check, run: Omit<CheckRun, "check">, context: CheckContext): Promise<Report> {
  const report = (await check.run({ check: check.name, ...run }, context)) ?? {};
  const isInPaths = await inPaths(context);
  return { ...report, findings: report.findings?.filter(({ path }) => isInPaths(path)).map(namingMarker) };
}

export async function runFix(
  check: Check,
  event: CheckEvent,
  context: CheckContext,
  moments: CheckRun["moments"],
): Promise<void> {
  const isConcerned = await concerns(check, context);
  if ("calls" in event && !event.calls.some((call) => changesFile(call) && isConcerned(call.path))) return;
  await context.shared(track);
  // Not the shared reading, which has to come after the rewrites.
  const session = await changesSoFar(event, context.project, context.shared);
  const changes = session.changes.filter(
    (each) => !each.undone && !each.asAtTurnStart && isConcerned(each.path),
  );
  const atGate = !moments.includes("edit");
  const run = { check: check.name, event, atGate, moments, isEdited: true, changes };
  if (changes.length > 0) await check.fix?.(run, context);
}

/** A conflict is often resolved one marker at a time, and its file does not parse until the last is gone. */
function deferConflicts(findings: Finding[] = []): Finding[] {
  const paths = [...new Set(findings.map(({ path }) => path))];
  const marked = paths.flatMap((path): [string, string][] => {
    const text = readSource(path);
    return text && /[<=>]{7}/.test(text) ? [[path, text]] : [];
  });
  const conflicted = new Set(marked.flatMap(([path, text]) => (hasConflict(text) ? path : [])));
  const linesOf = new Map(marked.map(([path, text]) => [path, text.split(/\r?\n/)]));
  for (const { path, line } of findings)
    if (linesOf.get(path)?.[line - 1] === "=======") conflicted.add(path);
  return findings.map((each) => (conflicted.has(each.path) ? { ...each, waitsForGate: true } : each));
}

export async function runAfterBatch(
  check: Check,
  event: CheckEvent,
  context: CheckContext,
  isEdited: boolean,
): Promise<void> {
  const session = await changesFor(context, await concerns(check, context));
  const changes = session.changes.filter(({ undone }) => !undone);
  const isDue = changes.length > 0 || hasLateRun(check.name, event, context.project);
  const { isPartial } = session;
  const report = isDue
    ? await reportOf(
        check,
        { event, atGate: false, moments: ["edit"], isEdited, changes, isPartial },
        context,
      )
    : {};
  context
    .shared(newMessage)
    .results.push({ check, report: { ...report, findings: deferConflicts(report.findings) } });
}

export async function runAtGate(
  check: Check,
  event: CheckEvent,
  context: CheckContext,
  moments: CheckRun["moments"],
): Promise<OutcomeOf<"Stop"> | undefined> {
  const { silencers = [] } = check;
  const isOwn = await concerns(check, context);
  const isConcerned: PathTest = (path) => isOwn(path) || silencers.some(({ files }) => files?.test(path));
  const session = await changesFor(context, isConcerned);
  const gate = openGate(check.name, event, context, session);
  if (gate) {
    const changes = gate.changes.filter(({ path }) => isOwn(path));
    const run = { event, atGate: true, moments, isEdited: true, changes };
    const report = changes.length > 0 ? await reportOf(check, run, context) : {};
    const silenced = silencers.flatMap((each) =>
      silencedBy(each, each.files ? gate.changes.filter(({ path }) => each.files!.test(path)) : changes),
    );
    context.shared(newMessage).results.push({ check, report, gate, silenced });
  } else if (session.changes.every(({ undone }) => undone)) {
    // With every change taken back, what was told no longer stands.
    context.shared(newMessage).results.push({ check, report: {} });
  }
  const isNews = session.missesCommands && firstTimeInSession(event.sessionId, SLOW_GIT);
  return isNews ? tellPerson(SLOW_GIT) : undefined;
}
