/** Copilot CLI runs the same settings with other field names. Its payloads are rewritten as Claude Code's. */
import { readState } from "../state/state.ts";
import { shortHash } from "../system/hash.ts";
import { homeFolder } from "../system/paths.ts";
import { patchAsCalls } from "./patch.ts";
import { type RawInput, shellTool } from "./tools.ts";

const FILE_TOOLS = ["Write", "Edit", "Read"];

export function isCopilot(raw: RawInput): boolean {
  const input = (raw.tool_input ?? {}) as RawInput;
  const hasOwnFileInput =
    FILE_TOOLS.includes(raw.tool_name as string) && (typeof input === "string" || input.path);
  return Boolean((raw.timestamp && !raw.permission_mode) || raw.tool_result || hasOwnFileInput);
}

/** An MCP tool is `<server>-<tool>`, and both may hold hyphens. Unless the server is known, each reading is judged. */
function mcpCalls(tool: string): RawInput[] {
  const cuts = [...tool.matchAll(/-/g)].map((hyphen) => tool.slice(0, hyphen.index));
  const home = process.env.COPILOT_HOME || `${homeFolder()}/.copilot`;
  const known = cuts.filter(
    (server) =>
      server === "github-mcp-server" ||
      [`${home}/mcp-config.json`, ".mcp.json"].some(
        (file) => readState<{ mcpServers?: RawInput }>(file)?.mcpServers?.[server],
      ),
  );
  return (known[0] ? known : cuts).map((server) => ({
    tool_name: tool.replace(`${server}-`, `mcp__${server}__`),
  }));
}

/** One Copilot call can stand for several: a patch of many files, a search of many folders. */
function translateCall(tool: string, input: RawInput | string): RawInput[] {
  if (typeof input === "string") return tool === "Edit" ? patchAsCalls(input) : [{ tool_input: {} }];
  if (tool.includes("-")) return mcpCalls(tool);
  if (FILE_TOOLS.includes(tool)) {
    const { path, file_text, old_str, new_str } = input;
    const renamed = { file_path: path, content: file_text, old_string: old_str, new_string: new_str };
    return [{ tool_input: { ...renamed, ...input } }];
  }
  if (tool === "Bash") {
    const run_in_background = input.mode === "async" || input.detach === true;
    return [{ tool_name: shellTool(), tool_input: { ...input, run_in_background } }];
  }
  const paths = [input.paths ?? []].flat();
  return paths.length > 0 ? paths.map((path) => ({ tool_input: { ...input, path } })) : [{}];
}

export function fromCopilot(raw: RawInput): RawInput[] {
  switch (raw.hook_event_name) {
    // PermissionRequest has another shape altogether, and PreToolUse has already seen its call.
    case undefined:
      return [];
    case "SessionStart":
      return [{ ...raw, source: raw.source === "new" ? "startup" : raw.source }];
    case "UserPromptSubmit":
      // A subagent's task and a gate's reason come back as prompts.
      return [raw.agent_id || /^\[[\w-]+\] /.test(String(raw.prompt)) ? { ...raw, source: "system" } : raw];
    case "Stop":
      // A subagent gets SubagentStop as well.
      return raw.agent_id ? [] : [raw];
  }
  if (!raw.tool_name) return [raw];
  const tool_response = { stdout: (raw.tool_result as RawInput | undefined)?.text_result_for_llm };
  return translateCall(raw.tool_name as string, (raw.tool_input ?? {}) as RawInput).map((call, index) => ({
    ...raw,
    // Copilot gives a call no id, but its input is the same before and after.
    tool_use_id: `${shortHash(JSON.stringify(raw.tool_input ?? ""))}-${index}`,
    tool_response,
    ...call,
  }));
}
