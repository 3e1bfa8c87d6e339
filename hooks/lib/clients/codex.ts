/** Codex has Claude Code's events, but edits with patches. One field that it does not know voids a whole answer. */
import type { Outcome } from "../api/outcomes.ts";
import { replacedResult } from "./dialect.ts";
import { type RawInput, requiredText, shellTool, textsOf, updatedInput } from "./tools.ts";
import { forWholeCall, patchAsCalls } from "./patch.ts";

const TAKES_CONTEXT = /^(?:SessionStart|SubagentStart|UserPromptSubmit|P\w+ToolUse)$/;

const isPatch = (raw: RawInput): boolean => raw.tool_name === "apply_patch";
const resultOf = (raw: RawInput): string => textsOf(raw.tool_response).join("\n");

function translateCall(raw: RawInput): RawInput[] {
  const input = (raw.tool_input ?? {}) as RawInput;
  if (isPatch(raw)) return patchAsCalls(requiredText(input.command, "tool_input.command"));
  if (raw.tool_name === "view_image") return [{ tool_name: "Read", tool_input: { file_path: input.path } }];
  return [raw.tool_name === "Bash" ? { tool_name: shellTool() } : {}];
}

export function translate(raw: RawInput): RawInput[] {
  if (!raw.tool_name) return [raw];
  // A shell command that is a patch comes twice: as the command, and then as a step of it.
  const whole = isPatch(raw) && raw.parent_tool_use_id ? `@${raw.parent_tool_use_id as string}-0` : "";
  const calls = translateCall(raw).map((call, index) => ({
    ...raw,
    tool_use_id: `${String(raw.tool_use_id)}-${index}${whole}`,
    // As plain text it would be searched for Claude Code's words for a failure.
    tool_response: { stdout: resultOf(raw) },
    ...call,
  }));
  // No other event says that the person is needed.
  const waiting = { ...raw, hook_event_name: "Notification", notification_type: "permission_prompt" };
  return raw.hook_event_name === "PermissionRequest" ? [...calls, waiting] : calls;
}

export function encode(hookEventName: string, merged: Outcome, raw: RawInput): RawInput {
  const outcome = isPatch(raw) ? forWholeCall(merged) : merged;
  const { decision, reason, context, notice: systemMessage } = outcome;
  const answer = (specific?: RawInput | false): RawInput => ({
    systemMessage,
    hookSpecificOutput: specific ? { hookEventName, ...specific } : undefined,
  });
  if (hookEventName === "PermissionRequest")
    return answer(!!decision && { decision: { behavior: decision, message: reason } });
  if (hookEventName === "PreCompact" && decision)
    return { systemMessage, continue: false, stopReason: reason };
  if (decision && decision !== "allow") return { systemMessage, decision: "block", reason };
  const replaced = replacedResult(outcome, resultOf(raw));
  if (replaced) return { systemMessage, ...replaced };
  const input = updatedInput(raw.tool_input as RawInput, outcome);
  // It takes `allow` only with a new input, and that only with `allow`.
  if (input) return answer({ permissionDecision: "allow", updatedInput: input, additionalContext: context });
  return answer(!!context && TAKES_CONTEXT.test(hookEventName) && { additionalContext: context });
}
