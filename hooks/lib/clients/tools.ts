/** Claude Code's tools as typed calls, and the texts in their results. */
import { existsSync, statSync } from "node:fs";
import {
  changesFile,
  type FinishedCall,
  type ToolCall,
  type ToolInput,
  type ToolKind,
} from "../api/events.ts";
import type { Outcome } from "../api/outcomes.ts";
import { resolveFrom } from "../system/paths.ts";
import { NOTE_TOOL } from "./mod/contract.ts";

export type RawInput = Record<string, unknown>;

const TOOLS_BY_KIND: Record<ToolKind, string> = {
  shell: "Bash|Monitor|PowerShell",
  read: "Read",
  grep: "Grep",
  glob: "Glob",
  write: "Write",
  edit: "Edit",
  notebook: "NotebookEdit",
  note: NOTE_TOOL,
};

export const TOOL_KINDS = Object.keys(TOOLS_BY_KIND);

/** The client's matcher for a kind of tool, or for a tool's name in which `*` stands for any text. */
export function toolMatcher(tool: string): string {
  if (Object.hasOwn(TOOLS_BY_KIND, tool)) return TOOLS_BY_KIND[tool as ToolKind];
  // Copilot CLI matches an MCP tool as `<server>-<tool>`. No built-in tool has a hyphen.
  if (tool === "mcp__*") return "^(?:mcp__|.*-).*$";
  return /^[\w-]+$/.test(tool) ? tool : `^${tool.replace(/[^\w*-]/g, "\\$&").replaceAll("*", ".*")}$`;
}

/** The tool that stands for another client's only shell tool. */
export const shellTool = (): string => (process.platform === "win32" ? "PowerShell" : "Bash");

/** Not zod, whose loading alone would be a third of a quiet hook's time. */
export function requiredText(value: unknown, label: string): string {
  if (typeof value === "string") return value;
  throw new Error(`${label} must be of type string`);
}

function shell(kind: "bash" | "powershell", input: RawInput): ToolInput {
  const command = requiredText(input.command, "tool_input.command");
  const background = input.run_in_background === true;
  const unsandboxed = input.dangerouslyDisableSandbox ? true : undefined;
  return { kind: "shell", shell: kind, command, background, unsandboxed };
}

function decodeInput(tool: string, input: RawInput, cwd: string): ToolInput {
  // A missing field is an error unless it has a fallback.
  const text = (key: string, fallback?: string): string =>
    requiredText(input[key] ?? fallback, `tool_input.${key}`);
  const path = (key: string, fallback?: string): string => resolveFrom(cwd, text(key, fallback));
  switch (tool) {
    case "Bash":
      return shell("bash", input);
    case "PowerShell":
      return shell("powershell", input);
    case "Monitor":
      return input.command === undefined
        ? { kind: "other" }
        : shell("bash", { ...input, run_in_background: true });
    case "Write":
      return { kind: "write", path: path("file_path"), content: text("content", "") };
    case "Edit":
      return {
        kind: "edit",
        path: path("file_path"),
        oldText: text("old_string", ""),
        newText: text("new_string", ""),
        replaceAll: input.replace_all === true,
      };
    case "NotebookEdit":
      return { kind: "notebook", path: path("notebook_path"), source: text("new_source", "") };
    case "Read":
      return { kind: "read", path: path("file_path") };
    case NOTE_TOOL:
      return { kind: "note", path: path("file_path", ".") };
    case "Glob":
      return { kind: "glob", path: path("path", "."), pattern: text("pattern") };
    case "Grep":
      return {
        kind: "grep",
        path: path("path", "."),
        pattern: text("pattern"),
        glob: text("glob", "") || undefined,
        fileType: text("type", "") || undefined,
        ignoreCase: input["-i"] === true,
        multiline: input.multiline === true,
        showsLines: input.output_mode === "content",
        withContext: ["-A", "-B", "-C", "context"].some((key) => input[key]) || undefined,
        onlyMatching: input["-o"] === true || undefined,
      };
    default:
      return { kind: "other" };
  }
}

export function decodeCall(raw: RawInput, cwd: string): ToolCall {
  const tool = requiredText(raw.tool_name, "tool_name");
  const id = typeof raw.tool_use_id === "string" ? raw.tool_use_id : "";
  const input = (raw.tool_input ?? {}) as RawInput;
  return { ...decodeInput(tool, input, cwd), tool, id, input };
}

/** The call as it will be made once these fields of its input are replaced. */
export function rewrittenCall({ tool, id, input }: ToolCall, fields: RawInput, cwd: string): ToolCall {
  return decodeCall({ tool_name: tool, tool_use_id: id, tool_input: { ...input, ...fields } }, cwd);
}

// A batch marks no call as failed, so the client's wording is all there is to go by.
const DECLINED = /^(Claude requested permissions|Permission (to|for) |The user doesn't want)/;
const FAILED = /^(<tool_use_error>|\w+:\w+ hook |Hook \w+:\w+ |\[Request interrupted|Exit code \d)/;
// A batch holds the input as the model sent it. After a redirect only the result names the real file.
const WRITTEN_FILE =
  /^(?:The file (.+?) has been updated|File created successfully at: (.+?)(?: \(file state|$))/;

const CELL_CHANGED = /^(Updated|Inserted|Deleted) cell/;

function changedJustNow(path: string): boolean {
  return existsSync(path) && Date.now() - statSync(path).ctimeMs < 5000;
}

export function decodeFinishedCall(raw: RawInput, cwd: string): FinishedCall {
  const result = raw.error ?? raw.tool_response ?? "";
  const details = (typeof result === "object" ? result : {}) as RawInput;
  // The details of other tools repeat their input, or describe the run.
  const isAllText = Array.isArray(result) || /^(?:Read$|Grep$|mcp__)/.test(String(raw.tool_name));
  const response = (isAllText ? textsOf(result) : [result, details.stdout, details.stderr])
    .filter((part) => typeof part === "string" && part)
    .join("\n");
  const declined = typeof raw.tool_response === "string" && DECLINED.test(raw.tool_response);
  const outcome = {
    response,
    declined,
    failed: raw.error !== undefined || declined || (typeof result === "string" && FAILED.test(result)),
    original: details.originalFile as string | null | undefined,
    durationMs: typeof raw.duration_ms === "number" ? raw.duration_ms : undefined,
  };
  let call: ToolCall;
  try {
    call = decodeCall(raw, cwd);
  } catch {
    // The model's malformed calls are listed too. They never ran.
    return { kind: "other", id: "", tool: String(raw.tool_name), input: {}, ...outcome, failed: true };
  }
  const [, updated, created] = WRITTEN_FILE.exec(response) ?? [];
  const written = updated ?? created;
  if (!changesFile(call)) return { ...call, ...outcome };
  if (written) return { ...call, ...outcome, path: resolveFrom(cwd, written) };
  // Another tool's hook refuses in words of its own, so the disk has to settle it.
  const unconfirmed = typeof result === "string" && result !== "" && !CELL_CHANGED.test(result);
  return { ...call, ...outcome, failed: outcome.failed || (unconfirmed && !changedJustNow(call.path)) };
}

/** The client replaces a call's whole input, so the other fields go along. A search need not have named its folder. */
export function updatedInput(original: RawInput, outcome: Outcome, folderKey = "path"): RawInput | undefined {
  const { input, redirectTo } = outcome;
  if (!input && !redirectTo) return undefined;
  const key = ["file_path", "notebook_path", "paths", "path"].find((each) => each in original) ?? folderKey;
  return { ...original, ...input, ...(redirectTo && { [key]: redirectTo }) };
}

/** These fields name things, or hold a picture. */
const NOT_TEXT = /^(?:type|mode|filePath|mimeType|media_type|base64|blob|image_data)$/;

function isPicture(text: string): boolean {
  return text.length > 4096 && !/[^\w+/=]/.test(text.replace(/^data:[^,]*,/, ""));
}

/** A result of the same shape, which the client insists on, with each text changed. */
export function mapTexts(result: unknown, change: (text: string) => string): unknown {
  if (typeof result === "string") return isPicture(result) ? result : change(result);
  if (Array.isArray(result)) return result.map((each) => mapTexts(each, change));
  if (typeof result !== "object" || !result) return result;
  return Object.fromEntries(
    Object.entries(result).map(([key, value]) => [key, NOT_TEXT.test(key) ? value : mapTexts(value, change)]),
  );
}

/** The texts in a tool's result, whatever its shape. */
export function textsOf(result: unknown): string[] {
  const texts: string[] = [];
  mapTexts(result, (text) => (texts.push(text), text));
  return texts;
}
