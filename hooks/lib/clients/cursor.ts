/** Cursor runs Claude Code's entries with payloads of its own. This follows its docs, and has not run under it. */
import { deny, type Outcome } from "../api/outcomes.ts";
import { shellCall } from "./patch.ts";
import { type RawInput, requiredText, shellTool, updatedInput } from "./tools.ts";

function translateCall(tool: string, input: RawInput): RawInput {
  const file_path = input.file_path ?? input.path;
  switch (tool) {
    case "Shell":
      return { tool_name: shellTool() };
    case "Delete":
      return shellCall("rm", "--", requiredText(file_path, "tool_input.file_path"));
    case "Grep":
      return { tool_input: { output_mode: "content", path: file_path, ...input } };
    case "Read":
    case "Write": {
      const tool_input = { file_path, content: input.contents, ...input };
      return { tool_name: "old_string" in input ? "Edit" : tool, tool_input };
    }
    default:
      // It does not name the server.
      return { tool_name: tool.replace(/^MCP:/, "mcp__cursor__") };
  }
}

export function translate(raw: RawInput): RawInput[] {
  const name = requiredText(raw.hook_event_name, "hook_event_name");
  const input = (raw.tool_input ?? {}) as RawInput;
  return [
    {
      source: name === "sessionStart" ? "startup" : undefined,
      ...raw,
      hook_event_name:
        name === "beforeSubmitPrompt"
          ? "UserPromptSubmit"
          : name.replace(/^./, (first) => first.toUpperCase()),
      session_id: raw.conversation_id ?? raw.session_id,
      cwd: input.working_directory || input.cwd || raw.cwd,
      stop_hook_active: Number(raw.loop_count) > 0,
      tool_response: { stdout: raw.tool_output },
      error: raw.error_message,
      ...(typeof raw.tool_name === "string" && translateCall(raw.tool_name, input)),
    },
  ];
}

export function encode(eventName: string, outcome: Outcome, raw: RawInput): RawInput {
  const { decision, reason, context } = outcome;
  if (decision === "keep-working") return { followup_message: reason };
  if (eventName === "UserPromptSubmit") return { continue: decision !== "deny", user_message: reason };
  // It cannot change a result, so the model must not be told that it was.
  if (eventName !== "PreToolUse") return { additional_context: outcome.output ? undefined : context };
  if (decision && decision !== "allow")
    return { permission: "deny", user_message: reason, agent_message: reason };
  // To the hooks this is `rm`, but the tool would not run a changed command.
  if (outcome.input && raw.tool_name === "Delete")
    return encode(eventName, deny("Delete this file with the shell instead."), raw);
  return { updated_input: updatedInput(raw.tool_input as RawInput, outcome) };
}
