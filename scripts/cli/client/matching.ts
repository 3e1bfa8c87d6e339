/** Which entries the client runs for an event. */
import { NOTE_TOOL } from "../../../hooks/lib/clients/mod/contract.ts";
import { names } from "../../../hooks/lib/shell/words.ts";
import { TOOL_EVENTS } from "./events.ts";

export const TOOLS =
  names(`Agent Artifact AskUserQuestion Bash ${NOTE_TOOL} CronCreate CronDelete CronList Edit
  EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree Glob Grep LSP ListAgents ListMcpResourcesTool Monitor NotebookEdit
  PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup SendMessage Skill
  Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch WebFetch WebSearch Workflow
  Write`);

/** For events that are not about a tool: the field that a matcher sees, and its usual values. */
export const MATCHED_FIELDS: Record<string, { field: string; values: string[] }> = {
  SessionStart: { field: "source", values: names("startup resume clear compact fork") },
  SessionEnd: { field: "reason", values: names("other clear resume logout prompt_input_exit") },
  Setup: { field: "trigger", values: names("init maintenance") },
  PreCompact: { field: "trigger", values: names("manual auto") },
  PostCompact: { field: "trigger", values: names("manual auto") },
  Notification: {
    field: "notification_type",
    values: names(`permission_prompt idle_prompt auth_success elicitation_dialog elicitation_url_dialog
      elicitation_response elicitation_complete agent_needs_input agent_completed`),
  },
  SubagentStart: { field: "agent_type", values: [] },
  SubagentStop: { field: "agent_type", values: [] },
  StopFailure: { field: "error", values: [] },
};

/** What a payload offers to matchers. Undefined where the client ignores them. */
export function matchedValue(payload: Record<string, unknown>): string | undefined {
  const event = String(payload.hook_event_name);
  const field = TOOL_EVENTS.includes(event) ? "tool_name" : MATCHED_FIELDS[event]?.field;
  return field && (payload[field] as string | undefined);
}
