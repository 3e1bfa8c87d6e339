/** `hookpack/checks/types`: runs the project's type checkers, and keeps only the errors that the session has brought. */
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Context, EventContext } from "../../api/hook.ts";
import type { HookEvent } from "../../api/events.ts";
import { recordSoFar } from "../../changes/record.ts";
import { recordedChanges } from "../../changes/session-changes.ts";
import { track } from "../../changes/track.ts";
import { projectFiles } from "../../project/project-files.ts";
import { readText } from "../../system/files.ts";
import { type CheckRun, MAX_BUDGET_MS, type Report } from "../check.ts";
import { type Checking, checkInWorker } from "../worker/checking.ts";
import { serviceOf } from "../worker/client.ts";
import { checkerUses, PYTHON_INPUT } from "./checker-uses.ts";
import { isRequest, MANIFEST } from "./installs.ts";
import type { TypeCheckInput, TypeCheckResult } from "./service.ts";

export type { TypeCheckResult };

const LIMIT_MS = 280_000;
const GATE_MS = 270_000;

/** The part that runs in the worker, for `workerCommands`. */
export const loadService = (): Promise<typeof import("./service.ts")> => import("./service.ts");

/** Checks every program that the run's changes reach. */
export async function checkTypes(
  run: CheckRun,
  context: Context,
  checking: Checking<TypeCheckResult>,
): Promise<Report> {
  const paths = run.changes.map(({ path }) => path);
  // TypeScript reads neither, so with no other checker they get no worker.
  if (
    paths.length > 0 &&
    paths.every((path) => PYTHON_INPUT.test(path) || path.endsWith(".html")) &&
    checkerUses(context.project).length === 0
  )
    return {};
  // Every check has this option.
  const { gate } = context.options as { gate: boolean };
  const input: TypeCheckInput = {
    sessionId: run.event.sessionId,
    only: run.atGate ? paths : undefined,
    quickMs: gate ? checking.budgetMs / 2 : undefined,
  };
  return checkInWorker(
    run,
    { project: context.project, service: serviceOf(context, LIMIT_MS), input },
    { ...checking, gateMs: GATE_MS },
  );
}

/**
 * Has the old errors noted, if the install can replace a package: it names one that the project has, or it names
 * none and the manifests or schemas may have changed. `names` is undefined where that cannot be told.
 */
export async function beforeInstall(
  names: string[] | undefined,
  event: HookEvent,
  context: EventContext,
): Promise<void> {
  const { project } = context;
  const { sessionId } = event;
  await context.shared(track);
  await context.shared(recordSoFar);
  const changes = recordedChanges(sessionId, project);
  // The project's tools are its code, and the person has not yet let the agent change anything.
  if (context.installedByPerson && changes.length === 0) return;
  const isListed = (path: string): boolean =>
    MANIFEST.test(path) &&
    !/lock/.test(basename(path)) &&
    !!readText(path)
      ?.split(/[^\w@/.-]+/)
      .some((word) => names!.includes(word));
  const isAsked = !names || changes.some(({ path }) => isRequest(path));
  if (!isAsked && (names.length === 0 || !projectFiles(project).some(isListed))) return;
  const input = { sessionId, quickMs: MAX_BUDGET_MS };
  await serviceOf<typeof import("./service.ts")>(context, LIMIT_MS).callWithin("beforeInstall", input, {
    budgetMs: MAX_BUDGET_MS,
  });
}

/** Loads the programs of the package in `folder`, in the worker. */
export async function warmUp({ sessionId }: HookEvent, context: Context, folder: string): Promise<void> {
  if (["package.json", "tsconfig.json"].some((name) => existsSync(join(folder, name))))
    await serviceOf<typeof import("./service.ts")>(context, LIMIT_MS).warm("warm", { sessionId, folder });
}
