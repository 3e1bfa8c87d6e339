import * as z from "zod/mini";
import type { HookEvent } from "./lib/api/events.ts";
import { defineHook } from "./lib/api/hook.ts";
import type { Context } from "./lib/api/context.ts";
import type { OptionsOf } from "./lib/api/options.ts";
import type { Objection } from "./lib/api/outcomes.ts";

const options = {
  files: z
    ._default(z.array(z.string()), [])
    .check(z.describe("More files that hold secrets, as in .gitignore.")),
  allow: z
    ._default(z.array(z.string()), [])
    .check(z.describe("Files that may be read and committed whatever they hold, such as test keys.")),
  prompts: z
    ._default(z.boolean(), true)
    .check(z.describe("Hold back a prompt that holds a credential or attaches a secret file.")),
};

export type SecretContext = Context<OptionsOf<typeof options>>;

async function run(
  { call, cwd }: HookEvent<"PreToolUse" | "PreSkillShellCommand">,
  context: SecretContext,
): Promise<Objection | undefined> {
  switch (call.kind) {
    case "shell":
      return (await import("./lib/secrets/leaks/shell/commands.ts")).judgeCommand(call, cwd, context);
    case "read":
      return (await import("./lib/secrets/leaks/reads.ts")).judgeRead(call.path, context);
    case "grep":
      return call.showsLines
        ? (await import("./lib/secrets/leaks/grep-tool.ts")).judgeGrep(call, context)
        : undefined;
    case "write":
    case "edit":
    case "notebook":
      return (await import("./lib/secrets/leaks/edits.ts")).judgeEdit(call, context);
    default:
      return undefined;
  }
}

export default defineHook({
  name: "secret-guard",
  summary: "Keeps secrets out of the conversation and out of commits.",
  stage: "guard",
  options,
  trust: { files: "tightens", prompts: "tightens" },
  on: {
    PreToolUse: { matcher: "Bash|Monitor|PowerShell|Read|Grep|Write|Edit|NotebookEdit", timeout: 10, run },
    PreSkillShellCommand: { timeout: 10, run },
    UserPromptSubmit: {
      timeout: 5,
      async run({ prompt, fromPerson, cwd }, context) {
        // Nobody is there to send a scheduled prompt again.
        if (!fromPerson || !context.options.prompts) return undefined;
        return (await import("./lib/secrets/leaks/prompts.ts")).judgePrompt(prompt, cwd, context);
      },
    },
  },
});
