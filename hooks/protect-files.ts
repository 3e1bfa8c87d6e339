import * as z from "zod/mini";
import { changesFile, type HookEvent } from "./lib/api/events.ts";
import { defineHook } from "./lib/api/hook.ts";
import type { Context } from "./lib/api/context.ts";
import type { OptionsOf } from "./lib/api/options.ts";
import type { Objection } from "./lib/api/outcomes.ts";

const patterns = (description: string): z.ZodMiniDefault<z.ZodMiniArray<z.ZodMiniString>> =>
  z._default(z.array(z.string()), []).check(z.describe(description));

const options = {
  files: patterns("More paths that the agent may not change, move or delete, as in .gitignore."),
  allow: patterns("Lockfiles, generated files or paths in `files` that it may change after all."),
};

export type ProtectContext = Context<OptionsOf<typeof options>>;

async function run(
  { call, cwd }: HookEvent<"PreToolUse" | "PreSkillShellCommand">,
  context: ProtectContext,
): Promise<Objection | undefined> {
  if (changesFile(call)) return (await import("./lib/protection/changes.ts")).judgeEdit(call.path, context);
  return call.kind === "shell"
    ? (await import("./lib/protection/commands.ts")).judgeCommand(call, cwd, context)
    : undefined;
}

export default defineHook({
  name: "protect-files",
  summary: "Keeps the agent off lockfiles, generated files and the hooks' own configuration.",
  stage: "guard",
  options,
  trust: { files: "tightens" },
  on: {
    PreToolUse: { matcher: "Bash|Monitor|PowerShell|Write|Edit|NotebookEdit", timeout: 10, run },
    PreSkillShellCommand: { timeout: 10, run },
  },
});
