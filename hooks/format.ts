import * as z from "zod/mini";
import { afterTools, entersWorktree, hasEdits, trackChanges, tracking } from "./lib/changes/track.ts";
import type { HookEvent } from "./lib/api/events.ts";
import { defineHook } from "./lib/api/hook.ts";
import type { OutcomeOf } from "./lib/api/outcomes.ts";
import { workerCommands } from "./lib/checks/worker/service.ts";
import { abandonCalls, beforeCall, finishCalls } from "./lib/checks/format/calls.ts";
import type { FormatContext } from "./lib/checks/format/format-file.ts";

const TIMEOUT = 120;

async function warmUp(event: HookEvent, context: FormatContext): Promise<void> {
  await (await import("./lib/checks/format/prettier.ts")).warmPrettier(context);
  await trackChanges(event, context);
}

const atTurnEnd = {
  timeout: TIMEOUT,
  run: async (
    event: HookEvent<"Stop" | "SubagentStop">,
    context: FormatContext,
  ): Promise<OutcomeOf<"Stop">> =>
    (await import("./lib/checks/format/passes.ts")).formatTheRest(event, context),
};

export default defineHook({
  name: "format",
  summary: "Formats what the agent wrote, with the project's own formatter.",
  stage: "format",
  options: {
    commands: z
      ._default(z.record(z.string().check(z.minLength(1)), z.string()), {})
      .check(
        z.describe(
          "Shell commands by glob, used instead of the project's formatter. `{file}` is the file to rewrite; an empty command leaves it alone.",
        ),
      ),
    wholeFiles: z
      ._default(z.boolean(), false)
      .check(
        z.describe("Format the whole of each file that the agent wrote, not only the lines that it touched."),
      ),
  },
  runsProjectTools: true,
  on: {
    SessionStart: { timeout: 30, run: warmUp },
    UserPromptSubmit: {
      ...tracking.UserPromptSubmit,
      run(event, context) {
        abandonCalls(event);
        return trackChanges(event, context);
      },
    },
    PreToolUse: { ...tracking.PreToolUse, timeout: TIMEOUT, run: beforeCall },
    // Unlike a checker, a formatter need not wait for the tracking, and can do its work where that fails.
    ...afterTools<FormatContext["options"]>(TIMEOUT, (event, context) => {
      if (hasEdits(event))
        return import("./lib/checks/format/passes.ts").then(({ formatEdits }) => formatEdits(event, context));
      finishCalls(event);
      return entersWorktree(event) ? warmUp(event, context) : trackChanges(event, context);
    }),
    Stop: atTurnEnd,
    SubagentStop: atTurnEnd,
  },
  commands: workerCommands(() => import("./lib/checks/format/prettier-service.ts")),
  setup: {
    problems: async (context) =>
      (await import("./lib/checks/format/setup-problems.ts")).setupProblems(context),
  },
});
