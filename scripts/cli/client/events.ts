/** The client's events, and which releases understand which entries. */
import type { Entry, Wiring } from "./entries.ts";
import { isOlder } from "./version.ts";

/** The oldest release that hookpack is known to work under. `--compat` writes entries for it. */
export const OLDEST_CLIENT = "2.0.0";
/** Before this release, one unknown event made the client ignore all of a file's hooks. */
export const SKIPS_UNKNOWN_EVENTS = "2.1.101";

/** The first release that is known to stop for a hook's `ask` even when the tool is allowed. */
export const HONOURS_ASK = "2.1.100";

/** Each event, with the first release that is known to have it. */
export const EVENTS: Record<string, string> = {
  PreToolUse: OLDEST_CLIENT,
  PostToolUse: OLDEST_CLIENT,
  Notification: OLDEST_CLIENT,
  UserPromptSubmit: OLDEST_CLIENT,
  SessionStart: OLDEST_CLIENT,
  SessionEnd: OLDEST_CLIENT,
  Stop: OLDEST_CLIENT,
  SubagentStop: OLDEST_CLIENT,
  PreCompact: OLDEST_CLIENT,
  SubagentStart: "2.0.45",
  PermissionRequest: "2.0.45",
  PostToolUseFailure: "2.0.56",
  Setup: "2.1.10",
  TeammateIdle: "2.1.33",
  TaskCompleted: "2.1.33",
  ConfigChange: "2.1.49",
  WorktreeCreate: "2.1.50",
  WorktreeRemove: "2.1.50",
  Elicitation: "2.1.69",
  ElicitationResult: "2.1.69",
  InstructionsLoaded: "2.1.69",
  PostCompact: "2.1.76",
  StopFailure: "2.1.78",
  CwdChanged: "2.1.83",
  FileChanged: "2.1.83",
  TaskCreated: "2.1.84",
  PermissionDenied: "2.1.89",
  UserPromptExpansion: "2.1.116",
  PostToolBatch: "2.1.118",
  MessageDisplay: "2.1.152",
  DirectoryAdded: "2.1.219",
  PreModelSwitch: "2.1.251",
  PostModelSwitch: "2.1.251",
  PreSkillShellCommand: "2.1.332",
  Interrupt: "2.1.358",
};

/** The events about one tool call. Only these can meet an entry's `if`. */
export const TOOL_EVENTS = [
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "PermissionRequest",
  "PermissionDenied",
  "PreSkillShellCommand",
];

/** The events whose hooks get `CLAUDE_ENV_FILE`. */
export const ENV_FILE_EVENTS = ["SessionStart", "Setup", "CwdChanged", "FileChanged"];

/** An invalid entry under one of these makes the client ignore the whole file. */
export const VOIDING_EVENTS = ["PreToolUse", "PermissionRequest"];

const ENTRY_TYPES: Record<Entry["type"], string> = {
  command: OLDEST_CLIENT,
  prompt: "2.0.45",
  agent: "2.0.45",
  http: "2.1.63",
  mcp_tool: "2.1.118",
};

/** An older client drops these and runs the entry anyway: on every call, or without its arguments. */
const DECISIVE_FIELDS = { if: "2.1.89", args: "2.1.139" };

export function knowsEvent(version: string, event: string): boolean {
  return Object.hasOwn(EVENTS, event) && !isOlder(version, EVENTS[event]!);
}

export function understands(version: string, { event, entry }: Wiring): boolean {
  const fields = Object.entries(DECISIVE_FIELDS).flatMap(([field, since]) => (field in entry ? since : []));
  return (
    knowsEvent(version, event) &&
    ![ENTRY_TYPES[entry.type], ...fields].some((since) => isOlder(version, since))
  );
}
