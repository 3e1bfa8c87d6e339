import { join } from "node:path";
import * as z from "zod/mini";
import { gitFolder } from "../lib/git-head.ts";
import { defineHook } from "../lib/hook.ts";
import { tellModel } from "../lib/outcomes.ts";
import { readState, sessionState, writeState } from "../lib/state.ts";
import { describeCommands } from "./commands.ts";

const count = (): z.ZodMiniInt => z.int().check(z.gte(0), z.lte(50));

export default defineHook({
  name: "session-context",
  summary: "Starts the agent with the branch, the changes and the project's commands.",
  order: 55,
  onError: "warn",
  options: () =>
    z.strictObject({
      commits: z._default(count(), 3).check(z.describe("How many recent commits to list.")),
      changedFiles: z._default(count(), 10).check(z.describe("How many changed files to name.")),
    }),
  on: {
    SessionStart: {
      timeout: 10,
      async run({ cwd, sessionId, source }, { project, options }) {
        const repository = gitFolder(cwd);
        const work = repository
          ? (await import("./repository.ts")).describeRepository(cwd, repository, options)
          : [];
        const lines = [...work, ...(await describeCommands(project, cwd))];
        const summary = lines.join("\n");
        if (!summary) return;
        const lastSummary = join(sessionState(sessionId), "session-context.json");
        // A resumed conversation still holds the last summary. A compacted one does not.
        if (source === "resume" && readState(lastSummary) === summary) return;
        writeState(lastSummary, summary);
        return tellModel(summary);
      },
    },
  },
});
