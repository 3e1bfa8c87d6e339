/** The ways in to the search for leaks. Each loads only what its kind of call needs. */
import type { AfterCall, ToolCall } from "../../api/events.ts";
import type { EventContext } from "../../api/hook.ts";
import { asBuiltIn } from "../../shell/analyse.ts";
import type { Credential } from "../credentials.ts";
import type { Leak, SecretScope, SecretSource } from "./secrets.ts";

type Scope = SecretScope & Pick<EventContext, "shared">;

/** The secrets that a tool call would show to the model, send away or give to git. */
export async function findLeaks(event: { call: ToolCall; cwd: string }, context: Scope): Promise<Leak[]> {
  const { call, cwd } = event;
  // An MCP tool that is given a repository's name writes to a code host, and the others write to people.
  if (call.input.repo || /^mcp__.*__.*(?:message|comment|issue|mail|reply|ticket)/i.test(call.tool)) {
    const sent = (await import("./writes.ts")).leaksOfMessage(JSON.stringify(call.input), true);
    if (sent.length > 0) return sent;
  }
  const leaks = (await asBuiltIn(event)).map(async (each) =>
    each.kind === "shell"
      ? (await import("./shell/commands.ts")).leaksOfCommand(each, cwd, context)
      : (await import("./tools.ts")).leaksOfTool(each, context),
  );
  return (await Promise.all(leaks)).flat();
}

/** The secrets in a call's result, read without its colour codes, longest first. */
export async function findInOutput(event: AfterCall, scope: SecretScope): Promise<string[]> {
  return event.call.response ? (await import("./outputs.ts")).secretsInOutput(event, scope) : [];
}

/** The credentials that a prompt holds, or else the first secret file that it attaches. */
export async function findPromptLeak(
  { prompt, cwd }: { prompt: string; cwd: string },
  scope: SecretScope,
): Promise<Credential[] | SecretSource | undefined> {
  return (await import("./tools.ts")).leakOfPrompt(prompt, cwd, scope);
}
