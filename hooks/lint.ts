import * as z from "zod/mini";
import { afterEdits, trackChanges, tracking } from "./lib/changes/track.ts";
import type { GateEvent } from "./lib/checks/gate.ts";
import { defineHook, type EventContext } from "./lib/api/hook.ts";
import type { OptionsOf } from "./lib/api/options.ts";
import type { OutcomeOf } from "./lib/api/outcomes.ts";
import { workerCommands } from "./lib/checks/worker/service.ts";

const TIMEOUT = 300;

const options = {
  budgetMs: z
    ._default(z.int().check(z.gte(0), z.lte(120_000)), 4000)
    .check(z.describe("How long a batch of edits waits for the linter. A slower answer comes later.")),
};
type Options = OptionsOf<typeof options>;

const atTurnEnd = {
  timeout: TIMEOUT,
  run: async (event: GateEvent, context: EventContext<Options>): Promise<OutcomeOf<"Stop"> | undefined> =>
    (await import("./lib/checks/lint/report.ts")).atGate(event, context),
};

export default defineHook({
  name: "lint",
  summary: "Tells the agent of the lint findings that it introduced.",
  stage: "check",
  options,
  trust: { budgetMs: "harmless" },
  runsProjectTools: true,
  on: {
    ...tracking,
    SessionStart: {
      timeout: 30,
      async run(event, context) {
        await (await import("./lib/checks/lint/report.ts")).warm(context);
        await trackChanges(event, context);
      },
    },
    ...afterEdits<Options>(TIMEOUT, async (event, context) =>
      (await import("./lib/checks/lint/report.ts")).afterBatch(event, context),
    ),
    Stop: atTurnEnd,
    SubagentStop: atTurnEnd,
  },
  commands: workerCommands(() => import("./lib/checks/lint/service.ts")),
  setup: {
    problems: async ({ project }) => (await import("./lib/checks/lint/report.ts")).setupProblems(project),
  },
});
