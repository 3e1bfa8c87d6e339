/** The ways in to the search for leaks. Each loads only what its kind of call needs. */
import type { HookEvent, ToolCall } from "../../api/events.ts";
import type { EventContext } from "../../api/hook.ts";
import type { Credential } from "../credentials.ts";
import type { Leak, SecretScope, SecretSource } from "./leak.ts";

const READS_FILES = /^mcp__.+__(?:\w+[_-])?(?:read|view|cat|get_file_(?:text|content))/;

/** The secrets that a tool call would show to the model, send away or give to git. */
export async function findLeaks(
  { call, cwd }: { call: ToolCall; cwd: string },
  context: SecretScope & Pick<EventContext, "shared">,
): Promise<Leak[]> {
  switch (call.kind) {
    case "shell":
      return (await import("./shell/commands.ts")).leaksOfCommand(call, cwd, context);
    case "read":
      return (await import("./secrets.ts")).leaksOfRead(call.path, context);
    case "grep":
      return call.showsLines ? (await import("./grep-tool.ts")).leaksOfGrep(call, context) : [];
    case "write":
    case "edit":
    case "notebook":
      return (await import("./edits.ts")).leaksOfEdit(call, context);
    default:
      return READS_FILES.test(call.tool)
        ? (await import("./secrets.ts")).leaksOfReadingTool(call.input, cwd, context)
        : [];
  }
}

/** The secrets in a call's result, longest first. */
export async function findInOutput(
  event: HookEvent<"PostToolUse" | "PostToolUseFailure">,
  scope: SecretScope,
): Promise<string[]> {
  return event.call.response ? (await import("./outputs.ts")).secretsInOutput(event, scope) : [];
}

/** The credentials that a prompt holds, or else the first secret file that it attaches. */
export async function findPromptLeak(
  { prompt, cwd }: { prompt: string; cwd: string },
  scope: SecretScope,
): Promise<Credential[] | SecretSource | undefined> {
  return (await import("./prompts.ts")).leakOfPrompt(prompt, cwd, scope);
}
