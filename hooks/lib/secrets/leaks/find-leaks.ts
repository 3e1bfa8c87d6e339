/** The ways in to the search for leaks. Each loads only what its kind of call needs. */
import type { AfterCall, ToolCall } from "../../api/events.ts";
import type { EventContext } from "../../api/hook.ts";
import { asBuiltIn } from "../../shell/analyse.ts";
import type { Credential } from "../credentials.ts";
import type { Leak, SecretScope, SecretSource } from "./leak.ts";

type Scope = SecretScope & Pick<EventContext, "shared">;

/** The secrets that a tool call would show to the model, send away or give to git. */
export async function findLeaks(event: { call: ToolCall; cwd: string }, context: Scope): Promise<Leak[]> {
  const { call, cwd } = event;
  // An MCP tool that is given a repository's name writes to a code host.
  if (call.input.repo) {
    const from = (await import("../credentials.ts")).findCredentials(JSON.stringify(call.input));
    if (from.length > 0) return [{ to: "network", from }];
  }
  return (await Promise.all((await asBuiltIn(event)).map((each) => leaksOfCall(each, cwd, context)))).flat();
}

async function leaksOfCall(call: ToolCall, cwd: string, context: Scope): Promise<Leak[]> {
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
      return [];
  }
}

/** The secrets in a call's result, longest first. */
export async function findInOutput(event: AfterCall, scope: SecretScope): Promise<string[]> {
  return event.call.response ? (await import("./outputs.ts")).secretsInOutput(event, scope) : [];
}

/** The credentials that a prompt holds, or else the first secret file that it attaches. */
export async function findPromptLeak(
  { prompt, cwd }: { prompt: string; cwd: string },
  scope: SecretScope,
): Promise<Credential[] | SecretSource | undefined> {
  return (await import("./prompts.ts")).leakOfPrompt(prompt, cwd, scope);
}
