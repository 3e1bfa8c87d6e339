import * as z from "zod/mini";
import { notYetTold } from "./lib/api/not-yet-told.ts";
import { gitFolder } from "./lib/project/git-head.ts";
import { defineHook } from "./lib/api/hook.ts";
import { tellModel } from "./lib/api/outcomes.ts";
import { describeCommands } from "./lib/environment/commands.ts";

const count = (): z.ZodMiniInt => z.int().check(z.gte(0), z.lte(50));

export default defineHook({
  name: "session-context",
  summary: "Starts the agent with the branch, the changes and the project's commands.",
  options: {
    commits: z._default(count(), 3).check(z.describe("How many recent commits to list.")),
    changedFiles: z._default(count(), 10).check(z.describe("How many changed files to name.")),
  },
  trust: { commits: "harmless", changedFiles: "harmless" },
  on: {
    SessionStart: {
      timeout: 10,
      async run(event, { project, options }) {
        const { cwd } = event;
        const repository = gitFolder(cwd);
        const work = repository
          ? (await import("./lib/environment/repository.ts")).describeRepository(cwd, repository, options)
          : [];
        const parts = [work, await describeCommands(project, cwd)].map((lines) => lines.join("\n"));
        const news = notYetTold("session-context", event, parts);
        return news.length > 0 ? tellModel(news.join("\n")) : undefined;
      },
    },
  },
});
