import { expect, onTestFinished, test, vi } from "vitest";
import { decodeEvents } from "../../../../hooks/lib/clients/decode.ts";
import { encodeReply } from "../../../../hooks/lib/clients/encode.ts";
import { bash, batch, before, edit, write } from "../../../../hooks/lib/testing/payloads.ts";
import { workspace, writeFiles } from "../../../support/workspace.ts";

const decode = (payload): any[] => decodeEvents({ cwd: "/p", ...payload });
const copilotCalls = (tool_name, tool_input) =>
  decode({ hook_event_name: "PreToolUse", timestamp: "2027", tool_name, tool_input }).map(({ call }) => call);

test.for([
  [bash("ls"), { kind: "shell", shell: "bash", command: "ls", background: false }],
  [
    { tool: "Monitor", input: { command: "ls" } },
    { kind: "shell", background: true },
  ],
  [{ tool: "Monitor", input: { ws: {} } }, { kind: "other" }],
  [write("a/../b", "x"), { kind: "write", path: "/p/b", content: "x" }],
  [
    { tool: "NotebookEdit", input: { notebook_path: "n", new_source: "1" } },
    { kind: "notebook", path: "/p/n" },
  ],
  [
    { tool: "Grep", input: { pattern: "x" } },
    { kind: "grep", path: "/p", showsLines: false },
  ],
  [{ tool: "mcp__a__b", input: { command: 1 } }, { kind: "other" }],
])("%j is decoded", ([call, expected]) => {
  expect(decode(before(call))[0].call).toMatchObject(expected!);
});

test.for([
  ["File created successfully at: /p/a (file state is current)", { failed: false, path: "/p/a" }],
  ["The file /p/copy of a has been updated successfully.", { failed: false, path: "/p/copy of a" }],
  ["<tool_use_error>File does not exist.</tool_use_error>", { failed: true }],
  ["Claude requested permissions to write to /p/a, but you haven't granted it yet.", { failed: true }],
  ["Another tool's hook says no", { failed: true }],
] as const)("an edit in a batch that ended with %j", ([response, expected]) => {
  expect(decode(batch({ ...edit("a", "1", "2"), response }))[0].calls[0]).toMatchObject(expected);
});

test("a malformed call does not spoil its batch", () => {
  const [{ calls }] = decode(batch({ tool: "Write", input: {} }, bash("ls")));
  expect(calls).toMatchObject([{ kind: "other", failed: true }, { kind: "shell" }]);
});

test("Copilot's field names are understood", () => {
  expect(copilotCalls("Write", { path: "/p/a", file_text: "x" })).toMatchObject([
    { path: "/p/a", content: "x" },
  ]);
  expect(copilotCalls("Edit", { path: "/p/a", old_str: "1", new_str: "2" })).toMatchObject([
    { newText: "2" },
  ]);
  expect(copilotCalls("Grep", { pattern: "x", paths: ["a", "b"] })).toMatchObject([
    { path: "/p/a" },
    { path: "/p/b" },
  ]);
});

test.for([
  ["my-forge-delete-branch", ["mcp__my-forge__delete-branch"]],
  ["github-mcp-server-get_me", ["mcp__github-mcp-server__get_me"]],
  ["db-drop-table", ["mcp__db__drop-table", "mcp__db-drop__table"]],
] as const)("Copilot's MCP tool %s is read as %j", ([tool, names]) => {
  const { home } = workspace({}, { git: false });
  writeFiles(home, { ".copilot/mcp-config.json": { mcpServers: { "my-forge": {} } } });
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(copilotCalls(tool, {}).map((call) => call.tool)).toEqual(names);
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, `${home}/elsewhere`);
  vi.stubEnv("COPILOT_HOME", `${home}/.copilot`);
  expect(copilotCalls(tool, {}).map((call) => call.tool)).toEqual(names);
});

test("a patch is judged file by file", () => {
  const patch = ["*** Begin Patch", "*** Add File: n", "+hi", "*** Delete File: it's", "*** Update File: a"];
  patch.push("*** Move to: b", "@@ top", " same", "-old", "+new", "*** End Patch");
  expect(copilotCalls("Edit", patch.join("\n"))).toMatchObject([
    { kind: "write", path: "/p/n", content: "hi\n" },
    { kind: "shell", command: `rm -- 'it'\\''s'` },
    { kind: "edit", path: "/p/a", oldText: "same\nold\n", newText: "same\nnew\n" },
    { kind: "shell", command: "mv -- a b" },
    { kind: "edit", path: "/p/b", newText: "same\nnew\n" },
  ]);
});

test("nothing to say prints nothing", () => {
  expect(encodeReply("Stop", {})).toEqual({ exitCode: 0 });
});

function underClient(name) {
  vi.stubEnv("AI_AGENT", name);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test.for([
  { client: "claude-code_2-1-358_harness", event: "Stop", asContext: true },
  { client: "claude-code_2-10-0_harness", event: "SubagentStop", asContext: true },
  { client: "claude-code_2-1-358_harness", event: "TaskCompleted" },
  { client: "claude-code_2-1-99_harness", event: "Stop" },
  // Another client that Claude Code's agent has started.
  { client: "claude-code_2-1-358_agent", event: "Stop" },
  { client: "claude-code_2-1-358_harness", event: "Stop", raw: { timestamp: "2027" } },
  { client: "claude-code_2-1-358_harness", event: "Stop", reason: "x".repeat(10_001) },
  { client: "claude-code_2-1-358_harness", event: "Stop", reason: "" },
])("a gate's reason is context only where that holds the agent: %$", (row) => {
  const { client, event, raw, reason = "why", asContext } = row;
  underClient(client);
  expect(JSON.parse(encodeReply(event, { decision: "keep-working", reason }, raw).stdout!)).toEqual(
    asContext
      ? { hookSpecificOutput: { hookEventName: event, additionalContext: reason } }
      : { decision: "block", reason },
  );
});

test("a gate sends the agent back in the way that each event needs", () => {
  underClient(undefined);
  const outcome = { decision: "keep-working", reason: "why" } as const;
  expect(JSON.parse(encodeReply("Stop", outcome).stdout!)).toEqual({ decision: "block", reason: "why" });
  expect(encodeReply("TaskCompleted", outcome)).toEqual({ exitCode: 2, stderr: "why" });
});
