/** `hookpack/checks/lint`: runs the project's linters, and keeps only the findings that the session has brought. */
import { readdirSync } from "node:fs";
import type { Context } from "../../api/context.ts";
import type { SetupProblem } from "../../api/setup.ts";
import { originalPath } from "../../project/overlay.ts";
import type { CheckRun, Report } from "../check.ts";
import { toolsInUse } from "../tools/find.ts";
import { missingTools } from "../tools/setup-problems.ts";
import { type Checking, checkInWorker } from "../worker/checking.ts";
import { serviceOf } from "../worker/client.ts";
import { eslint } from "./eslint.ts";
import { LIMIT_MS } from "./linter.ts";
import { LINTERS, lintersFor } from "./linters.ts";
import type { LintInput, LintResult } from "./service.ts";

export type { LintResult };

/** The part that runs in the worker, for `workerCommands`. */
export const loadService = (): Promise<typeof import("./service.ts")> => import("./service.ts");

/** Lints the run's changes. A project with no linter for them gets no worker. */
export async function lintChanges(
  run: CheckRun,
  context: Context,
  checking: Checking<LintResult>,
): Promise<Report> {
  const { project } = context;
  const changes = run.changes.map(({ path, beforeVersion }) => ({ path, beforeVersion }));
  if (!changes.some(({ path }) => lintersFor(project, originalPath(project, path)).length > 0)) return {};
  const input: LintInput = { changes, afresh: run.atGate, searchPath: process.env.PATH };
  return checkInWorker(run, { project, service: serviceOf(context, LIMIT_MS), input }, checking);
}

/** Loads ESLint in the worker, if the project uses it. The other linters start quickly. */
export async function warmUp(context: Context): Promise<void> {
  const usesEslint = toolsInUse([eslint], context.project, context.project).next().value;
  if (usesEslint) await serviceOf<typeof import("./service.ts")>(context, LIMIT_MS).warm("warmUp", null);
}

/** The linters that the project names but has not installed, or that it names none. */
export function setupProblems(project: string): SetupProblem[] {
  const isUnused = toolsInUse(LINTERS, project, project).next().done;
  if (isUnused && readdirSync(project).some((name) => name.startsWith(".eslintrc")))
    return [{ problem: "ESLint is run only with a flat config, and this project has an .eslintrc." }];
  return missingTools(project, LINTERS, "linter", "oxlint");
}
