import * as z from "zod/mini";
import { afterTools, trackChanges, tracking } from "./lib/changes/track.ts";
import type { GateEvent } from "./lib/checks/gate.ts";
import { defineHook } from "./lib/api/hook.ts";
import type { OutcomeOf } from "./lib/api/outcomes.ts";
import type { TestContext } from "./lib/checks/tests/run-tests.ts";

const MAX_SECONDS = 1800;

const atGate = {
  timeout: MAX_SECONDS + 30,
  run: async (event: GateEvent, context: TestContext): Promise<OutcomeOf<"Stop"> | undefined> =>
    (await import("./lib/checks/tests/run-tests.ts")).holdForTests(event, context),
};

export default defineHook({
  name: "test-gate",
  summary: "Keeps the agent working until the tests pass.",
  stage: "check",
  options: {
    command: z
      .optional(z.string().check(z.minLength(1)))
      .check(z.describe("A shell command to run at the project's root, instead of the tests that it finds.")),
    timeoutSeconds: z
      ._default(z.number().check(z.gt(0), z.lte(MAX_SECONDS)), 300)
      .check(z.describe("How long the tests may run before they are ended.")),
  },
  trust: { timeoutSeconds: "harmless" },
  runsProjectTools: true,
  on: {
    ...tracking,
    ...afterTools(30, trackChanges),
    Stop: atGate,
    TaskCompleted: atGate,
  },
  setup: {
    problems: async (context) => (await import("./lib/checks/tests/run-tests.ts")).setupProblems(context),
  },
});
