/** The client's names for events, tools and modes. */
import { EVENT_NAMES } from "../../../hooks/lib/clients/decode.ts";
import { NOTE_TOOL } from "../../../hooks/lib/clients/mod/contract.ts";
import { names } from "../../../hooks/lib/shell/words.ts";
import { editDistance } from "../../../hooks/lib/system/text.ts";

export const EVENTS: string[] = EVENT_NAMES;

/** The events about one tool call. Only these can meet an entry's `if`. */
export const TOOL_EVENTS = names(
  "PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied PreSkillShellCommand",
);

/** The events whose hooks get `CLAUDE_ENV_FILE`. */
export const ENV_FILE_EVENTS = ["SessionStart", "Setup", "CwdChanged", "FileChanged"];

/** The events on which a hook's plain output reaches the model. */
export const PLAIN_TEXT_EVENTS = ["SessionStart", "UserPromptSubmit"];

/** The events on which the client ignores a matcher. */
export const UNMATCHED_EVENTS = ["UserPromptSubmit", "Stop", "PostToolBatch"];

/** An invalid entry under one of these makes the client ignore the whole file. */
export const VOIDING_EVENTS = ["PreToolUse", "PermissionRequest"];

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

export const PERMISSION_MODES = names("default manual acceptEdits plan auto dontAsk bypassPermissions");

const letters = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, "");
const sorted = (text: string): string => text.split("").sort().join("");

/**
 * The known name that `name` misspells: by its case, by one letter or by their order.
 * Anything further off may be a name that is newer than the tables.
 */
export function correctSpelling(name: string, known: readonly string[]): string | undefined {
  const typed = letters(name);
  const isClose = (each: string): boolean =>
    sorted(each) === sorted(typed) || (typed.length > 3 && editDistance(typed, each) === 1);
  return known.find((each) => letters(each) === typed) ?? known.find((each) => isClose(letters(each)));
}
