import { describe, expect, test } from "vitest";
import { patchAsCalls } from "../../../../hooks/lib/clients/patch.ts";
import { guard, on, probePack } from "../../../support/probe-pack.ts";
import { runner, send } from "../../../support/run.ts";
import { workspace } from "../../../support/workspace.ts";

const patchText = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
const call = (hook_event_name, tool_name, tool_input, more = {}) => ({
  hook_event_name,
  tool_name,
  tool_input,
  ...more,
});

test("a patch's header may be indented, but a line of context is no header", () => {
  const patch = patchText("  *** Add File: a", "+1", "*** Update File: b", " *** Delete File: c", "", "+2");
  expect(patchAsCalls(patch.replaceAll("\n", "\r\n")).map(({ tool_input }) => tool_input)).toEqual([
    { file_path: "a", content: "1\n" },
    { file_path: "b", old_string: "*** Delete File: c\n\n", new_string: "*** Delete File: c\n\n2\n" },
  ]);
});

test("a patch in an unknown form is not taken for an empty one", () => {
  expect(() => patchAsCalls(patchText("*** Replace File: a"))).toThrow("names no file");
});

test.for([
  [
    "protect-files",
    "cd src && apply_patch <<'EOF'\n%\nEOF",
    ["*** Update File: ../package-lock.json", "-{}", "+[]"],
  ],
  [
    "rules",
    "cat <<'EOF' | apply_patch\n%\nEOF",
    ["*** Update File: src/a.ts", " console.log(1);", "+console.log(2);"],
  ],
  ["rules", "apply_patch '%'", ["*** Update File: b.ts", "*** Move to: src/b.ts", "-b", "+console.log(2);"]],
  ["shell-guard", "ls; apply_patch '%'", ["*** Add File: c.ts", "+c", "*** Delete File: idea.md"]],
  [undefined, "apply_patch '%'", ["*** Update File: src/a.ts", " console.log(1);", "+run();"]],
] as const)("a patch in a shell command meets %s: %j", async ([hook, line, lines]) => {
  const space = workspace({
    "package-lock.json": "{}\n",
    "src/a.ts": "console.log(1);\n",
    "b.ts": "b\n",
    ".claude/hookpack.json": { rules: { list: [{ files: "src/**", text: "console\\.log", deny: "No." }] } },
  });
  space.write({ "idea.md": "uncommitted\n" });
  const payload = call("PreToolUse", "Bash", { command: line.replace("%", patchText(...lines)) });
  const { reason = "" } = await send(
    space,
    [runner, "PreToolUse", "--codex", "protect-files", "rules", "shell-guard"],
    payload,
  );
  expect(/^\[([\w-]+)\]/.exec(reason)?.[1]).toBe(hook);
});

test.for(["a.txt", "b.txt"])(
  "a file is still the agent's own when a patch of two hunks leaves it as %s",
  async (name) => {
    const space = workspace({ "README.md": "" });
    const before = (tool, command, tool_use_id) =>
      send(
        space,
        [runner, "PreToolUse", "--codex", "shell-guard"],
        call("PreToolUse", tool, { command }, { tool_use_id }),
      );
    await before("apply_patch", patchText("*** Add File: a.txt", "+one", "+and", "+two"), "add");
    space.write({ "a.txt": "one\nand\ntwo\n" });
    const move = name === "a.txt" ? [] : [`*** Move to: ${name}`];
    const hunks = ["@@", "-one", "+1", "@@", "-two", "+2"];
    await before("apply_patch", patchText("*** Update File: a.txt", ...move, ...hunks), "update");
    space.write({ [name]: "1\nand\n2\n" });
    expect((await before("Bash", `rm ${name}`, "own")).decision).toBeUndefined();
    space.write({ [name]: "1\nand the person's\n2\n" });
    expect((await before("Bash", `rm ${name}`, "shared")).decision).toBe("block");
  },
);

describe("Codex", () => {
  const twoFiles = { command: patchText("*** Add File: a", "+1", "*** Add File: b", "+2") };
  const fire = async (fields, payload, event = payload.hook_event_name) =>
    (await probePack(workspace(), { a: fields }).fire(payload, { event, names: ["--codex"] })).output;

  test("is sent no field that would void the answer", async () => {
    const answer = '({ decision: "deny", reason: "no", watch: ["x"], reply: { sessionTitle: "x" } })';
    const prompt = { hook_event_name: "UserPromptSubmit", prompt: "go" };
    expect(await fire(on("UserPromptSubmit", answer), prompt)).toEqual({
      decision: "block",
      reason: "[a] no",
    });
  });

  test("a patch is not allowed for one file's sake, nor run without a hook's change to it", async () => {
    const allowsOne = on(
      "PermissionRequest",
      '({ decision: event.call.path.endsWith("a") ? "allow" : undefined })',
    );
    expect(await fire(allowsOne, call("PermissionRequest", "apply_patch", twoFiles))).toEqual({});
    const rewrites = on("PreToolUse", '({ input: { content: "3" } })');
    expect(await fire(rewrites, call("PreToolUse", "apply_patch", twoFiles))).toMatchObject({
      decision: "block",
    });
  });

  test("the checks get a patch's files as one batch", async () => {
    const counts = on("PostToolBatch", "({ context: `${event.calls.length} calls` })");
    const answer = await fire(counts, call("PostToolUse", "apply_patch", twoFiles), "PostToolBatch");
    expect(answer.hookSpecificOutput).toEqual({
      hookEventName: "PostToolUse",
      additionalContext: "[a] 2 calls",
    });
  });

  test("a request for permission is also a notification", async () => {
    const tells = on("Notification", "({ notice: event.type })");
    const request = call("PermissionRequest", "Bash", { command: "ls" });
    expect(await fire(tells, request)).toEqual({ systemMessage: "[a] permission_prompt" });
  });
});

describe("Gemini CLI", () => {
  const gemini = (hooks) => {
    const pack = probePack(workspace(), hooks);
    return (event, payload) => pack.fire(payload, { event, names: ["--gemini"] });
  };

  test("a gate that never lets go is ended, until the person speaks again", async () => {
    const fire = gemini({
      a: on("Stop", '({ decision: "keep-working", reason: `again ${event.continued}` })'),
      b: on("UserPromptSubmit", "({ notice: `${event.fromPerson}` })"),
    });
    const stop = () => fire("Stop", { hook_event_name: "AfterAgent", stop_hook_active: false });
    const prompt = (text) => fire("UserPromptSubmit", { hook_event_name: "BeforeAgent", prompt: text });
    expect((await prompt((await stop()).reason)).notice).toBe("[b] false");
    for (let round = 2; round <= 8; round++) expect((await stop()).reason).toBe("[a] again true");
    expect((await stop()).output).toEqual({ systemMessage: expect.stringContaining("after 8 rounds") });
    expect((await prompt("[note] my own words")).notice).toBe("[b] true");
    expect((await stop()).reason).toBe("[a] again false");
  });

  test("a call has one id before and after, and its repetition another", async () => {
    const tell = "({ notice: `${event.call.tool} ${event.call.id}` })";
    const fire = gemini({ a: `on: { PreToolUse: (event) => ${tell}, PostToolUse: (event) => ${tell} }` });
    const mcp_context = { server_name: "my_db", tool_name: "query" };
    const at = async (event, name, timestamp) =>
      (await fire(event, call(name, "mcp_my_db_query", {}, { timestamp, mcp_context }))).notice;
    const first = await at("PreToolUse", "BeforeTool", "1");
    expect(first).toContain("mcp__my_db__query");
    expect(await at("PostToolBatch", "AfterTool", "2")).toBe(first);
    expect(await at("PreToolUse", "BeforeTool", "3")).not.toBe(first);
  });

  test("a call that cannot be read is stopped", async () => {
    const fire = gemini({ a: guard(on("PreToolUse", "undefined")) });
    expect((await fire("PreToolUse", call("BeforeTool", "run_shell_command", { command: 1 }))).code).toBe(2);
  });

  test("a search that would show a secret is refused", async () => {
    const space = workspace({ ".env": "PASSWORD=not-for-the-model-8Kq2\n" });
    const search = async (input) =>
      (
        await send(
          space,
          [runner, "PreToolUse", "--gemini", "secret-guard"],
          call("BeforeTool", "grep_search", input),
        )
      ).decision;
    expect(await search({ pattern: "password" })).toBe("block");
    expect(await search({ pattern: "password", names_only: true })).toBeUndefined();
  });
});

describe("Cursor, by its docs", () => {
  const cursor = async (space, event, hook, payload) => {
    const common = { cursor_version: "3.0", conversation_id: "c", cwd: "", workspace_roots: [space.project] };
    return (await send(space, [runner, event, hook], `\uFEFF${JSON.stringify({ ...common, ...payload })}`))
      .stdout;
  };

  test("its calls are judged, an ask is a refusal with a code, and no answer is empty", async () => {
    const space = workspace({ "package-lock.json": "{}\n" });
    space.write({ "idea.md": "uncommitted\n" });
    const before = async (hook, tool, input) =>
      JSON.parse(await cursor(space, "PreToolUse", hook, call("preToolUse", tool, input)));
    expect(await before("shell-guard", "Shell", { command: "ls" })).toEqual({});
    expect((await before("protect-files", "Write", { file_path: "package-lock.json" })).permission).toBe(
      "deny",
    );
    const removal = ["shell-guard", "Delete", { file_path: "idea.md" }] as const;
    const { permission, agent_message } = await before(...removal);
    expect(permission).toBe("deny");
    const prompt = /hp-\w+/.exec(agent_message)![0];
    await cursor(space, "UserPromptSubmit", "shell-guard", { hook_event_name: "beforeSubmitPrompt", prompt });
    expect(await before(...removal)).toEqual({});
    expect((await before("sandbox", "Delete", { file_path: "idea.md" })).permission).toBe("deny");
  });

  test("it gets the session's context", async () => {
    const answer = await cursor(workspace(), "SessionStart", "session-context", {
      hook_event_name: "sessionStart",
    });
    expect(JSON.parse(answer).additional_context).toContain("[session-context]");
  });
});

test.for([
  call("BeforeTool", "run_shell_command", { command: "ls" }),
  call("PreToolUse", "run_in_terminal", { command: "ls" }),
])("the person is told once of a client that cannot be read: %j", async (payload) => {
  const space = workspace();
  const fire = () => send(space, [runner, "PreToolUse", "shell-guard"], payload);
  expect((await fire()).notice).toContain("unknown to hookpack");
  expect((await fire()).silent).toBe(true);
});
