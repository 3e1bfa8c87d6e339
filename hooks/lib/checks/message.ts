/** Orders and words the reports of all the checks of one event, so that nothing is said twice. */
import type { EventContext } from "../api/hook.ts";
import type { HookEvent } from "../api/events.ts";
import type { Outcome } from "../api/outcomes.ts";
import { plural } from "../system/text.ts";
import type { Check, Report } from "./check.ts";
import { checkState } from "./check-state.ts";
import { type Finding, listFindings, untold } from "./findings.ts";
import type { Gate } from "./gate.ts";

interface Result {
  check: Check;
  report: Report;
  gate?: Gate;
}

export interface Message {
  results: Result[];
  /** The files, and the places in them, that the message already names. */
  reported: Set<string>;
}

const placeOf = ({ path, line, column }: Finding): string => `${path}:${line}:${column}`;
const lines = (...parts: (string | undefined)[]): string | undefined =>
  parts.filter(Boolean).join("\n") || undefined;
const inOrder = ({ check: a }: Result, { check: b }: Result): number =>
  Number(!a.comesFirst) - Number(!b.comesFirst) || (a.name < b.name ? -1 : 1);

/** After a batch the agent hears only what is new to it. The gate names all that stands. */
function dueFindings({ check, report, gate }: Result, event: HookEvent, project: string): Finding[] {
  if (report.skipped) return [];
  const standing = (report.findings ?? []).filter(({ waitsForGate }) => gate ?? !waitsForGate);
  const news = untold(checkState("told", check.name, event, project), standing);
  return gate ? standing : news;
}

function describe({ check, report, gate }: Result, findings: Finding[], project: string): string | undefined {
  if (findings.length === 0) return undefined;
  const heading = check.heading?.(findings.length, !!gate) ?? `${plural(findings.length, "new finding")}:`;
  return `${report.stale ? "Before the latest edits, " : ""}${heading}\n${listFindings(project, findings)}`;
}

export function sendMessage({ results, reported }: Message, event: HookEvent, context: EventContext): void {
  for (const result of results.splice(0).sort(inOrder)) {
    const { check, report, gate } = result;
    const findings = dueFindings(result, event, context.project).filter(
      (finding) => !reported.has(finding.isSideEffect ? finding.path : placeOf(finding)),
    );
    const problems = lines(describe(result, findings, context.project), report.failure);
    const outcome: Outcome = gate ? gate.close(problems) : { context: lines(problems, report.remark) };
    const notice = lines(outcome.notice, report.notice, gate && report.remark);
    if (outcome.context ?? outcome.reason)
      for (const finding of findings) reported.add(finding.path).add(placeOf(finding));
    if (problems ?? outcome.context ?? notice) context.answerFor(check.name, { ...outcome, notice });
  }
}
