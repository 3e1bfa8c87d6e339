/** `hookpack/checks/lint`: runs the project's linters, and keeps only the findings that the session has brought. */
import type { Context, EventContext } from "../../api/hook.ts";
import type { CheckRun, Report } from "../check.ts";
import { type Checking, checkInWorker } from "../worker/checking.ts";
import { serviceOf } from "../worker/client.ts";
import { applyFixes, fixable } from "./fix-files.ts";
import { LIMIT_MS } from "./linter.ts";
import { linterFinder, lintersSetBy, warmLinters } from "./linters.ts";
import type { LintInput, LintResult } from "./service.ts";

export { UNRESOLVED_IMPORT, UNUSED_NAME } from "./linter.ts";
export type { LintResult };

/** The part that runs in the worker, for `workerCommands`. */
export const loadService = (): Promise<typeof import("./service.ts")> => import("./service.ts");

/** How long the batch has waited for fixes, which counts against its budget. */
const waited = (): { ms: number } => ({ ms: 0 });

/** Undefined where no linter wants any of the files, so that such a project gets no worker. */
function inputFor(all: LintInput["changes"], project: string, afresh: boolean): LintInput | undefined {
  const changes = all.map(({ path, beforeVersion }) => ({ path, beforeVersion }));
  const lintersFor = linterFinder(project);
  const isWanted = changes.some(
    ({ path }) => [...lintersFor(path), ...lintersSetBy(project, path)].length > 0,
  );
  return isWanted ? { changes, afresh } : undefined;
}

/** Applies the linters' safe fixes to the agent's lines. What a batch has no time for is fixed later. */
export async function fixChanges(run: CheckRun, context: EventContext, budgetMs: number): Promise<void> {
  const { event, atGate } = run;
  const input = inputFor(fixable(run, context.project), context.project, false);
  if (!input) return;
  const start = Date.now();
  const service = serviceOf<typeof import("./service.ts")>(context, LIMIT_MS);
  const answer = await service.callWithin("fixes", input, atGate ? {} : { budgetMs });
  context.shared(waited).ms = Date.now() - start;
  await applyFixes(answer?.value ?? [], event, context);
}

/** Lints the run's changes. */
export async function lintChanges(
  run: CheckRun,
  context: EventContext,
  checking: Checking<LintResult>,
): Promise<Report> {
  const { project } = context;
  const input = inputFor(run.changes, project, run.atGate);
  if (!input) return {};
  const budgetMs = Math.max(checking.budgetMs / 10, checking.budgetMs - context.shared(waited).ms);
  return checkInWorker(
    run,
    { project, service: serviceOf(context, LIMIT_MS), input },
    { ...checking, budgetMs },
  );
}

/** Loads the linters of the package in `folder`, in the worker. */
export async function warmUp(context: Context, folder: string): Promise<void> {
  if (warmLinters(context.project, folder).length > 0)
    await serviceOf<typeof import("./service.ts")>(context, LIMIT_MS).warm("warmUp", folder);
}
