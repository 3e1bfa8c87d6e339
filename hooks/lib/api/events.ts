/** What a hook sees. `clients/` builds these from each client's own payloads. */

/** Paths are absolute and normalised. Symlinks are not resolved. */
export type ToolInput =
  | {
      kind: "shell";
      shell: "bash" | "powershell";
      command: string;
      background: boolean;
      /** The agent asks to run it outside the client's own sandbox. */
      unsandboxed?: true;
    }
  | { kind: "write"; path: string; content: string }
  | { kind: "edit"; path: string; oldText: string; newText: string; replaceAll: boolean }
  | { kind: "notebook"; path: string; source: string }
  | { kind: "read"; path: string }
  /** No call, but the client's note that a file changed on disk. Only the mod reports it, and only to who names it. */
  | { kind: "note"; path: string }
  | { kind: "glob"; path: string; pattern: string }
  | {
      kind: "grep";
      path: string;
      pattern: string;
      glob?: string;
      fileType?: string;
      ignoreCase: boolean;
      multiline: boolean;
      /** False when only file names or counts are returned. */
      showsLines: boolean;
      /** Lines around a match are returned too. */
      withContext?: boolean;
      /** Only the matched part of each line is returned. */
      onlyMatching?: boolean;
    }
  | { kind: "other" };

export type ToolKind = Exclude<ToolInput["kind"], "other">;

export type ToolCall = ToolInput & {
  id: string;
  /** The tool's name, such as `Bash` or `mcp__github__create_issue`. */
  tool: string;
  /** The input as the client sent it. */
  input: Record<string, unknown>;
};

export type FinishedCall = ToolCall & {
  /** The call was refused or went wrong. A shell command that failed may still have changed files. */
  failed: boolean;
  /** Permission was not given, so it never ran. */
  declined?: boolean;
  /** The result as text, or the error. */
  response: string;
  /** The file's text before an edit, `null` for a new file. A batch does not carry it. */
  original?: string | null;
  durationMs?: number;
};

export type FileEdit = Extract<ToolCall, { kind: "write" | "edit" | "notebook" }>;

export function changesFile<Call extends ToolCall>(call: Call): call is Call & FileEdit {
  return call.kind === "write" || call.kind === "edit" || call.kind === "notebook";
}

interface TurnEnd {
  /** A Stop hook has already sent the agent back to work in this turn. */
  continued: boolean;
  lastMessage: string;
  backgroundTasks: number;
}

interface ModelSwitch {
  from: string;
  to: string;
}

interface Task {
  subject: string;
  description: string;
}

/** `calls` is a list of one, so that one function can serve these events and PostToolBatch. */
interface CallEnd {
  call: FinishedCall;
  calls: FinishedCall[];
}

/** Text that is written to `envFile` is run before each of the agent's shell commands. */
interface EventFields {
  SessionStart: { source: string; envFile?: string };
  Setup: { trigger: string; envFile?: string };
  SessionEnd: { reason: string };
  /** `fromPerson` is false for prompts that the client or the agent scheduled. */
  UserPromptSubmit: { prompt: string; fromPerson: boolean };
  /** A slash command is about to be expanded. */
  UserPromptExpansion: { prompt: string; command: string; args: string };
  PreToolUse: { call: ToolCall };
  /** A Skill's inline command, which skips PreToolUse. */
  PreSkillShellCommand: { call: ToolCall };
  PermissionRequest: { call: ToolCall };
  PermissionDenied: { call: ToolCall; reason: string };
  PostToolUse: CallEnd;
  PostToolUseFailure: CallEnd;
  /** All the calls of one message have finished. */
  PostToolBatch: { calls: FinishedCall[] };
  Stop: TurnEnd;
  StopFailure: { error: string; lastMessage: string };
  Interrupt: { reason: string };
  SubagentStart: object;
  SubagentStop: TurnEnd;
  TaskCreated: Task;
  TaskCompleted: Task;
  TeammateIdle: { teammate: string };
  Notification: { type: string; message: string };
  MessageDisplay: { text: string; final: boolean };
  PreCompact: { trigger: string };
  PostCompact: { trigger: string; summary: string };
  PreModelSwitch: ModelSwitch;
  PostModelSwitch: ModelSwitch;
  CwdChanged: { envFile?: string };
  FileChanged: { path: string; envFile?: string };
  ConfigChange: { source: string; path: string };
  DirectoryAdded: { path: string };
  InstructionsLoaded: { path: string; reason: string };
  WorktreeCreate: { worktreeName: string };
  WorktreeRemove: { path: string };
  /** An MCP server asks the person for something. */
  Elicitation: { server: string; message: string; schema: unknown };
  ElicitationResult: { server: string; action: string; content: unknown };
}

export type EventName = keyof EventFields;

export interface CommonFields {
  sessionId: string;
  cwd: string;
  transcriptPath?: string;
  /** The same for every event of one turn. */
  promptId?: string;
  /** In this permission mode a prompt may be approved without anyone seeing it. */
  unattended: boolean;
  /** In plan mode, where the person expects nothing to be changed. */
  planning?: true;
  subagent?: { id: string; type: string };
  /** Where one call stands for several, as a patch does: all of them, as sent. Each has its event before any runs. */
  parts?: ToolCall[];
}

export type HookEvent<Name extends EventName = EventName> = {
  [Each in Name]: { name: Each } & CommonFields & EventFields[Each];
}[Name];

/** The events at which a guard can stop a call, and those that follow one. */
export type BeforeCall = HookEvent<"PreToolUse" | "PreSkillShellCommand">;
export type AfterCall = HookEvent<"PostToolUse" | "PostToolUseFailure">;
