/** The way in to the analysis. The interpreters are loaded only when there is a command for them. */
import type { HookEvent, ToolCall } from "../api/events.ts";
import type { EventContext } from "../api/hook.ts";
import type { Analysis, ShellCall } from "./analysis.ts";

/**
 * What any command line would do in `cwd`. Nothing is run. Throws on broken syntax, and past a limit.
 * `thorough` works out what `find` and the like would list, even where no effect depends on it.
 * Without `readsFiles`, no script or recipe is followed.
 */
export async function analyse(
  call: ShellCall,
  cwd: string,
  { thorough = false, readsFiles = true } = {},
): Promise<Analysis> {
  return (await import("./follow.ts")).follow(call, cwd, thorough, readsFiles);
}

/** The call itself, or for an MCP tool the calls of built-in tools that would do the same. */
export async function asBuiltIn({ call, cwd }: { call: ToolCall; cwd: string }): Promise<ToolCall[]> {
  if (!call.tool.startsWith("mcp__")) return [call];
  return (await import("./mcp.ts")).meaningsOf(call, cwd).map((meaning) => ({ ...call, ...meaning }));
}

export async function analyseCall(event: HookEvent | { call: ToolCall; cwd: string }): Promise<Analysis> {
  if (!("call" in event)) throw new Error(`${event.name} has no single tool call to analyse.`);
  const [call] = await asBuiltIn(event);
  return call?.kind === "shell" ? analyse(call, event.cwd) : { commands: [], effects: [], gaps: [] };
}

/** What this event's shell call, or an MCP tool's command, would do, worked out once for all hooks. Otherwise empty. */
export function analysisOf(context: Pick<EventContext, "shared">): Promise<Analysis> {
  return context.shared(analyseCall);
}
