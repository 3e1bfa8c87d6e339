import type { HookEvent } from "./lib/api/events.ts";
import { defineHook, type EventContext } from "./lib/api/hook.ts";
import type { OutcomeOf } from "./lib/api/outcomes.ts";
import { provenance } from "hookpack/changes";
import { undoCopies } from "./lib/losses/undo/waiting-hook.ts";
import { type Options, options } from "./lib/losses/options.ts";

const LOSSLESS = ["read", "create", "append", "edit"];

async function beforeCall(
  event: HookEvent<"PreToolUse" | "PreSkillShellCommand">,
  context: EventContext<Options>,
): Promise<OutcomeOf<"PreSkillShellCommand"> | undefined> {
  const { call, cwd } = event;
  if (call.kind !== "shell") return undefined;
  const analysis = await (await import("./lib/shell/analyse.ts")).analyse(call, cwd);
  const kinds = analysis.effects.map(({ kind }) => kind);
  if (kinds.every((kind) => LOSSLESS.includes(kind)) && context.options.deny.length === 0) return undefined;
  return (await import("./lib/losses/guard.ts")).guard(event, call.command, analysis, context);
}

export default defineHook({
  name: "shell-guard",
  summary: "Stops a shell command that would lose something for good, and can undo.",
  stage: "guard",
  options,
  trust: { deny: "tightens", precious: "tightens", strict: "tightens" },
  on: {
    PreToolUse: { tools: ["shell"], timeout: 30, run: beforeCall },
    PreSkillShellCommand: { timeout: 30, run: beforeCall },
  },
  uses: [provenance, undoCopies],
  commands: {
    explain: {
      summary: "Show what a shell command would do, and the guard's verdict. Nothing is run.",
      operands: "<command>",
      example: '"rm -rf build notes"',
      flags: {
        powershell: { summary: "Read the command as PowerShell." },
        json: { summary: "Print JSON." },
      },
      run: async (context) => (await import("./lib/losses/explain.ts")).explain(context),
    },
    undo: {
      summary: "List the files that were saved before risky commands, or restore some by their id.",
      operands: "[id]",
      slash: "hookpack-undo",
      example: "3f9a1c",
      flags: { json: { summary: "Print JSON." } },
      run: async (context) => (await import("./lib/losses/undo/command.ts")).undo(context),
    },
  },
});
