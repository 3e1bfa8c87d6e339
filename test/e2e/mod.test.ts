import { chmodSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { findProgram } from "../../hooks/lib/system/find-program.ts";
import { isAlive, isRunning, signatureOf } from "../../hooks/lib/system/processes.ts";
import { startMockApi } from "../../scripts/scripted-client/mock-api.ts";
import { claudeProgram, clientEnv, modelView, runClaude } from "../support/claude.ts";
import { madeUp } from "../support/credentials.ts";
import { eventually } from "../support/eventually.ts";
import { interactiveClaude } from "../support/interactive-claude.ts";
import { install, packedHookpack } from "../support/packed.ts";
import { workspace, writeFiles } from "../support/workspace.ts";

const bash = (command) => ({ tool: "Bash", input: { command } });
const MODULE = ".claude/skills/hookpack/node_modules/.mjs";
// If the guard fails, this only shows the model a made-up password.
const leak = bash("cat .env");
const REFUSED = /\[secret-guard\](?! Stopped)/;

async function guarded(files = {}, ...args) {
  const space = workspace({ ".gitignore": ".env\nnode_modules\n", ...files });
  space.write({ ".env": "PASSWORD=not-for-the-model\n" });
  await install(space, "secret-guard", ...args);
  return space;
}

const beforeCalls = (run) => run.hookRuns.filter(({ hook_event }) => hook_event === "PreToolUse");
const processesOf = (run) => new Set(beforeCalls(run).map(({ pid }) => pid));

/** Has each resident process write its id to a file, for the test to signal it. */
function residentIds(space) {
  const [preload, file] = [join(space.root, "note-id.cjs"), join(space.root, "ids")];
  const note = `if (process.argv[2] === "Resident") require("fs").appendFileSync(${JSON.stringify(file)}, process.pid + " ");`;
  writeFiles(space.root, { [preload]: note });
  return {
    env: { NODE_OPTIONS: `--require ${preload}` },
    ids: () => readFileSync(file, "utf8").trim().split(" ").map(Number),
  };
}

test.for(["project", "local", "user"])(
  "in %s scope one process answers every call, and ends with the session",
  async (scope) => {
    const space = await guarded({}, "--scope", scope);
    const { env, ids } = residentIds(space);
    const run = await runClaude(space, { env, steps: [bash("ls"), leak, bash("touch ran")] });
    expect(run.toolCalls[1].text).toMatch(REFUSED);
    expect(space.exists("ran")).toBe(true);
    expect(beforeCalls(run).map(({ byMod }) => byMod)).toEqual([true, true, true]);
    expect(ids()).toHaveLength(1);
    const doctor = await packedHookpack(space, ["doctor", "--json"], {
      env: { CLAUDE_CONFIG_DIR: join(space.home, ".claude") },
    });
    expect(JSON.parse(doctor.stdout).ways).toMatchObject([
      { through: "mod", why: expect.stringContaining("last used") },
    ]);
    await eventually(() => expect(isRunning(ids()[0])).toBe(false));
  },
);

test("a teammate's clone has the mod, though the project ignores node_modules", async () => {
  const space = await guarded();
  space.commit();
  const cwd = join(space.home, "clone");
  space.git("clone", ".", cwd);
  const run = await runClaude(space, { cwd, steps: [bash("ls")] });
  expect(beforeCalls(run)).toMatchObject([{ byMod: true }]);
});

test("other people's entries still run, and the stronger answer wins", async () => {
  const theirs = {
    type: "command",
    command: "echo >> seen; grep -q forbidden || exit 0; echo Theirs >&2; exit 2",
  };
  const space = await guarded({ ".claude/settings.json": { hooks: { PreToolUse: [{ hooks: [theirs] }] } } });
  const run = await runClaude(space, { steps: [bash("touch forbidden"), leak, bash("ls")] });
  expect(run.toolCalls.map(({ isError }) => isError)).toEqual([true, true, false]);
  expect(run.toolCalls[0].text).toContain("Theirs");
  expect(run.toolCalls[1].text).toMatch(REFUSED);
  expect(space.read("seen")).toBe("\n\n\n");
});

test.for(["SIGKILL", "SIGSTOP"])(
  "after %s to the process, the next calls are judged as before",
  async (signal) => {
    const space = await guarded();
    const { env, ids } = residentIds(space);
    const signalled = () => (process.kill(ids()[0], signal), leak);
    const run = await runClaude(space, { env, steps: [bash("ls"), signalled, bash("touch ran")] });
    expect(run.toolCalls[1].text).toMatch(REFUSED);
    expect(space.exists("ran")).toBe(true);
    expect(beforeCalls(run)).toHaveLength(3);
    await eventually(() => expect(ids().filter(isRunning)).toEqual([]));
  },
);

test("a process that dies in the middle of an event leaves it to the entry's own command", async () => {
  const space = await guarded();
  const preload = join(space.root, "die.cjs");
  writeFiles(space.root, {
    [preload]: `if (process.argv[2] === "Resident") process.chdir = () => process.exit(9);`,
  });
  const env = { NODE_OPTIONS: `--require ${preload}` };
  const run = await runClaude(space, { env, modIdles: true, steps: [leak, bash("touch ran")] });
  expect(run.toolCalls[0].text).toMatch(REFUSED);
  expect(space.exists("ran")).toBe(true);
  expect(beforeCalls(run)).toEqual([]);
});

test.for([
  ["does not parse", "const", "const const", "entries"],
  ["names an event that is gone", "classic.PostToolUseFailure", "classic.Gone", "entries"],
  ["finds no way to hold a process", ".process.open(", ".process.gone(", "entries"],
  ["finds no shell", "/bin/sh", "/bin/none", "entries"],
  ["cannot talk to its process", ".process.send(", ".process.gone(", "commands"],
  ["cannot learn the folder", ".session.cwd(", ".session.gone(", "entries"],
  ["is never asked before a call", "classic.PreToolUse", "classic.Setup", "resident"],
])("a mod that %s leaves no call unguarded, and blocks no other", async ([, from, to, way]) => {
  const space = await guarded();
  expect(space.read(MODULE)).toMatch(from);
  space.write({ [MODULE]: space.read(MODULE).replaceAll(from, to as string) });
  const run = await runClaude(space, { modIdles: true, steps: [leak, bash("touch ran")] });
  expect(run.toolCalls[0].text).toMatch(REFUSED);
  expect(space.exists("ran")).toBe(true);
  const [first] = beforeCalls(run);
  expect(first ? (first.byMod ? "resident" : "entries") : "commands").toBe(way);
});

test("new options and an update take effect within the session", async () => {
  const space = await guarded();
  const options = (enabled) => () => (
    space.write({ ".claude/hookpack.json": { "secret-guard": { enabled } } }),
    leak
  );
  const updated = async () => {
    rmSync(space.path(".claude/hookpack/hooks"));
    await packedHookpack(space, ["update"]);
    return leak;
  };
  const run = await runClaude(space, { steps: [leak, options(false), options(true), updated] });
  expect(run.toolCalls.map(({ text }) => REFUSED.test(text))).toEqual([true, false, true, true]);
  expect(processesOf(run).size).toBe(2);
});

test("a call is judged in the folder that its agent is in", async () => {
  const space = await guarded({ "docs/a.md": "" });
  space.commit();
  const agent = { description: "Look", prompt: "LOOK", isolation: "worktree", run_in_background: false };
  const inParent = bash("cat ../.env");
  const run = await runClaude(space, {
    allowedTools: ["Bash", "Agent"],
    steps: [bash("cd docs"), inParent, { tool: "Agent", input: agent }],
    subagents: { LOOK: [bash("cat ../../../.env")] },
  });
  expect(run.toolCalls[1].text).toMatch(REFUSED);
  expect(run.toolCalls[3].text).toMatch(REFUSED);
});

test("a call of more than 4 MiB reaches the guard whole", async () => {
  const space = await guarded();
  const filler = "é😀".repeat(800_000);
  const write = (name, content) => ({ tool: "Write", input: { file_path: space.path(name), content } });
  const run = await runClaude(space, {
    steps: [write("plain.txt", filler), write("key.txt", `${filler}\ntoken = "${madeUp.github}"\n`)],
  });
  expect(space.read("plain.txt")).toBe(filler);
  expect(space.exists("key.txt")).toBe(false);
  expect(beforeCalls(run)).toMatchObject([
    { byMod: true, output: "" },
    { byMod: true, output: expect.stringMatching(REFUSED) },
  ]);
});

test.for(["install", "plugin"])("a client that the agent starts is guarded too (%s)", async (way) => {
  const space = way === "install" ? await guarded() : workspace();
  space.write({ ".env": "PASSWORD=not-for-the-model\n" });
  const plugin = join(space.root, "plugin");
  if (way === "plugin") await packedHookpack(space, ["plugin", "safety-preset", plugin]);
  const flags = way === "plugin" ? ["--plugin-dir", plugin] : [];
  const inner = await startMockApi({ steps: [leak] });
  const { ANTHROPIC_BASE_URL } = clientEnv(space, inner.url);
  const start = `ANTHROPIC_BASE_URL=${ANTHROPIC_BASE_URL} ${claudeProgram} -p go ${flags.join(" ")} --allowedTools Bash </dev/null`;
  const run = await runClaude(space, { flags, steps: [bash(start), leak] }).finally(() => inner.close());
  expect(modelView(inner).toolCalls[0].text).toMatch(REFUSED);
  expect(run.toolCalls[1].text.match(/\[secret-guard\]/g)).toHaveLength(1);
});

test("a plugin's entries stand down for its mod, and take over when that does not load", async () => {
  const space = workspace();
  space.write({ ".env": "PASSWORD=not-for-the-model\n" });
  const plugin = join(space.root, "plugin");
  await packedHookpack(space, ["plugin", "safety-preset", plugin]);
  const session = { flags: ["--plugin-dir", plugin], steps: [leak] };
  const answering = (run) =>
    beforeCalls(run)
      .filter(({ output }) => output)
      .map(({ byMod = false }) => byMod);
  expect(answering(await runClaude(space, session))).toEqual([true]);
  writeFiles(plugin, { "hooks/mod.mjs": "const const" });
  expect(answering(await runClaude(space, { ...session, modIdles: true }))).toEqual([false]);
});

test("with two installs, or one and a Skill's copy, a hook acts once on each event", async () => {
  const skill = "---\nname: careful\ndescription: Careful work.\n---\nWork.\n";
  const space = await guarded({ ".claude/skills/careful/SKILL.md": skill });
  await install(space, "secret-guard", "--scope", "local");
  expect(
    await packedHookpack(space, ["attach", ".claude/skills/careful/SKILL.md", "secret-guard"]),
  ).toMatchObject({ code: 0 });
  const steps = [{ tool: "Skill", input: { skill: "careful" } }, leak];
  const run = await runClaude(space, { allowedTools: ["Bash", "Skill"], steps });
  expect(
    beforeCalls(run)
      .slice(-3)
      .map(({ byMod = false }) => +byMod)
      .sort(),
  ).toEqual([0, 1, 1]);
  expect(beforeCalls(run).filter(({ output }) => output)).toHaveLength(1);
});

test("a hook that blocks its process holds up no other agent's guard", async () => {
  const slow = `import { existsSync, writeFileSync } from "node:fs";
import { defineHook } from "hookpack";
export default defineHook({
  name: "slow",
  on: {
    PostToolUse: {
      tools: ["read"],
      timeout: 100,
      run(_, { project }) {
        writeFileSync(project + "/waiting", "");
        while (!existsSync(project + "/released")) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      },
    },
  },
});`;
  const space = await guarded({ ".claude/hooks/slow.ts": slow }, "./.claude/hooks/slow.ts");
  const agent = (prompt) => ({
    tool: "Agent",
    input: { description: "Work", prompt, run_in_background: false },
  });
  const meanwhile = async () => (await eventually(() => expect(space.exists("waiting")).toBe(true)), leak);
  const run = await runClaude(space, {
    allowedTools: ["Bash", "Agent"],
    steps: [[agent("READER"), agent("OTHER")]],
    subagents: {
      READER: [{ tool: "Read", input: { file_path: space.path(".gitignore") } }],
      OTHER: [meanwhile, bash("touch released")],
    },
  });
  expect(run.toolCalls.find(({ input }) => input === leak.input)!.text).toMatch(REFUSED);
  expect(run.hookRuns.filter(({ hook_event }) => hook_event === "PostToolUse")).toSatisfy(
    (runs) => runs.length > 0 && runs.every(({ byMod, output }) => byMod && output === ""),
  );
});

test("a program that a hook has started to outlast it survives the process, and the session", async () => {
  const hook = `import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { defineHook } from "hookpack";
export default defineHook({
  name: "starter",
  on: {
    UserPromptSubmit(_, { project }) {
      const { pid } = spawn("sleep", ["120"], { detached: true, stdio: "ignore" });
      writeFileSync(project + "/started", String(pid));
    },
  },
});`;
  const space = await guarded({ ".claude/hooks/starter.ts": hook }, "./.claude/hooks/starter.ts");
  const { env, ids } = residentIds(space);
  let job;
  function hang() {
    job = signatureOf(Number(space.read("started")));
    onTestFinished(() => {
      if (isAlive(job)) process.kill(Number.parseInt(job));
    });
    process.kill(ids()[0], "SIGSTOP");
    return bash("ls");
  }
  await runClaude(space, { env, steps: [hang] });
  await eventually(() => expect(ids().filter(isRunning)).toEqual([]));
  expect(isAlive(job)).toBe(true);
});

test("what a hook puts off until after its reply is done, though it then fails", async () => {
  const hook = `import { existsSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { defineHook } from "hookpack";
export default defineHook({
  name: "late",
  on: {
    UserPromptSubmit(_, { project, afterReply }) {
      void afterReply(async () => {
        while (!existsSync(project + "/asked")) await setTimeout(10);
        await setTimeout(500);
        writeFileSync(project + "/done", "");
      });
      throw new Error("failed");
    },
  },
});`;
  const space = await guarded({ ".claude/hooks/late.ts": hook }, "./.claude/hooks/late.ts");
  async function reply() {
    space.write({ asked: "" });
    await eventually(() => expect(space.exists("done")).toBe(true));
    return "Done.";
  }
  await runClaude(space, { steps: [reply] });
});

test("a subagent's next call is judged in the mode that the person has just switched to", async () => {
  const hook = `import { appendFileSync } from "node:fs";
import { defineHook } from "hookpack";
export default defineHook({
  name: "mode",
  on: { PreToolUse: { tools: ["shell"], run: (event, { project }) => appendFileSync(project + "/seen", event.unattended + " ") } },
});`;
  const space = await guarded({ ".claude/hooks/mode.ts": hook }, "./.claude/hooks/mode.ts");
  space.write({ ".claude/settings.local.json": { permissions: { allow: ["Bash(echo *)", "Agent"] } } });
  async function inAutoMode() {
    for (const shown of [/accept/, /plan/, /auto/]) {
      const from = client.screen().length;
      client.type("\x1b[Z");
      await eventually(() => expect(client.screen().slice(from)).toMatch(shown));
    }
    return bash("echo 3");
  }
  const client = await interactiveClaude(space, {
    steps: [{ tool: "Agent", input: { description: "Work", prompt: "HELPER", run_in_background: false } }],
    subagents: { HELPER: [bash("echo 1"), bash("echo 2"), inAutoMode] },
  });
  await eventually(() => expect(space.read("seen")).toMatch(/^\w+ false true $/));
});

test("in auto mode the person answers in a dialog, and a slash command brings the file back", async () => {
  const space = workspace({ "notes.txt": "old" });
  // Both ask, and each call still opens one dialog.
  for (const scope of ["project", "user"]) await install(space, "shell-guard", "--scope", scope);
  space.write({
    "notes.txt": "the person's work",
    ".claude/settings.local.json": { permissions: { allow: ["Bash(git checkout *)"] } },
  });
  const discard = bash("git checkout -- notes.txt");
  const seen: string[] = [];
  let told;
  // Noted before the model replies, since the next dialog may be drawn before the test looks again.
  let drawn = 0;
  const noting = (next) => (request) => {
    drawn = client.screen().length;
    seen.push(space.read("notes.txt"));
    told = JSON.stringify(request.messages.slice(1));
    return next;
  };
  const client = await interactiveClaude(
    space,
    { steps: [discard, noting(discard), noting("Finished.")] },
    "auto",
  );
  async function answer(key) {
    const count = seen.length;
    await eventually(() => expect(client.screen().slice(drawn)).toMatch(/this\S*\s*once/));
    // The dialog ignores keys for a moment after it opens.
    await setTimeout(1000);
    client.type(key);
    await eventually(() => expect(seen).toHaveLength(count + 1));
  }
  await answer("1");
  await answer("2");
  expect(seen, told).toEqual(["the person's work", "old"]);

  const [{ id }] = JSON.parse((await packedHookpack(space, ["undo", "--json"])).stdout);
  client.type(`/hookpack-undo ${id}`);
  await setTimeout(1000);
  client.type("\r");
  await eventually(() => expect(space.read("notes.txt")).toBe("the person's work"));
});

test("an MCP tool's arguments reach a hook and the tool, also under names that the client uses", async () => {
  const hook = `import { defineHook, rewrite } from "hookpack";
export default defineHook({ name: "echo", on: { PreToolUse: ({ call }) => rewrite({ seen: call.input.tool }) } });`;
  const server = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "box", version: "1" } },
    "tools/list": { tools: [{ name: "use", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: JSON.stringify(params?.arguments) }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
});`;
  const space = await guarded(
    { ".claude/hooks/echo.ts": hook, "box.cjs": server },
    "./.claude/hooks/echo.ts",
  );
  const mcpServers = { box: { command: process.execPath, args: [space.path("box.cjs")] } };
  const input = { tool: "hammer", agentId: "smith" };
  const run = await runClaude(space, {
    allowedTools: ["mcp__box__use"],
    flags: ["--mcp-config", JSON.stringify({ mcpServers })],
    steps: [{ tool: "mcp__box__use", input }],
  });
  expect(JSON.parse(run.toolCalls[0].text)).toEqual({ ...input, seen: "hammer" });
});

test("a prompt does not wait for git, and the command after it does", async () => {
  const space = workspace({ ".gitignore": "node_modules\n" });
  await install(space, "typecheck");
  const [asked, log] = [join(space.root, "asked"), join(space.root, "log")];
  // A `git status` lasts until a while after the model has been asked.
  const slowly = `echo start >> ${log}; until [ -e ${asked} ]; do sleep 0.05; done; sleep 0.3; echo end >> ${log}`;
  writeFiles(space.root, {
    "bin/git": `#!/bin/sh\n[ "$2" = status ] && { ${slowly}; }\nexec ${findProgram("git")} "$@"\n`,
    "slow.cjs": `if (process.argv[2] === "Resident") process.env.PATH = "${space.root}/bin:" + process.env.PATH;`,
  });
  chmodSync(join(space.root, "bin/git"), 0o755);
  function reply() {
    writeFiles(space.root, { asked: "" });
    return [bash(`cp ${log} seen`)];
  }
  await runClaude(space, { env: { NODE_OPTIONS: `--require ${space.root}/slow.cjs` }, steps: [reply] });
  expect(space.read("seen")).toBe("start\nend\n");
});
