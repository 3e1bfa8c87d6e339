/** Which entries the client runs for an event. */
import { parseRule, pathMatches } from "../../../hooks/lib/permission-rule.ts";
import { analyse } from "../../../hooks/lib/shell/analyse.ts";
import type { SimpleCommand } from "../../../hooks/lib/shell/analysis.ts";
import { isKnown, names } from "../../../hooks/lib/shell/words.ts";
import { TOOL_EVENTS } from "./events.ts";

export const TOOLS =
  names(`Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode
  EnterWorktree ExitPlanMode ExitWorktree Glob Grep LSP ListAgents ListMcpResourcesTool Monitor NotebookEdit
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

const ALIASES: Record<string, string> = { Agent: "Task", Task: "Agent", Monitor: "Bash" };
// The client's own reading of a command stops at these.
const OPAQUE_WRAPPERS = /^(\w*sh|eval|find|npm|npx|pnpm|yarn|make|source|\.)$/;

/** The names in a matcher that is a plain list. Anything else is a regular expression. */
export function listedNames(matcher: string): string[] | undefined {
  return /^[\w|, -]+$/.test(matcher) ? matcher.split(/[|, ]+/).filter(Boolean) : undefined;
}

export function matcherMatches(matcher: string | undefined, name: string): boolean {
  if (!matcher || matcher === "*") return true;
  const candidates = [name, ALIASES[name] ?? name];
  try {
    return candidates.some((each) => listedNames(matcher)?.includes(each) ?? new RegExp(matcher).test(each));
  } catch {
    return false;
  }
}

/** What a payload offers to matchers. Undefined where the client ignores them. */
export function matchedValue(payload: Record<string, unknown>): string | undefined {
  const event = String(payload.hook_event_name);
  const field = TOOL_EVENTS.includes(event) ? "tool_name" : MATCHED_FIELDS[event]?.field;
  return field && (payload[field] as string | undefined);
}

function isSeen({ parent }: SimpleCommand): boolean {
  return !parent || (!OPAQUE_WRAPPERS.test(parent.name) && isSeen(parent));
}

async function commandMatches(pattern: string, command: string, cwd: string): Promise<boolean> {
  const escaped = pattern.replace(/:\*$/, " *").replace(/[.+?^${}()|[\]\\]/g, "\\$&");
  const wanted = new RegExp(`^${escaped.replace(/ \*$/, "( *)?").replaceAll("*", ".*")}$`, "s");
  const { commands } = await analyse({ shell: "bash", command }, cwd);
  return commands
    .filter(isSeen)
    .some(({ words }) => wanted.test(words.join(" ")) || !isKnown(words[0] ?? ""));
}

/** Whether an entry's `if` lets it run. */
export async function conditionHolds(rule: string, payload: Record<string, unknown>): Promise<boolean> {
  const { tool, pattern } = parseRule(rule) ?? {};
  const { command, file_path, notebook_path } = (payload.tool_input ?? {}) as Record<string, string>;
  const cwd = String(payload.cwd);
  if (!tool || tool !== payload.tool_name) return false;
  if (!pattern || pattern === "*") return true;
  if (command !== undefined) return commandMatches(pattern, command, cwd);
  const path = file_path ?? notebook_path;
  return path !== undefined && pathMatches(pattern, path, cwd, [cwd]);
}
