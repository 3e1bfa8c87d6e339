/** Asks for a check after a batch of edits, and words the answer. */
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sessionChanges } from "../../changes/session-changes.ts";
import { type AfterTools, entersWorktree } from "../../changes/track.ts";
import type { CommonFields, HookEvent } from "../../api/events.ts";
import { readText } from "../../system/files.ts";
import { listFindings, untold } from "../findings.ts";
import { firstTimeInSession } from "../../state/once.ts";
import type { OutcomeOf } from "../../api/outcomes.ts";
import { displayPath } from "../../system/paths.ts";
import { listSome, plural } from "../../system/text.ts";
import { type ServiceClient, serviceOf } from "../worker/client.ts";
import type { TypeFinding } from "./diagnostics.ts";
import { editsCode, lateMarker } from "./relevance.ts";
import type { Answer, Question } from "./service.ts";
import type { TypecheckContext } from "../../../typecheck.ts";

const LIMIT_MS = 280_000;
// The use of a new name often arrives with the next edit, so these wait for the gate.
const UNUSED_NAME = /^TS(?:6133|6138|6192|6196|6198|6199|6205)$/;

export function checker(context: TypecheckContext): ServiceClient<typeof import("./service.ts")> {
  return serviceOf(context, LIMIT_MS);
}

export function question({ sessionId }: CommonFields, { running }: TypecheckContext): Question {
  return { sessionId, sandboxed: running.includes("sandbox") };
}

export async function warmUp(event: CommonFields, context: TypecheckContext): Promise<void> {
  const isJavaScript = ["package.json", "tsconfig.json"].some((name) =>
    existsSync(join(context.project, name)),
  );
  if (isJavaScript) await checker(context).warm("warm", question(event, context));
}

/** Most errors that come with a syntax error follow from it. */
export function worthTelling(findings: TypeFinding[]): TypeFinding[] {
  return findings.some(({ isSyntax }) => isSyntax) ? findings.filter(({ isSyntax }) => isSyntax) : findings;
}

export function describeErrors(project: string, findings: TypeFinding[]): string {
  return `${plural(findings.length, "new type error")}:\n${listFindings(project, findings)}`;
}

/** Names each unchecked file once in a session. */
export function describeUnchecked(
  { sessionId }: CommonFields,
  project: string,
  { unchecked }: Answer,
): string[] {
  const news = unchecked.filter(({ path, why, isGeneral }) =>
    firstTimeInSession(sessionId, `typecheck ${isGeneral ? why : path}`),
  );
  return [...new Set(news.map(({ why }) => why))].map((why) => {
    const paths = news.filter((each) => each.why === why).map(({ path }) => displayPath(project, path));
    return `Not type-checked, because ${why}: ${listSome(paths)}`;
  });
}

/** The newest answer that there is time for. `isStale` when it does not cover this batch's edits. */
async function latestAnswer(
  event: HookEvent<AfterTools>,
  context: TypecheckContext,
): Promise<{ answer?: Answer; isStale: boolean }> {
  const service = checker(context);
  const marker = lateMarker(event, context.project);
  const owed = Number(readText(marker) ?? 0);
  let inTime: { value: Answer } | undefined;
  if (editsCode(event)) {
    // Reading the changes also takes note of what others have done to those files.
    await sessionChanges(event.sessionId, context.project);
    inTime = await service.callWithin("check", question(event, context), {
      budgetMs: context.options.budgetMs,
      keepAs: marker,
    });
  }
  const late = owed > 0 ? await service.collect<"check">(marker) : [];
  const stillOwed = inTime ? 0 : owed + Number(editsCode(event)) - late.length;
  if (stillOwed > 0) writeFileSync(marker, String(stillOwed));
  else if (owed > 0) rmSync(marker, { force: true });
  return { answer: inTime?.value ?? late.at(-1), isStale: stillOwed > 0 };
}

export async function afterBatch(
  event: HookEvent<AfterTools>,
  context: TypecheckContext,
): Promise<OutcomeOf<AfterTools> | void> {
  const { project } = context;
  if (entersWorktree(event)) await warmUp(event, context);
  const { answer, isStale } = await latestAnswer(event, context);
  if (!answer) return;
  const standing = answer.findings.filter(({ code }) => !UNUSED_NAME.test(code));
  const errors = untold("typecheck", event, project, worthTelling(standing));
  const lines = describeUnchecked(event, project, answer);
  if (errors.length > 0)
    lines.unshift(`${isStale ? "Before the latest edits, " : ""}${describeErrors(project, errors)}`);
  return { context: lines.join("\n") || undefined };
}
