/** The client's events, and which releases understand which entries. */
import { EVENT_NAMES } from "../../../hooks/lib/clients/decode.ts";
import type { Wiring } from "./entries.ts";
import { isOlder } from "./version.ts";

/** The first release with PostToolBatch. */
export const OLDEST_CLIENT = "2.1.118";

export const EVENTS: string[] = EVENT_NAMES;

/** The events that came after the oldest client, each with the first release that is known to have it. */
const LATER_EVENTS: Record<string, string> = {
  MessageDisplay: "2.1.152",
  DirectoryAdded: "2.1.219",
  PreModelSwitch: "2.1.251",
  PostModelSwitch: "2.1.251",
  PreSkillShellCommand: "2.1.332",
  Interrupt: "2.1.358",
};

/** An older client drops an entry's `args`, and runs the command without them. */
const FIRST_WITH_ARGS = "2.1.139";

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

/** What this release is too old for in an entry: its event, or `args`. */
export function tooNewFor(version: string, { event, entry }: Wiring): string | undefined {
  if (isOlder(version, LATER_EVENTS[event] ?? "0.0.0")) return event;
  return "args" in entry && isOlder(version, FIRST_WITH_ARGS) ? '"args"' : undefined;
}
