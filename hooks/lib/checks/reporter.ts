/** Checks only collect their reports here. Once all have run, one shared hook words them. */
import type { HookEvent } from "../api/events.ts";
import type { AnyHook, EventContext } from "../api/hook.ts";
import type { Message } from "./message.ts";

export type CheckEvent = HookEvent<
  "PreToolUse" | "PostToolBatch" | "Stop" | "SubagentStop" | "TaskCompleted"
>;

export const newMessage = (): Message => ({ results: [], reported: new Set() });

/** Says that the agent is being told of a fault in this file, so findings that only follow from one are left out. */
export function markReported({ shared }: EventContext, path: string): void {
  shared(newMessage).reported.add(path);
}

async function report(event: CheckEvent, context: EventContext): Promise<void> {
  const message = context.shared(newMessage);
  if (message.results.length > 0) (await import("./message.ts")).sendMessage(message, event, context);
}

const reporter = (on: AnyHook["on"]): AnyHook => ({ name: "checks", stage: "report", on });

/** One for each event, so that a check gains no settings entry for an event that it does not run on. */
export const REPORTERS: Record<CheckEvent["name"], AnyHook> = {
  PreToolUse: reporter({ PreToolUse: { tools: ["shell"], run: report } }),
  PostToolBatch: reporter({ PostToolBatch: { onlyRecords: () => true, run: report } }),
  Stop: reporter({ Stop: report }),
  SubagentStop: reporter({ SubagentStop: report }),
  TaskCompleted: reporter({ TaskCompleted: report }),
};
