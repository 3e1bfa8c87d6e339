import * as z from "zod/mini";
import type { HookEvent } from "./lib/api/events.ts";
import { defineHook } from "./lib/api/hook.ts";
import type { Context } from "./lib/api/context.ts";
import type { OptionsOf } from "./lib/api/options.ts";
import { allow } from "./lib/api/outcomes.ts";

const options = {
  commands: z
    ._default(z.array(z.string()), [])
    .check(
      z.describe(
        "Commands to approve, word for word. `*` stands for any text, and a last ` *` for any arguments.",
      ),
    ),
};

async function run(
  { call, cwd }: HookEvent<"PreToolUse" | "PreSkillShellCommand">,
  { options: { commands }, project }: Context<OptionsOf<typeof options>>,
): Promise<ReturnType<typeof allow> | undefined> {
  if (call.kind !== "shell" || call.shell !== "bash" || call.unsandboxed || commands.length === 0)
    return undefined;
  const { isWhollyListed } = await import("./lib/shell/listed.ts");
  return (await isWhollyListed(call, cwd, project, commands))
    ? allow("Every part of this command is on the list.")
    : undefined;
}

export default defineHook({
  name: "auto-approve",
  summary: "Skips the permission prompt for commands that the user listed.",
  options,
  // An answer to PermissionRequest would also wave through what a guard has asked about.
  on: {
    PreToolUse: { matcher: "Bash|Monitor", timeout: 10, run },
    PreSkillShellCommand: { timeout: 10, run },
  },
});
