import type { HookEvent } from "./lib/api/events.ts";
import { defineHook, type EventContext } from "./lib/api/hook.ts";
import type { OutcomeOf } from "./lib/api/outcomes.ts";
import { type Options, options } from "./lib/losses/options.ts";

const SHELLS = "Bash|Monitor|PowerShell";
const WRITERS = "Write|Edit|NotebookEdit";
const LOSSLESS = ["read", "create", "append", "edit"];

async function beforeCall(
  event: HookEvent<"PreToolUse" | "PreSkillShellCommand">,
  context: EventContext<Options>,
): Promise<OutcomeOf<"PreSkillShellCommand"> | undefined> {
  const { call, cwd } = event;
  if (call.kind === "write" || call.kind === "edit")
    (await import("./lib/changes/provenance.ts")).foreseeEdit(event.sessionId, call);
  if (call.kind === "notebook")
    (await import("./lib/changes/provenance.ts")).expectWrites(event, [{ path: call.path }]);
  if (call.kind !== "shell") return undefined;
  const analysis = await (await import("./lib/shell/analyse.ts")).analyse(call, cwd);
  const kinds = analysis.effects.map(({ kind }) => kind);
  if (kinds.some((kind) => kind !== "read"))
    (await import("./lib/changes/provenance.ts")).expectShellWrites(event, analysis);
  if (kinds.every((kind) => LOSSLESS.includes(kind)) && context.options.deny.length === 0) return undefined;
  return (await import("./lib/losses/guard.ts")).guard(event, call.command, analysis, context);
}

async function afterCalls(event: HookEvent<"PostToolUse" | "PostToolUseFailure">): Promise<void> {
  (await import("./lib/changes/provenance.ts")).recordWrites(event);
  (await import("./lib/losses/undo/waiting.ts")).confirmCopies(event);
}

export default defineHook({
  name: "shell-guard",
  summary: "Stops a shell command that would lose something for good, and can undo.",
  stage: "guard",
  options,
  trust: { deny: "tightens", precious: "tightens", strict: "tightens" },
  on: {
    PreToolUse: { matcher: `${SHELLS}|${WRITERS}`, timeout: 30, run: beforeCall },
    PreSkillShellCommand: { timeout: 30, run: beforeCall },
    PostToolUse: { matcher: `${SHELLS}|NotebookEdit`, timeout: 5, run: afterCalls },
    PostToolUseFailure: { matcher: SHELLS, timeout: 5, run: afterCalls },
  },
  async observe(event, _, earlier) {
    const rewrites = earlier.flatMap(({ outcome }) => outcome?.rewrites ?? []);
    if (rewrites.length > 0)
      (await import("./lib/changes/provenance.ts")).recordRewrites(event.sessionId, rewrites);
    const isDenied =
      event.name === "PreToolUse" && earlier.some(({ outcome }) => outcome?.decision === "deny");
    if (isDenied || event.name === "UserPromptSubmit" || event.name === "Stop")
      (await import("./lib/losses/undo/waiting.ts")).dropRefusedCopies(
        event,
        isDenied ? event.call.id : undefined,
      );
  },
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
      example: "3f9a1c",
      flags: { json: { summary: "Print JSON." } },
      run: async (context) => (await import("./lib/losses/undo/command.ts")).undo(context),
    },
  },
});
