/** When the agent hears of which finding. */
import { type Change, sessionChanges } from "../../changes/session-changes.ts";
import { type AfterTools, entersWorktree } from "../../changes/track.ts";
import type { HookEvent } from "../../api/events.ts";
import { type Finding, listFindings, untold } from "../findings.ts";
import { gate, type GateEvent } from "../gate.ts";
import type { EventContext } from "../../api/hook.ts";
import type { SetupProblem } from "../../api/setup.ts";
import { firstTimeInSession } from "../../state/once.ts";
import type { OutcomeOf } from "../../api/outcomes.ts";
import { originalPath } from "../../project/overlay.ts";
import { toolsInUse } from "../tools/find.ts";
import { missingTools } from "../tools/setup-problems.ts";
import { plural } from "../../system/text.ts";
import { serviceOf } from "../worker/client.ts";
import { withoutEchoes } from "./echoes.ts";
import { eslint } from "./eslint.ts";
import { LIMIT_MS } from "./linter.ts";
import { LINTERS, lintersFor } from "./linters.ts";

type LintService = typeof import("./service.ts");
type LintContext = EventContext<{ budgetMs: number }>;
type Input = Parameters<LintService["check"]>[0];

// Ruff's are for imports, variables, annotations, loop variables, unpacked names and arguments.
const UNUSED_NAME = /unused(?!-?(?:expression|template))|^(?:F401|F84[12]|B007|RUF059|ARG\d+)$/i;

/** Undefined when no linter wants any of the files, so that such a project gets no worker. */
function inputFor(project: string, all: Change[], afresh: boolean): Input | undefined {
  const changes = all.flatMap(({ path, beforeVersion, undone }) => (undone ? [] : { path, beforeVersion }));
  if (!changes.some(({ path }) => lintersFor(project, originalPath(project, path)).length > 0))
    return undefined;
  return { changes, afresh, searchPath: process.env.PATH };
}

function describe(context: LintContext, all: Finding[]): string | undefined {
  const findings = withoutEchoes(all, context);
  if (findings.length === 0) return undefined;
  return `${plural(findings.length, "new lint finding")}:\n${listFindings(context.project, findings)}`;
}

function news({ sessionId }: HookEvent, failures: string[]): string {
  return failures
    .map((failure) => `Not linting: ${failure}`)
    .filter((notice) => firstTimeInSession(sessionId, notice))
    .join("\n");
}

export async function afterBatch(
  event: HookEvent<AfterTools>,
  context: LintContext,
): Promise<OutcomeOf<AfterTools>> {
  if (entersWorktree(event)) await warm(context);
  const { project, options } = context;
  const input = inputFor(project, (await sessionChanges(event.sessionId, project)).changes, false);
  const patience = { budgetMs: options.budgetMs };
  const answer = input
    ? await serviceOf<LintService>(context, LIMIT_MS).callWithin("check", input, patience)
    : { value: { findings: [], failures: [] } };
  // A late check is remembered in the worker, so the next batch or the gate has it at once.
  if (!answer) return {};
  const due = answer.value.findings.filter(({ code }) => !UNUSED_NAME.test(code));
  return {
    context: describe(context, untold("lint", event, project, due)),
    notice: news(event, answer.value.failures),
  };
}

export function atGate(event: GateEvent, context: LintContext): Promise<OutcomeOf<"Stop"> | undefined> {
  return gate("lint", event, context.project, async (changes) => {
    const input = inputFor(context.project, changes, true);
    if (!input) return undefined;
    const { findings, failures } = await serviceOf<LintService>(context, LIMIT_MS).call("check", input);
    return { problems: describe(context, findings), notice: news(event, failures) };
  });
}

export async function warm(context: LintContext): Promise<void> {
  const usesEslint = toolsInUse([eslint], context.project, context.project).next().value;
  if (usesEslint) await serviceOf<LintService>(context, LIMIT_MS).warm("warmUp", null);
}

export function setupProblems(project: string): SetupProblem[] {
  return missingTools(project, LINTERS, "linter", "oxlint");
}
