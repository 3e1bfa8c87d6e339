/** In a session that works in a sandbox, the sandbox is the project for every hook. */
import { existsSync } from "node:fs";
import type { HookEvent, ToolCall } from "../api/events.ts";
import type { HookResult } from "../api/hook.ts";
import { sessionSandbox } from "../state/session-sandbox.ts";
import { sandboxCommand, sandboxPath, type Trees } from "../system/sandbox-paths.ts";
import { attempt } from "./attempt.ts";
import { DEFAULT_TIMEOUT, deliveries } from "./handlers.ts";
import type { ReadyHook } from "./prepare.ts";

/** Until a session's sandbox has been copied, nothing has changed, and the real tree stands in for it. */
export function activeSandbox(sessionId: string, agent = ""): Trees | undefined {
  const trees = sessionSandbox(sessionId);
  return trees && (trees.agents?.includes(agent) ?? true) && existsSync(trees.tree) ? trees : undefined;
}

export function hooksIn(trees: Trees | undefined, hooks: ReadyHook[]): ReadyHook[] {
  if (!trees || !hooks[0]) return hooks;
  const project = sandboxPath(trees, hooks[0].context.project);
  return hooks.map((ready) => ({ ...ready, context: { ...ready.context, project } }));
}

/** The event as it happens in the sandbox. A call's `input` stays as the client sent it. */
function eventIn(trees: Trees, event: HookEvent): HookEvent {
  const moved = (call: ToolCall): ToolCall => {
    if (call.kind === "shell") return { ...call, command: sandboxCommand(trees, call) };
    return "path" in call ? { ...call, path: sandboxPath(trees, call.path) } : call;
  };
  return {
    ...event,
    cwd: sandboxPath(trees, event.cwd),
    ...("call" in event && { call: moved(event.call) }),
    ...("calls" in event && { calls: event.calls.map(moved) }),
  } as HookEvent;
}

/** Lets the sandbox's hook enter it, and gives the event and the hooks as they are there. */
export async function enterSandbox(
  event: HookEvent,
  hooks: ReadyHook[],
  wiredAs: string | undefined,
): Promise<{ event: HookEvent; hooks: ReadyHook[]; faults: HookResult[] }> {
  const results: HookResult[] = [];
  for (const { hook, context, error } of hooks) {
    const { enter } = hook;
    const [delivery] = enter && !error ? deliveries(hook, event, wiredAs) : [];
    if (enter && delivery)
      results.push(
        await attempt(event, hook, delivery.handler.timeout ?? DEFAULT_TIMEOUT, () => enter(event, context)),
      );
  }
  const trees = activeSandbox(event.sessionId, event.subagent?.id);
  const faults = results.filter(({ error }) => error);
  return { event: trees ? eventIn(trees, event) : event, hooks: hooksIn(trees, hooks), faults };
}
