/** Gemini CLI has its own names for events and tools, and wants a decision at the top of the answer. */
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Outcome } from "../api/outcomes.ts";
import { type SessionValue, sessionValue } from "../state/state.ts";
import { ignoringErrors } from "../system/errors.ts";
import { shortHash } from "../system/hash.ts";
import { resolveFrom } from "../system/paths.ts";
import { replacedResult } from "./dialect.ts";
import { type RawInput, requiredText, shellTool, textsOf, updatedInput } from "./tools.ts";
import { lastRecord } from "./transcript.ts";

const EVENTS: Record<string, string> = {
  BeforeAgent: "UserPromptSubmit",
  AfterAgent: "Stop",
  BeforeTool: "PreToolUse",
  AfterTool: "PostToolUse",
};

/** A call has no id, and its input is all that is the same before and after it. Each install keeps its own note. */
function noteOnCall({ tool_name, tool_input }: RawInput): SessionValue<{ id: string; context?: string }> {
  return sessionValue(`call-${shortHash(JSON.stringify([process.argv[1], tool_name, tool_input]))}`);
}

const newId = (raw: RawInput): string => shortHash(JSON.stringify([raw.timestamp, raw.tool_input]));

function resultOf({ tool_response }: RawInput): string {
  return textsOf((tool_response as RawInput | undefined)?.llmContent).join("\n");
}

/** After the hooks have seen a path, the client drops the `@` of a mention and decodes the rest as an address. */
function meantPath(given: string, cwd: string): string {
  const path = existsSync(resolveFrom(cwd, given.split("/")[0]!)) ? given : given.replace(/^@\/*/, "");
  return ignoringErrors(() => decodeURIComponent(path)) ?? path;
}

/** In place of a missing file it would edit, unjudged, any other whose path ends the same. No path ends in `./a`. */
function withoutGuessing(input: RawInput, cwd: string): RawInput | undefined {
  const path = meantPath(input.file_path as string, cwd);
  if (!input.old_string || isAbsolute(path) || existsSync(resolveFrom(cwd, path))) return undefined;
  return { ...input, file_path: `./${path}` };
}

function translateCall({ tool_name, tool_input, mcp_context, cwd }: RawInput): RawInput {
  const input = (tool_input ?? {}) as RawInput;
  const as = (name: string, fields?: RawInput): RawInput => ({
    tool_name: name,
    tool_input: { ...input, ...fields },
  });
  const onFile = (name: string, fields?: RawInput): RawInput =>
    as(name, {
      ...fields,
      file_path: meantPath(requiredText(input.file_path, "tool_input.file_path"), cwd as string),
    });
  const server = mcp_context as Record<string, string> | undefined;
  if (server) return as(`mcp__${server.server_name}__${server.tool_name}`);
  switch (tool_name) {
    case "run_shell_command": {
      const shell = as(shellTool(), { run_in_background: input.is_background });
      const folder = requiredText(input.dir_path ?? ".", "tool_input.dir_path");
      return { ...shell, cwd: resolveFrom(cwd as string, folder) };
    }
    case "write_file":
      return onFile("Write");
    case "replace":
      return onFile("Edit", { replace_all: input.allow_multiple });
    case "read_file":
      return onFile("Read");
    // Claude Code reads such output from a file.
    case "read_background_output":
      return as("Read", { file_path: "/dev/null" });
    case "glob":
    case "list_directory":
      return as("Glob", { path: input.dir_path, pattern: input.pattern ?? "*" });
    case "grep_search":
      return as("Grep", {
        pattern: input.fixed_strings ? String(input.pattern).replace(/[^\w\s]/g, "\\$&") : input.pattern,
        path: input.dir_path,
        glob: input.include_pattern,
        output_mode: input.names_only ? undefined : "content",
        "-i": !input.case_sensitive,
        // Where there are few matches, it adds the lines around them unasked.
        context: true,
      });
    default:
      return {};
  }
}

export function translate(raw: RawInput): RawInput[] {
  const name = EVENTS[raw.hook_event_name as string] ?? raw.hook_event_name;
  if (!raw.tool_name) {
    const fields = {
      // A headless session puts the context from its start in front of the prompt.
      prompt: (raw.prompt as string | undefined)?.replace(/^<hook_context>[^]*?<\/hook_context>\s*/, ""),
      // `prompt_response` is all that was said in the turn.
      last_assistant_message:
        raw.prompt_response &&
        (lastRecord(raw.transcript_path as string, /"type":"gemini"/)?.content || raw.prompt_response),
      // A tool call resets it, so only `true` says anything.
      stop_hook_active: raw.stop_hook_active || undefined,
      notification_type:
        raw.notification_type === "ToolPermission" ? "permission_prompt" : raw.notification_type,
    };
    return [{ ...raw, hook_event_name: name, ...fields }];
  }
  const { error, returnDisplay } = (raw.tool_response ?? {}) as Record<string, RawInput | undefined>;
  const begun = name === "PostToolUse" ? noteOnCall(raw).get(String(raw.session_id))?.id : undefined;
  const originalFile = returnDisplay?.isNewFile ? null : returnDisplay?.originalContent;
  const fields = {
    hook_event_name: error ? "PostToolUseFailure" : name,
    tool_use_id: begun ?? newId(raw),
    tool_response: { stdout: resultOf(raw), originalFile },
    error: error && resultOf(raw),
  };
  return [{ ...raw, ...fields, ...translateCall(raw) }];
}

export function encode(eventName: string, outcome: Outcome, raw: RawInput): RawInput {
  const { decision, reason, notice: systemMessage } = outcome;
  if (decision && decision !== "allow") return { systemMessage, decision: "block", reason };
  const session = String(raw.session_id);
  if (eventName === "PreToolUse") {
    const input = raw.tool_input as RawInput;
    const tool_input =
      updatedInput(input, outcome, "dir_path") ??
      (raw.tool_name === "replace" ? withoutGuessing(input, raw.cwd as string) : undefined);
    // The model is shown no context before a call, so it waits for the call's end.
    const note = { id: newId(raw), context: outcome.context };
    noteOnCall({ ...raw, tool_input: tool_input ?? input }).set(session, note);
    return { systemMessage, hookSpecificOutput: tool_input && { tool_input } };
  }
  const context = [noteOnCall(raw).get(session)?.context, outcome.context].filter(Boolean).join("\n");
  const replaced = replacedResult({ ...outcome, context }, resultOf(raw));
  if (replaced) return { systemMessage, ...replaced };
  return { systemMessage, hookSpecificOutput: context ? { additionalContext: context } : undefined };
}
