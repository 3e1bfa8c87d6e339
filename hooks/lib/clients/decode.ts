/** From a client's payload to a typed event. */
import type { CommonFields, EventName, HookEvent } from "../api/events.ts";
import { resolveFrom } from "../system/paths.ts";
import { fromCopilot, isCopilot } from "./copilot.ts";
import { decodeCall, decodeFinishedCall, type RawInput, requiredText } from "./tools.ts";

type OwnFields<Name extends EventName> = Omit<HookEvent<Name>, keyof CommonFields | "name">;
type Decoder<Name extends EventName> = (raw: RawInput, cwd: string) => OwnFields<Name>;

const UNATTENDED_MODES = ["auto", "bypassPermissions"];

const optionalText = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
const text = (value: unknown): string => optionalText(value) ?? "";
const envFile = (): string | undefined => process.env.CLAUDE_ENV_FILE || undefined;

const beforeTool: Decoder<"PreToolUse"> = (raw, cwd) => ({
  call: decodeCall(raw, cwd),
  input: raw.tool_input as RawInput,
});
const afterTool: Decoder<"PostToolUse"> = (raw, cwd) => ({ calls: [decodeFinishedCall(raw, cwd)] });
const turnEnd: Decoder<"Stop"> = (raw) => ({
  continued: raw.stop_hook_active === true,
  lastMessage: text(raw.last_assistant_message),
  backgroundTasks: Array.isArray(raw.background_tasks) ? raw.background_tasks.length : 0,
});

const DECODERS: { [Name in EventName]: Decoder<Name> } = {
  SessionStart: (raw) => ({ source: text(raw.source), envFile: envFile() }),
  SessionEnd: (raw) => ({ reason: text(raw.reason) }),
  UserPromptSubmit: (raw) => ({
    prompt: text(raw.prompt),
    // Background tasks report back through this event, in words that the agent can choose.
    fromPerson:
      ["", "user", "sdk"].includes(text(raw.source)) && !text(raw.prompt).startsWith("<task-notification>"),
  }),
  PreToolUse: beforeTool,
  PreSkillShellCommand: beforeTool,
  PermissionRequest: beforeTool,
  PostToolUse: afterTool,
  PostToolUseFailure: afterTool,
  PostToolBatch: (raw, cwd) => ({
    calls: ((raw.tool_calls ?? []) as RawInput[]).map((call) => decodeFinishedCall(call, cwd)),
  }),
  Stop: turnEnd,
  SubagentStop: turnEnd,
  SubagentStart: () => ({}),
  StopFailure: (raw) => ({ error: text(raw.error), lastMessage: text(raw.last_assistant_message) }),
  TaskCompleted: (raw) => ({ subject: text(raw.task_subject) }),
  Notification: (raw) => ({ type: text(raw.notification_type), message: text(raw.message) }),
  PreCompact: (raw) => ({ trigger: text(raw.trigger) }),
  CwdChanged: () => ({ envFile: envFile() }),
  FileChanged: (raw, cwd) => ({ path: resolveFrom(cwd, text(raw.file_path)), envFile: envFile() }),
};

/**
 * An old client runs an allowed tool in spite of `ask`. Entries that are written for one say so, and a
 * teammate's newer client shows itself by the prompt's id.
 */
function skipsAsks(raw: RawInput): boolean {
  return !raw.prompt_id && Boolean(process.env.HOOKPACK_OLD_CLIENT);
}

/** Undefined for an event that no hook can handle. Throws when the payload is malformed. */
export function decodeEvent(raw: RawInput, client: CommonFields["client"] = "claude"): HookEvent | undefined {
  const name = requiredText(raw.hook_event_name, "hook_event_name");
  if (!Object.hasOwn(DECODERS, name)) return undefined;
  const cwd = resolveFrom(".", text(raw.cwd) || (launchFolder() ?? "."));
  const common: CommonFields = {
    client,
    sessionId: text(raw.session_id) || "unknown",
    cwd,
    transcriptPath: optionalText(raw.transcript_path),
    promptId: optionalText(raw.prompt_id),
    unattended:
      UNATTENDED_MODES.includes(text(raw.permission_mode)) || (client === "claude" && skipsAsks(raw)),
    subagent: raw.agent_id ? { id: text(raw.agent_id), type: text(raw.agent_type) } : undefined,
  };
  return { name, ...common, ...DECODERS[name as EventName](raw, cwd) } as HookEvent;
}

/** The events in a payload. Claude Code's holds one at most. */
export function decodeEvents(raw: RawInput): HookEvent[] {
  const events = isCopilot(raw)
    ? fromCopilot(raw).map((each) => decodeEvent(each, "copilot"))
    : [decodeEvent(raw)];
  return events.filter((event) => event !== undefined);
}

/** Where the client was started, which may be a subfolder of the project. */
export function launchFolder(): string | undefined {
  return process.env.CLAUDE_PROJECT_DIR || undefined;
}

/** Whether a client started this process, and so also waits for the event's other entries. */
export function startedByClient(): boolean {
  return Boolean(process.env.CLAUDE_PID);
}
