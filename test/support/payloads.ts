/** Payloads in the client's own shape. `fire` adds the fields that every event has. */
import { randomUUID } from "node:crypto";

export const bash = (command, more = {}) => ({ tool: "Bash", input: { command, ...more } });
export const read = (file_path) => ({ tool: "Read", input: { file_path } });
export const write = (file_path, content) => ({ tool: "Write", input: { file_path, content } });
export const edit = (file_path, old_string, new_string) => ({
  tool: "Edit",
  input: { file_path, old_string, new_string },
});

const toolFields = ({ tool, input, id }: any) => ({
  tool_name: tool,
  tool_input: input,
  tool_use_id: id ?? `toolu_${randomUUID()}`,
});

export const event = (name, fields = {}) => ({ hook_event_name: name, ...fields });
export const before = (call, fields = {}) => event("PreToolUse", { ...toolFields(call), ...fields });
export const after = (call, fields = {}) =>
  event("PostToolUse", { ...toolFields(call), tool_response: {}, ...fields });
export const batch = (...calls) =>
  event("PostToolBatch", {
    tool_calls: calls.map((call) => ({ ...toolFields(call), tool_response: call.response ?? "" })),
  });
export const sessionStart = (source = "startup") => event("SessionStart", { source });
export const prompt = (text) => event("UserPromptSubmit", { prompt: text });
export const stop = (fields = {}) =>
  event("Stop", { stop_hook_active: false, last_assistant_message: "done", background_tasks: [], ...fields });
