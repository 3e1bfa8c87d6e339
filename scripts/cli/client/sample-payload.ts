/** A payload in the client's shape, for an event that did not happen. */
import { randomUUID } from "node:crypto";
import { MATCHED_FIELDS, TOOL_EVENTS } from "./names.ts";

interface Sample {
  event: string;
  cwd: string;
  tool?: string;
  input?: Record<string, unknown>;
  prompt?: string;
  /** The value that matchers see, on an event that is not about a tool. */
  source?: string;
  mode?: string;
}

export type Payload = Record<string, unknown> & { hook_event_name: string; cwd: string };

function ownFields(sample: Sample): object {
  const { event, tool = "Bash", input = { command: "true" }, prompt = "Hello", source } = sample;
  const call = { tool_name: tool, tool_input: input, tool_use_id: `toolu_${randomUUID()}` };
  if (event === "PostToolBatch") return { tool_calls: [{ ...call, tool_response: "" }] };
  if (event === "PostToolUse") return { ...call, tool_response: {} };
  if (event === "PostToolUseFailure") return { ...call, error: "Exit code 1" };
  if (TOOL_EVENTS.includes(event)) return call;
  if (event === "UserPromptSubmit") return { prompt };
  const matched = MATCHED_FIELDS[event];
  const stop = { stop_hook_active: false, last_assistant_message: "Done.", background_tasks: [] };
  return {
    ...(matched && { [matched.field]: source ?? matched.values[0] ?? "sample" }),
    ...(event.endsWith("Stop") && stop),
    ...(event === "Notification" && { message: "Claude needs your permission" }),
  };
}

export function samplePayload(sample: Sample): Payload {
  return {
    session_id: randomUUID(),
    transcript_path: "",
    cwd: sample.cwd,
    permission_mode: sample.mode ?? "default",
    hook_event_name: sample.event,
    ...ownFields(sample),
  };
}
