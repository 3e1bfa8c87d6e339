import * as z from "zod/mini";
import { git } from "./lib/git.ts";
import { defineHook } from "./lib/hook.ts";
import { tellModel } from "./lib/outcomes.ts";

export default defineHook({
  name: "session-context",
  summary: "Starts the agent with the branch, the changes and the project's commands.",
  order: 55,
  onError: "warn",
  options: z.strictObject({
    commits: z._default(z.int().check(z.gte(0)), 3).check(z.describe("How many recent commits to list.")),
  }),
  on: {
    SessionStart: {
      timeout: 10,
      run(_event, { project, options }) {
        const commits = git(project, ["log", "--oneline", `-${options.commits}`]);
        return commits ? tellModel(`Last commits:\n${commits.trim()}`) : undefined;
      },
    },
  },
});
