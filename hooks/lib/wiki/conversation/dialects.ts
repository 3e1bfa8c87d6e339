/** One record of a Claude Code or Codex transcript, as what was said and done. Tool output is never read. */
import { parseRecord } from "../records.ts";

export interface Message {
  by: "User" | "Assistant" | "Tool";
  text: string;
}

interface Block {
  type?: string;
  text?: string;
  name?: string;
  input?: unknown;
}

interface ClaudeRecord {
  type?: string;
  sessionId?: string;
  isMeta?: boolean;
  isSidechain?: boolean;
  isCompactSummary?: boolean;
  isApiErrorMessage?: boolean;
  message?: { content?: unknown };
  attachment?: { type?: string; prompt?: unknown };
}

interface CodexItem {
  type?: string;
  id?: string;
  role?: string;
  content?: unknown;
  name?: string;
  arguments?: string;
  input?: unknown;
  action?: unknown;
}

/** Early Codex transcripts have their items bare, later ones have them in `payload`. */
export type TranscriptRecord = ClaudeRecord & CodexItem & { payload?: CodexItem };

/** Reminders, and the output of a command that the person ran with `!`, can share a message with their words. */
const INSERTED = /<(system-reminder|user_shell_command|bash-stdout|bash-stderr)>[^]*?(?:<\/\1>|$)/g;
const FROM_THE_CLIENT =
  /^\s*(?:<(?:local-command-|bash-std|user_shell_command|task-notification|environment_context|user_instructions|turn_aborted|skill>|subagent_notification|ide_)|# AGENTS\.md instructions|\[Request interrupted)/;
const UNRECORDED_TOOLS =
  /^(Read|Glob|Grep|ToolSearch|TodoWrite|Task(Get|List)|update_plan|write_stdin|view_image)$/;
const SUBJECT_KEYS = ["command", "cmd", "file_path", "notebook_path", "url", "query", "skill", "description"];

function blocksOf(content: unknown): Block[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return Array.isArray(content) ? (content.filter(Boolean) as Block[]) : [];
}

/** A slash command with no words of the person's own, such as /compact, says nothing worth keeping. */
function typedByPerson(text: string): string {
  if (FROM_THE_CLIENT.test(text)) return "";
  if (!/^\s*<command-(name|message)>/.test(text)) return text.replace(INSERTED, "");
  const words = /<command-args>([^]*)<\/command-args>/.exec(text)?.[1]?.trim();
  return words ? `${/<command-name>(.*?)</.exec(text)?.[1] ?? ""} ${words}` : "";
}

function subjectOf(input: unknown): string {
  if (typeof input === "string") {
    return input.match(/(?<=^\*\*\* (?:Add|Update|Delete) File: ).*/gm)?.join(", ") ?? input;
  }
  const subject: unknown = SUBJECT_KEYS.map(
    (key) => (input as Record<string, unknown> | undefined)?.[key],
  ).find(Boolean);
  return [subject]
    .flat()
    .filter((part) => typeof part === "string")
    .join(" ");
}

function toolUse(name: string | undefined, input: unknown): Message[] {
  return !name || UNRECORDED_TOOLS.test(name) ? [] : [{ by: "Tool", text: `${name} ${subjectOf(input)}` }];
}

function contentMessages(role: string | undefined, content: unknown): Message[] {
  if (role !== "user" && role !== "assistant") return [];
  return blocksOf(content).flatMap(({ type, text, name, input }): Message[] => {
    if (type === "tool_use") return toolUse(name, input);
    if (typeof text !== "string") return [];
    const words = (role === "user" ? typedByPerson(text) : text).trim();
    return words ? [{ by: role === "user" ? "User" : "Assistant", text: words }] : [];
  });
}

function codexMessages(item: CodexItem): Message[] {
  if (item.type === "message") return contentMessages(item.role, item.content);
  if (item.type === "function_call") return toolUse(item.name, parseRecord(String(item.arguments)));
  if (item.type === "local_shell_call") return toolUse("shell", item.action);
  return item.type === "custom_tool_call" ? toolUse(item.name, item.input) : [];
}

export function messagesOf(record: TranscriptRecord): Message[] {
  const { type, payload, message, attachment } = record;
  // Codex's other records repeat these items as events.
  if (payload) return type === "response_item" ? codexMessages(payload) : [];
  if (record.isMeta || record.isSidechain || record.isCompactSummary || record.isApiErrorMessage) return [];
  // What the person types while the agent is at work.
  if (attachment?.type === "queued_command") return contentMessages("user", attachment.prompt);
  return message ? contentMessages(type, message.content) : codexMessages(record);
}

export function originOf({ type, sessionId, payload }: TranscriptRecord): string | undefined {
  if (type === "session_meta" && payload?.id) return `codex:${payload.id}`;
  return sessionId && `claude-code:${sessionId}`;
}
