/** `hookpack/checks/types`: runs the project's TypeScript, and keeps only the errors that the session has brought. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Context } from "../../api/context.ts";
import type { HookEvent } from "../../api/events.ts";
import type { SetupProblem } from "../../api/setup.ts";
import { addDevCommand } from "../../project/package-manager.ts";
import type { CheckRun, Report } from "../check.ts";
import { type Checking, checkInWorker } from "../worker/checking.ts";
import { serviceOf } from "../worker/client.ts";
import { findTypeScript } from "./compiler.ts";
import type { TypeCheckInput, TypeCheckResult } from "./service.ts";

export type { TypeCheckResult };

const LIMIT_MS = 280_000;

/** The part that runs in the worker, for `workerCommands`. */
export const loadService = (): Promise<typeof import("./service.ts")> => import("./service.ts");

/** Checks every program that the run's changes reach. */
export function checkTypes(
  run: CheckRun,
  context: Context,
  checking: Checking<TypeCheckResult>,
): Promise<Report> {
  const only = run.atGate ? run.changes.map(({ path }) => path) : undefined;
  const input: TypeCheckInput = { sessionId: run.event.sessionId, only };
  return checkInWorker(
    run,
    { project: context.project, service: serviceOf(context, LIMIT_MS), input },
    checking,
  );
}

/** Loads the programs of the package in `folder`, in the worker. */
export async function warmUp({ sessionId }: HookEvent, context: Context, folder: string): Promise<void> {
  if (["package.json", "tsconfig.json"].some((name) => existsSync(join(folder, name))))
    await serviceOf<typeof import("./service.ts")>(context, LIMIT_MS).warm("warm", { sessionId, folder });
}

/** Whether the project lacks TypeScript or a tsconfig.json. */
export async function setupProblems(project: string): Promise<SetupProblem[]> {
  const configs = (await import("./configs.ts")).findConfigs(project);
  const found: SetupProblem[] = [];
  if (![project, ...configs.map(dirname)].some(findTypeScript))
    found.push({
      problem: "This project has no TypeScript installed.",
      fix: addDevCommand(project, "typescript"),
    });
  if (configs.length === 0)
    found.push({ problem: "This project has no tsconfig.json, so no file is type-checked." });
  return found;
}
