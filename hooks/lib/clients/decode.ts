/** From a client's payload to a typed event. */
import type { CommonFields, EventName, HookEvent } from "../api/events.ts";
import { resolveFrom } from "../system/paths.ts";
import { fromCopilot, isCopilot } from "./copilot.ts";
import { decodeCall, decodeFinishedCall, type RawInput, requiredText } from "./tools.ts";
import { UNATTENDED_MODES } from "./mod/contract.ts";

type OwnFields<Name extends EventName> = Omit<HookEvent<Name>, keyof CommonFields | "name">;
type Decoder<Name extends EventName> = (raw: RawInput, cwd: string) => OwnFields<Name>;

const optionalText = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
const text = (value: unknown): string => optionalText(value) ?? "";
const envFile = (): string | undefined => process.env.CLAUDE_ENV_FILE || undefined;

const beforeTool: Decoder<"PreToolUse"> = (raw, cwd) => ({ call: decodeCall(raw, cwd) });
const afterTool: Decoder<"PostToolUse"> = (raw, cwd) => {
  const call = decodeFinishedCall(raw, cwd);
  return { call, calls: [call] };
};
const modelSwitch: Decoder<"PreModelSwitch"> = (raw) => ({
  from: text(raw.from_model),
  to: text(raw.to_model),
});
const task: Decoder<"TaskCreated"> = (raw) => ({
  subject: text(raw.task_subject),
  description: text(raw.task_description),
});
const turnEnd: Decoder<"Stop"> = (raw) => ({
  continued: raw.stop_hook_active === true,
  lastMessage: text(raw.last_assistant_message),
  backgroundTasks: Array.isArray(raw.background_tasks) ? raw.background_tasks.length : 0,
});

const DECODERS: { [Name in EventName]: Decoder<Name> } = {
  SessionStart: (raw) => ({ source: text(raw.source), envFile: envFile() }),
  Setup: (raw) => ({ trigger: text(raw.trigger), envFile: envFile() }),
  SessionEnd: (raw) => ({ reason: text(raw.reason) }),
  UserPromptSubmit: (raw) => ({
    prompt: text(raw.prompt),
    // Background tasks report back through this event, in words that the agent can choose.
    fromPerson:
      ["", "user", "sdk"].includes(text(raw.source)) && !text(raw.prompt).startsWith("<task-notification>"),
  }),
  UserPromptExpansion: (raw) => ({
    prompt: text(raw.prompt),
    command: text(raw.command_name),
    args: text(raw.command_args),
  }),
  PreToolUse: beforeTool,
  PreSkillShellCommand: beforeTool,
  PermissionRequest: beforeTool,
  PermissionDenied: (raw, cwd) => ({ call: decodeCall(raw, cwd), reason: text(raw.reason) }),
  PostToolUse: afterTool,
  PostToolUseFailure: afterTool,
  PostToolBatch: (raw, cwd) => ({
    calls: ((raw.tool_calls ?? []) as RawInput[]).map((call) => decodeFinishedCall(call, cwd)),
  }),
  Stop: turnEnd,
  SubagentStop: turnEnd,
  SubagentStart: () => ({}),
  StopFailure: (raw) => ({ error: text(raw.error), lastMessage: text(raw.last_assistant_message) }),
  Interrupt: (raw) => ({ reason: text(raw.reason) }),
  TaskCreated: task,
  TaskCompleted: task,
  TeammateIdle: (raw) => ({ teammate: text(raw.teammate_name) }),
  MessageDisplay: (raw) => ({ text: text(raw.delta), final: raw.final === true }),
  Notification: (raw) => ({ type: text(raw.notification_type), message: text(raw.message) }),
  PreCompact: (raw) => ({ trigger: text(raw.trigger) }),
  PostCompact: (raw) => ({ trigger: text(raw.trigger), summary: text(raw.compact_summary) }),
  PreModelSwitch: modelSwitch,
  PostModelSwitch: modelSwitch,
  CwdChanged: () => ({ envFile: envFile() }),
  FileChanged: (raw, cwd) => ({ path: resolveFrom(cwd, text(raw.file_path)), envFile: envFile() }),
  ConfigChange: (raw) => ({ source: text(raw.source), path: text(raw.file_path) }),
  DirectoryAdded: (raw) => ({ path: text(raw.directory) }),
  InstructionsLoaded: (raw) => ({ path: text(raw.file_path), reason: text(raw.load_reason) }),
  WorktreeCreate: (raw) => ({ worktreeName: text(raw.name) }),
  WorktreeRemove: (raw) => ({ path: text(raw.worktree_path) }),
  Elicitation: (raw) => ({
    server: text(raw.mcp_server_name),
    message: text(raw.message),
    schema: raw.requested_schema,
  }),
  ElicitationResult: (raw) => ({
    server: text(raw.mcp_server_name),
    action: text(raw.action),
    content: raw.content,
  }),
};

export const EVENT_NAMES = Object.keys(DECODERS) as EventName[];

/** Undefined for an event that no hook can handle. Throws when the payload is malformed. */
export function decodeEvent(raw: RawInput): HookEvent | undefined {
  const name = requiredText(raw.hook_event_name, "hook_event_name");
  if (!Object.hasOwn(DECODERS, name)) return undefined;
  const cwd = resolveFrom(".", text(raw.cwd) || (launchFolder() ?? "."));
  const common: CommonFields = {
    sessionId: text(raw.session_id) || "unknown",
    cwd,
    transcriptPath: optionalText(raw.transcript_path),
    promptId: optionalText(raw.prompt_id),
    unattended: UNATTENDED_MODES.includes(raw.permission_mode),
    planning: raw.permission_mode === "plan" || undefined,
    subagent: raw.agent_id ? { id: text(raw.agent_id), type: text(raw.agent_type) } : undefined,
  };
  return { name, ...common, ...DECODERS[name as EventName](raw, cwd) } as HookEvent;
}

/** The events in a payload. Claude Code's holds one at most. */
export function decodeEvents(raw: RawInput): HookEvent[] {
  return (isCopilot(raw) ? fromCopilot(raw) : [raw]).map(decodeEvent).filter((event) => event !== undefined);
}

/** Where the client was started, which may be a subfolder of the project. */
export function launchFolder(): string | undefined {
  return process.env.CLAUDE_PROJECT_DIR || undefined;
}

/** Whether a client started this process, and so also waits for the event's other entries. */
export function startedByClient(): boolean {
  return Boolean(process.env.CLAUDE_PID);
}

/** At a session's start: whether the first prompt comes at once, as under `claude -p`, to an install that hears it. */
export function promptFollows({ source }: HookEvent<"SessionStart">): boolean {
  const isInstall = process.argv[2] === "SessionStart";
  return isInstall && source !== "compact" && process.env.CLAUDE_CODE_ENTRYPOINT === "sdk-cli";
}
