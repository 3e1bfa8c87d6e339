/** From a merged outcome to what the client acts on. */
import type { HookEvent } from "../api/events.ts";
import type { Outcome } from "../api/outcomes.ts";
import { truncate } from "../system/text.ts";
import { isCopilot } from "./copilot.ts";
import { mapTexts, type RawInput, updatedInput } from "./tools.ts";

export interface Reply {
  stdout?: string;
  stderr?: string;
  exitCode: number;
}

/** The events in one payload, and how to answer it. */
export interface Exchange {
  events: HookEvent[];
  reply: (outcome: Outcome) => Reply;
}

// The client moves longer context to a file and shows the model only its start.
export const MAX_CONTEXT = 10_000;

/** Stops the call whatever the event, in every client version. */
export function refusal(reason: string | undefined): Reply {
  return { stderr: reason, exitCode: 2 };
}

/** Whether Claude Code started this process, in the release that the tests run under or a later one. */
function isRecentClient(raw: RawInput): boolean {
  const version = /^claude-code_([\d-]+)_harness$/.exec(process.env.AI_AGENT ?? "")?.[1];
  return !!version && version.localeCompare("2-1-358", "en", { numeric: true }) >= 0 && !isCopilot(raw);
}

export function encodeReply(eventName: string, outcome: Outcome, raw: RawInput = {}): Reply {
  // For this one event, the client takes whatever a command prints as the answer.
  if (eventName === "WorktreeCreate") {
    return { stdout: outcome.reply?.worktreePath as string | undefined, stderr: outcome.notice, exitCode: 0 };
  }
  const { decision, reason } = outcome;
  const output: RawInput = { systemMessage: outcome.notice, terminalSequence: outcome.terminal };
  const specific: RawInput = {
    additionalContext: outcome.context && truncate(outcome.context, MAX_CONTEXT),
    updatedInput: updatedInput((raw.tool_input ?? {}) as RawInput, outcome),
    updatedToolOutput: outcome.output && mapTexts(raw.error ?? raw.tool_response, outcome.output),
    watchPaths: outcome.watch,
    ...outcome.reply,
  };
  // Copilot reads context from the top level, except before a tool call.
  if (isCopilot(raw) && eventName !== "PreToolUse") output.additionalContext = specific.additionalContext;
  if (decision) {
    const block = { decision: "block", reason };
    switch (eventName) {
      case "PreToolUse":
      case "PreSkillShellCommand":
      case "PreModelSwitch":
        Object.assign(specific, { permissionDecision: decision, permissionDecisionReason: reason });
        break;
      case "PermissionRequest":
        specific.decision = { behavior: decision, message: decision === "deny" ? reason : undefined };
        break;
      // A refusal shows the model the entry's whole command. Only recent releases are known to take a block here.
      case "TaskCreated":
      case "TaskCompleted":
      case "TeammateIdle":
        if (eventName === "TeammateIdle" || !isRecentClient(raw)) return refusal(reason);
        Object.assign(output, block);
        break;
      // Here a block shows that command, and the reason twice. In recent releases context holds the agent too.
      case "Stop":
      case "SubagentStop":
        if (reason && reason.length <= MAX_CONTEXT && isRecentClient(raw))
          specific.additionalContext = reason;
        else Object.assign(output, block);
        break;
      default:
        Object.assign(output, block);
        // A prompt is held back for what it holds, so the client must not print it again.
        if (eventName === "UserPromptSubmit") specific.suppressOriginalPrompt = true;
    }
  }
  if (Object.values(specific).some(Boolean))
    output.hookSpecificOutput = { hookEventName: eventName, ...specific };
  return { stdout: Object.values(output).some(Boolean) ? JSON.stringify(output) : undefined, exitCode: 0 };
}
