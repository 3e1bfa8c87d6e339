/** Orders and words the reports of all the checks of one event, so that nothing is said twice. */
import type { EventContext } from "../api/hook.ts";
import type { HookEvent } from "../api/events.ts";
import type { Outcome } from "../api/outcomes.ts";
import { firstTimeInSession } from "../state/state.ts";
import { plural } from "../system/text.ts";
import type { Check, Report } from "./check.ts";
import { checkState } from "./check-state.ts";
import { type Finding, listFindings, untold } from "./findings.ts";
import { type Gate, subjectOf } from "./gate.ts";

interface Result {
  check: Check;
  report: Report;
  gate?: Gate;
  /** Where the session has silenced the check. */
  silenced?: Finding[];
}

export interface Message {
  results: Result[];
  /** The files, and the places in them, that the message already names. */
  reported: Set<string>;
}

const MEND = "Mend the cause. Do not silence a check, skip a test or loosen a config.";
const AT_STOP = `${MEND} If you need an answer from the person, ask and stop: you will not be held again.`;
const AT_COMMIT = `The command was not run. ${MEND} To go ahead as it is, run the command again.`;
const SILENCED = "This silences the check. Take it back, or keep it and say why; the person will be told:";

const placeOf = ({ path, line, column }: Finding): string => `${path}:${line}:${column}`;
const lines = (...parts: (string | undefined)[]): string | undefined =>
  parts.filter(Boolean).join("\n") || undefined;
const inOrder = ({ check: a }: Result, { check: b }: Result): number =>
  Number(!a.comesFirst) - Number(!b.comesFirst) || (a.name < b.name ? -1 : 1);

/** After a batch or before a commit the agent hears only what is new to it. The gate names all that stands. */
function dueFindings({ check, report, gate }: Result, event: HookEvent, project: string): Finding[] {
  if (report.skipped) return [];
  const standing = (report.findings ?? []).filter(({ waitsForGate }) => gate ?? !waitsForGate);
  const news = untold(checkState("told", check.name, event, project), standing);
  if (gate && event.name === "PreToolUse")
    return untold(checkState("commit", check.name, event, project), standing);
  return gate ? standing : news;
}

function dueFailure({ check, report: { failure } }: Result, event: HookEvent): string | undefined {
  if (!failure || event.name !== "PreToolUse") return failure;
  return firstTimeInSession(event.sessionId, `${check.name} ${subjectOf(failure)}`) ? failure : undefined;
}

function answer(result: Result, reported: Set<string>, event: HookEvent, project: string): Outcome {
  const { check, report, gate, silenced = [] } = result;
  const list = (heading: string, findings: Finding[]): string | undefined =>
    findings.length > 0 ? `${heading}\n${listFindings(project, findings)}` : undefined;
  const due = dueFindings(result, event, project).filter(
    (finding) => !reported.has(finding.isSideEffect ? finding.path : placeOf(finding)),
  );
  // Warnings alone hold nobody.
  const [findings, warnings] = gate && due.every(({ isWarning }) => isWarning) ? [[], due] : [due, []];
  const heading = check.heading?.(findings.length, !!gate) ?? `${plural(findings.length, "new finding")}:`;
  const questioned = gate ? untold(checkState("questioned", check.name, event, project), silenced) : [];
  const problems = lines(
    list(`${report.stale ? "Before the latest edits, " : ""}${heading}`, findings),
    dueFailure(result, event),
    list(SILENCED, questioned),
  );
  const outcome: Outcome = gate ? gate.close(problems) : { context: lines(problems, report.remark) };
  if (outcome.context ?? outcome.reason)
    for (const finding of findings) reported.add(finding.path).add(placeOf(finding));
  const isLetGo = gate && !outcome.decision && event.name !== "PreToolUse";
  const named = isLetGo
    ? untold(checkState("named", check.name, event, project), [...silenced, ...warnings])
    : [];
  const notice = lines(
    outcome.notice,
    list(
      "The agent has silenced the check:",
      named.filter((each) => !each.isWarning && !questioned.includes(each)),
    ),
    list(
      "The agent has left warnings:",
      named.filter(({ isWarning }) => isWarning),
    ),
    report.notice,
    gate && report.remark,
  );
  return { ...outcome, notice };
}

export function sendMessage({ results, reported }: Message, event: HookEvent, context: EventContext): void {
  const sorted = results.splice(0).sort(inOrder);
  const outcomes = sorted.map((result) => answer(result, reported, event, context.project));
  // The gates' reasons make one message, which ends with what to do.
  const last = outcomes.findLast(({ reason }) => reason);
  if (last) last.reason = lines(last.reason, event.name === "PreToolUse" ? AT_COMMIT : AT_STOP);
  for (const [index, outcome] of outcomes.entries()) {
    if (outcome.reason ?? outcome.context ?? outcome.notice)
      context.answerFor(sorted[index]!.check.name, outcome);
  }
}
