/** Tool calls and events as Claude Code sends them. `decide` adds the fields that every event has. */
import { randomUUID } from "node:crypto";

type Fields = Record<string, unknown>;

export interface Call {
  tool: string;
  input: Fields;
  id?: string;
  /** What the model was told of its result, for `batch`. */
  response?: string;
}

export type Payload = Fields & { hook_event_name: string };

/** A call of any tool, such as `tool("mcp__github__merge_pull_request", { base: "main" })`. */
export const tool = (name: string, input: Fields = {}): Call => ({ tool: name, input });
export const bash = (command: string, more: Fields = {}): Call => tool("Bash", { command, ...more });
export const read = (file_path: string): Call => tool("Read", { file_path });
export const write = (file_path: string, content = ""): Call => tool("Write", { file_path, content });
export const edit = (file_path: string, old_string = "", new_string = ""): Call =>
  tool("Edit", { file_path, old_string, new_string });

const callFields = (call: Call): Fields => ({
  tool_name: call.tool,
  tool_input: call.input,
  tool_use_id: call.id ?? `toolu_${randomUUID()}`,
});

/** Any event, with fields named as the client names them. */
export const event = (name: string, fields: Fields = {}): Payload => ({ hook_event_name: name, ...fields });
export const before = (call: Call, fields: Fields = {}): Payload =>
  event("PreToolUse", { ...callFields(call), ...fields });
export const after = (call: Call, fields: Fields = {}): Payload =>
  event("PostToolUse", { ...callFields(call), tool_response: {}, ...fields });
export const batch = (...calls: Call[]): Payload =>
  event("PostToolBatch", {
    tool_calls: calls.map((call) => ({ ...callFields(call), tool_response: call.response ?? "" })),
  });
export const sessionStart = (source = "startup"): Payload => event("SessionStart", { source });
export const prompt = (text: string): Payload => event("UserPromptSubmit", { prompt: text });
export const stop = (fields: Fields = {}): Payload =>
  event("Stop", { stop_hook_active: false, last_assistant_message: "done", background_tasks: [], ...fields });
