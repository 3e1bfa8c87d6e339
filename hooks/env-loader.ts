import * as z from "zod/mini";
import { notYetTold } from "./lib/api/not-yet-told.ts";
import type { HookEvent } from "./lib/api/events.ts";
import { defineHook } from "./lib/api/hook.ts";
import type { Context } from "./lib/api/context.ts";
import type { OptionsOf } from "./lib/api/options.ts";
import type { LoadedEnvironment } from "./lib/environment/load.ts";
import { describeEnvironment } from "./lib/environment/report.ts";

const names = (): z.ZodMiniArray<z.ZodMiniString> => z.array(z.string().check(z.minLength(1)));

const options = {
  files: z
    ._default(names(), [".env", ".env.local"])
    .check(
      z.describe("The env files to load from each folder down to the working directory. Later ones win."),
    ),
  include: z
    ._default(names(), [])
    .check(z.describe("Variables to export although they would be withheld. `*` stands for any text.")),
  direnv: z
    ._default(z.boolean(), false)
    .check(z.describe("Also load an .envrc that you have allowed with `direnv allow`.")),
};

export type Options = OptionsOf<typeof options>;

async function load(event: HookEvent, context: Context<Options>): Promise<LoadedEnvironment> {
  return (await import("./lib/environment/load.ts")).loadEnvironment(event, context);
}

const follow = {
  timeout: 10,
  async run(event: HookEvent<"CwdChanged" | "FileChanged">, context: Context<Options>) {
    if (!event.envFile) return;
    const { watch, notice } = await load(event, context);
    return { watch, notice };
  },
};

export default defineHook({
  name: "env-loader",
  summary: "Puts project facts and .env values into the agent's shell, without the secrets.",
  options,
  on: {
    SessionStart: {
      timeout: 10,
      async run(event, context) {
        if (!event.envFile) return;
        const loaded = await load(event, context);
        const [news] = notYetTold("env-loader", event, [describeEnvironment(loaded)]);
        return { watch: loaded.watch, notice: loaded.notice, context: news };
      },
    },
    CwdChanged: follow,
    FileChanged: follow,
    // These change the working directory without a CwdChanged.
    PostToolUse: {
      matcher: "EnterWorktree|ExitWorktree",
      timeout: 10,
      run: async (event, context) => ({ notice: (await load(event, context)).notice }),
    },
  },
});
