import { existsSync } from "node:fs";
import * as z from "zod/mini";
import { afterEdits, trackChanges, tracking } from "./lib/changes/track.ts";
import type { GateEvent } from "./lib/checks/gate.ts";
import { defineHook, type EventContext } from "./lib/api/hook.ts";
import type { OptionsOf } from "./lib/api/options.ts";
import type { OutcomeOf } from "./lib/api/outcomes.ts";
import { workerCommands } from "./lib/checks/worker/service.ts";
import { editsCode, lateMarker } from "./lib/checks/types/relevance.ts";

const options = {
  budgetMs: z
    ._default(z.int().check(z.gte(0)), 4000)
    .check(z.describe("How long a batch of edits waits. A slower check reports with the next batch.")),
  gate: z
    ._default(z.boolean(), true)
    .check(z.describe("Whether new type errors keep the agent working at the end of a turn.")),
};

export type TypecheckContext = EventContext<OptionsOf<typeof options>>;

const TIMEOUT_SECONDS = 600;

const turnEnd = {
  timeout: TIMEOUT_SECONDS,
  run: async (event: GateEvent, context: TypecheckContext): Promise<OutcomeOf<"Stop"> | void> =>
    context.options.gate
      ? (await import("./lib/checks/types/turn-end.ts")).atTurnEnd(event, context)
      : undefined,
};

export default defineHook({
  name: "typecheck",
  summary: "Tells the agent of the type errors that it introduced.",
  stage: "check",
  options,
  trust: { budgetMs: "harmless", gate: "tightens" },
  runsProjectTools: true,
  on: {
    ...tracking,
    SessionStart: {
      ...tracking.SessionStart,
      async run(event, context) {
        await trackChanges(event, context);
        await (await import("./lib/checks/types/report.ts")).warmUp(event, context);
      },
    },
    ...afterEdits<TypecheckContext["options"]>(
      TIMEOUT_SECONDS,
      async (event, context) => (await import("./lib/checks/types/report.ts")).afterBatch(event, context),
      (event, { project }) => editsCode(event) || existsSync(lateMarker(event, project)),
    ),
    Stop: turnEnd,
    SubagentStop: turnEnd,
  },
  commands: workerCommands(() => import("./lib/checks/types/service.ts")),
  setup: {
    problems: async ({ project }) =>
      (await import("./lib/checks/types/setup-problems.ts")).setupProblems(project),
  },
});
