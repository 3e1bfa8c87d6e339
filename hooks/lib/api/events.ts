/** What a hook sees. `runtime/protocol/` builds these from each client's own payloads. */

/** Paths are absolute and normalised. Symlinks are not resolved. */
export type ToolInput =
  | {
      kind: "shell";
      shell: "bash" | "powershell";
      command: string;
      background: boolean;
      /** The agent asks to run it outside the client's own sandbox. */ unsandboxed?: true;
    }
  | { kind: "write"; path: string; content: string }
  | { kind: "edit"; path: string; oldText: string; newText: string; replaceAll: boolean }
  | { kind: "notebook"; path: string; source: string }
  | { kind: "read"; path: string }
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
      /** Only the matched part of each line is returned. */
      onlyMatching?: boolean;
    }
  | { kind: "other" };

/** `tool` is the name that matchers see, such as `Bash` or `Write`. */
export type ToolCall = ToolInput & { id: string; tool: string };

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

type FileChange = { kind: "write" | "edit" | "notebook" };

export function changesFile<Call extends ToolCall>(call: Call): call is Call & FileChange {
  return call.kind === "write" || call.kind === "edit" || call.kind === "notebook";
}

interface BeforeCall {
  call: ToolCall;
  /** The tool's whole input, as the client sent it. */
  input?: Record<string, unknown>;
}

interface TurnEnd {
  /** A Stop hook has already sent the agent back to work in this turn. */
  continued: boolean;
  lastMessage: string;
  backgroundTasks: number;
}

interface EventFields {
  SessionStart: { source: string; envFile?: string };
  SessionEnd: { reason: string };
  /** `fromPerson` is false for prompts that the client or the agent scheduled. */
  UserPromptSubmit: { prompt: string; fromPerson: boolean };
  PreToolUse: BeforeCall;
  PreSkillShellCommand: BeforeCall;
  PermissionRequest: BeforeCall;
  /** A list of one, so that one function can serve this event and PostToolBatch. */
  PostToolUse: { calls: FinishedCall[] };
  PostToolUseFailure: { calls: FinishedCall[] };
  PostToolBatch: { calls: FinishedCall[] };
  Stop: TurnEnd;
  SubagentStop: TurnEnd;
  SubagentStart: object;
  StopFailure: { error: string; lastMessage: string };
  TaskCompleted: { subject: string };
  Notification: { type: string; message: string };
  PreCompact: { trigger: string };
  CwdChanged: { envFile?: string };
  FileChanged: { path: string; envFile?: string };
}

export type EventName = keyof EventFields;

export interface CommonFields {
  client: "claude" | "copilot";
  sessionId: string;
  cwd: string;
  transcriptPath?: string;
  /** The same for every event of one turn. */
  promptId?: string;
  /** In this permission mode a prompt may be approved without anyone seeing it. */
  unattended: boolean;
  subagent?: { id: string; type: string };
}

export type HookEvent<Name extends EventName = EventName> = {
  [Each in Name]: { name: Each } & CommonFields & EventFields[Each];
}[Name];
