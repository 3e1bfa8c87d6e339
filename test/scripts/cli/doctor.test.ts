import { chmodSync, copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hookpack, standalone } from "../../support/run.ts";
import { workspace } from "../../support/workspace.ts";

const SETTINGS = ".claude/settings.json";
const command = (text, more = {}) => ({ type: "command", command: text, ...more });
const on = (event, entry, group = {}) => ({
  hooks: { [event]: [{ ...group, hooks: [typeof entry === "string" ? command(entry) : entry] }] },
});
const pre = (entry, group = {}) => on("PreToolUse", entry, group);
const says = (json) => `echo '${JSON.stringify(json)}'`;
const answer = (fields) => says({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } });
const skill = (hooks, more = "") => `---\nname: a\n${more}hooks:\n  ${hooks}\n---\nBody\n`;

const script = (event, name, text): [object, object] => [
  on(event, `${name.endsWith(".js") ? "node" : "sh"} "$CLAUDE_PROJECT_DIR/${name}"`),
  { [name]: text },
];

function project(settings, files = {}) {
  const space = workspace({ [SETTINGS]: settings, ...files }, { git: false, name: "my project" });
  const run = (...args) => hookpack(space, ["doctor", "--managed", join(space.root, "managed"), ...args]);
  const check = async () => {
    const { code, stdout, stderr } = await run("--json");
    expect(stderr).toBe("");
    return { code, ...JSON.parse(stdout) };
  };
  return { ...space, run, check };
}

const MENDABLE: [string, any][] = [
  ["trailing comma", '{\n  "hooks": {},\n}'],
  ["a comment", '{\n  // mine\n  "model": "a//b" /* too */\n}'],
  ["stands beside the matcher", pre("true", { matcher: "Bash", if: "Bash(git *)" })],
  ["matcher is not text", pre("true", { matcher: { tools: ["Write", "Edit"] } })],
  ["directly in the group", { hooks: { PreToolUse: [{ matcher: "Bash", command: "true" }] } }],
  ["is not a list", { hooks: { Stop: { hooks: [command("true")] } } }],
  ['directly under "hooks"', pre("true").hooks],
  ["Hooks.Stop does not", { Hooks: on("Stop", "true").hooks }],
  ["hooks.hooks.PreToolUse does not", { hooks: pre("true") }],
  ["permissions.hooks.PreToolUse does not", { permissions: pre("true") }],
  ['"preToolUse" is not an event', on("preToolUse", "true")],
  ['"FileWriteTool"', pre("true", { matcher: "FileWriteTool" })],
  ['"bash"', pre("true", { matcher: "Read|bash" })],
  ['"MultiEdit"', pre("true", { matcher: "MultiEdit" })],
  ['"mcp__github"', pre("true", { matcher: "mcp__github" })],
  ['"Startup"', on("SessionStart", "true", { matcher: "Startup" })],
  ["milliseconds", pre(command("true", { timeout: 30_000 }))],
  ['"Wirte"', pre("true", { matcher: "Wirte" })],
  ["matcher is not text", pre("true", { matcher: {} })],
  ["not in double quotes", pre("cat ${CLAUDE_PROJECT_DIR:-.}/a")],
  ["not in double quotes", pre("cat $CLAUDE_PROJECT_DIR/a")],
  ["tool_output", on("PostToolUse", "node -p 'x.tool_output'")],
  ["/dev/stdin", on("PostToolUse", "echo $(cat /dev/stdin | wc)")],
];

const FAULTS: [string, any, object?][] = [
  ...MENDABLE,
  ['only "block" or "approve"', pre(says({ decision: "deny" }))],
  ['only "block" or "approve"', pre('echo "{\\"decision\\": \\"deny\\"}"')],
  ['"allow" is not valid', pre(says({ decision: "allow" }))],
  ["no hookEventName", pre(says({ hookSpecificOutput: { permissionDecision: "deny" } }))],
  ["outside hookSpecificOutput", pre(says({ permissionDecision: "deny" }))],
  ["takes one rule", pre(command("true", { if: "Bash(a *)|Bash(b *)" }))],
  ["takes one rule", pre(command("true", { if: "Edit(*.{ts,tsx})" }))],
  ["never matches on Stop", on("Stop", command("true", { if: "Bash(a)" }))],
  ["one spelling", pre(command("exit 2", { if: "Bash(rm -rf *)" }))],
  ["demand more work", on("Stop", says({ continue: false, stopReason: "Run the tests" }))],
  ["only file_path", pre(answer({ updatedInput: { file_path: "/a" } }))],
  ['"defer"', pre(answer({ permissionDecision: "defer" }))],
  ["goes to standard output", on("PostToolUse", "npx tsc --noEmit 2>&1 | head -20 || true")],
  ["$ARGUMENTS", pre({ type: "prompt", prompt: "Safe? ${tool_input.command}" })],
  ["exit code 1", pre("grep -q rm && echo Blocked && exit 1")],
  ["CLAUDE_FILE_PATHS", on("PostToolUse", 'cat "$CLAUDE_FILE_PATHS"')],
  ["CLAUDE_ENV_FILE", on("Stop", 'echo A=1 >> "$CLAUDE_ENV_FILE"')],
  ["no-such-program is not on PATH", pre("cat | no-such-program")],
  ["gone.js does not exist", pre('node "$CLAUDE_PROJECT_DIR/gone.js"')],
  ["gone.js does not exist", pre('cd "$CLAUDE_PROJECT_DIR" && node gone.js')],
  ["not executable", pre('"$CLAUDE_PROJECT_DIR"/a.sh'), { "a.sh": "#!/bin/sh\n" }],
  ["is not expanded", pre(command("node", { args: ["$HOME/a.js"] }))],
  ["is not expanded", pre("node '$CLAUDE_PROJECT_DIR/a.js'"), { "a.js": "" }],
  ["gone.sh does not exist", pre(`sh -c '"$CLAUDE_PROJECT_DIR"/gone.sh'`)],
  ["gone.ts does not exist", pre('env A=1 npx tsx "$CLAUDE_PROJECT_DIR/gone.ts" -c x')],
  ['no script "gone"', on("Stop", "npm run gone"), { "package.json": {} }],
  ["is a folder", pre('"$CLAUDE_PROJECT_DIR"/.claude')],
  ["which is an event", on("PostToolUse", "true", { matcher: "Stop" })],
  ["inside the entry", pre(command("true", { matcher: "Bash" }))],
  ["matcher leaves out", pre(command("true", { if: "Bash(git *)" }), { matcher: "Write" })],
  ["not a permission rule", pre(command("true", { if: "command contains rm" }))],
  ["stands twice", '{ "hooks": { "Stop": [], "Stop": [] } }'],
  ["not a map of events", { hooks: [{ hooks: [command("true")] }] }],
  ["must not be empty", pre("")],
  ["http://", pre({ type: "http", url: "localhost:8080" })],
  ["no placeholder", on("PostToolUse", "cat {{file_path}}")],
  ["does not set FILE", on("PostToolUse", 'cat "$FILE"')],
  ["runs on PostToolUse", on("PostToolUse", answer({ additionalContext: "a" }))],
  ["additionalContext stands outside", on("PostToolUse", says({ additionalContext: "a" }))],
  ["permissionDecision takes only", pre(answer({ permissionDecision: "block" }))],
  ["exit code 1", pre("grep -q 'rm -rf' && exit 1 || exit 0")],
  ["goes to standard output", ...script("PostToolUse", "a.sh", "npx tsc --noEmit | head || true")],
  ["tool_output", ...script("PostToolUse", "a.js", "const { tool_name, tool_output } = input;")],
  ["outside hookSpecificOutput", ...script("PreToolUse", "a.js", 'send({ permissionDecision: "deny" })')],
  ["cannot be read", {}, { ".claude/settings.local.json/a": "" }],
  ["cannot be read", "[".repeat(50_000)],
  ["cannot be read", {}, { ".claude/agents/a.md": skill("Stop: *nowhere") }],
  ["cannot read the command", pre("echo 'open")],
  ['"Bash(git push*)" matches nothing', pre("true", { matcher: "Bash(git push*)" })],
  ["regular expression", pre("true", { matcher: "*.ts" })],
  ["timeout must be of type number", pre(command("true", { timeout: "5" }))],
  ["permissions.allow must be", { permissions: { allow: "Bash" } }],
  ["disableAllHooks is true", pre("true"), { ".claude/settings.local.json": { disableAllHooks: true } }],
  [
    "allowManagedHooksOnly",
    pre("true"),
    { "../../managed/managed-settings.json": { allowManagedHooksOnly: true } },
  ],
  ["does not read this file", {}, { ".claude/hooks.json": pre("true") }],
  [
    "context: fork",
    {},
    {
      ".claude/skills/a/SKILL.md": skill(
        "Stop: [{hooks: [{type: command, command: ls}]}]",
        "context: fork\n",
      ),
    },
  ],
  [
    "name of one tool",
    {},
    {
      ".claude/skills/a/SKILL.md": skill("PreToolUse: [{hooks: [{type: command, command: ls, once: true}]}]"),
    },
  ],
  ["not valid YAML", {}, { ".claude/agents/a.md": skill("Stop: [") }],
  ['"notify.minSecond" is not an option', {}, { ".claude/hookpack.json": { notify: { minSecond: 1 } } }],
  [
    "same hook is registered",
    pre('node "$CLAUDE_PROJECT_DIR/a.js"', { matcher: "Bash|Read" }),
    {
      "a.js": "",
      ".claude/settings.local.json": pre('node "${CLAUDE_PROJECT_DIR}"/a.js', { matcher: "Bash" }),
    },
  ],
];

test.for(FAULTS)("finds: %s (%#)", async ([sign, settings, files]) => {
  const { code, findings } = await project(settings, files).check();
  expect(findings).toMatchObject([{ severity: "fault", problem: expect.stringContaining(sign) }]);
  expect(code).toBe(1);
});

test.for<any>([
  {},
  { parked: on("Stop", "true").hooks, hooks: { PreToolUse: null } },
  { novelSetting: 1, env: { A: "1" }, hooks: { $comment: "ours" } },
  pre(answer({ permissionDecision: "deny" }), { matcher: "Write|Edit|MultiEdit" }),
  pre("true", { matcher: "mcp__github__.*" }),
  pre(command("true", { if: "Bash(git push *)", timeout: 1800, novelKey: 1 }), {
    matcher: "Bash|Notebook.*",
  }),
  pre('FILE_PATH=$(cat); cd "$CLAUDE_PROJECT_DIR" && echo "$FILE_PATH" "$(ls "$CLAUDE_PROJECT_DIR")"'),
  pre("command -v no-such-program && no-such-program; [ -f x.js ] && node x.js"),
  pre(command("node", { args: ["${CLAUDE_PROJECT_DIR}/.claude/settings.json"] })),
  on("PostToolUse", "npx tsc --noEmit >&2 || exit 2"),
  on("PostToolUse", "cat | xargs npx eslint --fix"),
  on("PostToolUse", "cat | grep eslint | xargs echo npm run lint:fix"),
  on("Stop", 'if [ "$(uname)" = Darwin ]; then no-such-program; fi'),
  on("Stop", 'PATH="$CLAUDE_PROJECT_DIR/bin:$PATH" no-such-program'),
  on("PermissionRequest", command("true", { timeout: 86_400 })),
  pre("node -e 'log({ decision: \"allow\" })'"),
  { env: { TOOL_NAME: "ours" }, ...pre("echo $TOOL_NAME") },
  on("Stop", says({ decision: "block", reason: "More" }), { matcher: "" }),
  on("SessionStart", 'echo "export A=1" >> "$CLAUDE_ENV_FILE"', { matcher: "startup|compact" }),
  on("SubagentStop", { type: "prompt", prompt: "Done? $ARGUMENTS" }, { matcher: "my-agent" }),
])("a correct configuration gets no finding (%#)", async (settings) => {
  expect(await project(settings).check()).toMatchObject({ code: 0, findings: [] });
});

test.for([
  on("QuotaReached", "true"),
  on("PreToolBatch", command("true", { if: "Bash(git *)" })),
  pre("true", { matcher: "Wait" }),
  pre("true", { matcher: "Telescope" }),
  on("Stop", { type: "wasm" }),
])("what may be newer than the tables is a note (%#)", async (settings) => {
  expect(await project(settings).check()).toMatchObject({ code: 0, findings: [{ severity: "note" }] });
});

test("findings have the line in settings, in frontmatter and in a script", async () => {
  const { findings } = await project(pre('node "$CLAUDE_PROJECT_DIR/a.js"', { matcher: "bash" }), {
    "a.js": '// tool_output\n\nconsole.log(JSON.stringify({ decision: "deny" }));\n',
    ".claude/skills/a/SKILL.md": skill(
      "Stop:\n    - hooks:\n        - type: command\n          command: gone",
    ),
  }).check();
  expect(findings.map(({ file, line }) => `${file}:${line}`)).toEqual([
    ".claude/settings.json:5",
    ".claude/skills/a/SKILL.md:7",
    "a.js:3",
  ]);
});

test("a minified script is not searched", async () => {
  const text = `send({decision:"deny"});${"a();".repeat(300)}`;
  expect((await project(...script("PreToolUse", "a.js", text)).check()).findings).toEqual([]);
});

test("every source is listed, and only managed hooks outlast disableAllHooks", async () => {
  const space = project(pre("echo project"), {
    "../../managed/managed-settings.d/a.json": pre("echo managed"),
    "../.claude/settings.json": { ...pre("echo user"), enabledPlugins: { "on@m": true, "off@m": false } },
    "../plugin/hooks/hooks.json": pre('cat "${CLAUDE_PLUGIN_ROOT}/a"'),
    ".claude/skills/a/SKILL.md": skill("Stop: [{hooks: [{type: command, command: ls}]}]"),
    ".claude/agents/a.md": skill("Stop: [{hooks: [{type: command, command: ls}]}]"),
  });
  const install = [{ installPath: space.path("../plugin") }];
  space.write({
    "../.claude/plugins/installed_plugins.json": { plugins: { "on@m": install, "off@m": install } },
  });
  const inEffect = async () =>
    (await space.check()).hooks.flatMap((hook) => (hook.inEffect ? hook.source : []));
  expect(await inEffect()).toEqual(["user", "project", "managed", "plugin", "Skill", "agent"]);
  space.write({ ".claude/settings.local.json": { disableAllHooks: true } });
  expect(await inEffect()).toEqual(["managed"]);
});

test("a client too old for an event is named", async () => {
  const space = project(on("PostToolBatch", "true"), { "../bin/claude": "#!/bin/sh\necho 2.1.100\n" });
  chmodSync(space.path("../bin/claude"), 0o755);
  const { stdout } = await hookpack(space, ["doctor"], {
    env: { PATH: `${space.path("../bin")}:${space.env.PATH}` },
  });
  expect(stdout.replace(/\s+/g, " ")).toContain(
    "2.1.100 is older than 2.1.118, which hookpack needs. It may ignore every hook",
  );
});

describe("--fix", () => {
  test.for(MENDABLE)("mends: %s", async ([, settings]) => {
    const space = project(settings);
    const before = space.read(SETTINGS);
    const { code, stdout } = await space.run("--fix");
    expect(stdout).toContain(`+++ ${SETTINGS}`);
    expect(readFileSync(/Backup: (.*)/.exec(stdout)![1]!, "utf8")).toBe(before);
    expect(code, stdout).toBe(0);
  });

  test("mends a fault that hid another, and leaves all other bytes alone", async () => {
    const text = (event, timeout, comma) =>
      `\uFEFF{\r\n\t"model": "a//b",\r\n\t"hooks": { "${event}": [{ "hooks": [{ "type": "command", "command": "ls", "timeout": ${timeout} }] }] }${comma}\r\n}`;
    const space = project(text("Stop", 5000, ","));
    await space.run("--fix", "--dry-run");
    expect(space.read(SETTINGS)).toBe(text("Stop", 5000, ","));
    await space.run("--fix");
    expect(space.read(SETTINGS)).toBe(text("Stop", 5, ""));
  });
});

describe("hookpack's own entries", () => {
  async function installed() {
    const space = project(pre('touch "$CLAUDE_PROJECT_DIR/ran"'));
    await hookpack(space, [
      "install",
      "typescript-preset",
      "sandbox",
      "env-loader",
      "test-gate",
      "wiki-preset",
    ]);
    return space;
  }

  test("get no fault in a Skill or an agent", async () => {
    const [page, agent] = [".claude/skills/a/SKILL.md", ".claude/agents/a.md"];
    const space = project({}, { [page]: "---\nname: a\n---\n", [agent]: "---\nname: a\n---\n" });
    await hookpack(space, ["attach", page, "shell-guard", "--once"]);
    await hookpack(space, ["attach", agent, "protect-files"]);
    const { hooks, findings } = await space.check();
    expect(new Set(hooks.map(({ source }) => source))).toEqual(new Set(["Skill", "agent"]));
    expect(findings).toEqual([]);
  });

  test("are fired and timed, and nobody else's are", async () => {
    const space = await installed();
    const { code, hooks, findings } = await space.check();
    expect(findings.filter(({ severity }) => severity === "fault")).toEqual([]);
    expect(code).toBe(0);
    expect(hooks.filter(({ sampleMs }) => !sampleMs)).toMatchObject([
      { does: expect.stringContaining("touch") },
    ]);
    expect(["ran", ".hookpack"].filter(space.exists)).toEqual([]);
  });

  test.for([
    ["does not load", (space) => copyFileSync(standalone("notify"), space.path(".claude/hookpack/hooks"))],
    ["let a call through", (space) => space.write({ ".claude/hookpack/loader": "" })],
  ] as const)("fail when a script %s", async ([sign, damage]) => {
    const space = await installed();
    damage(space);
    const { code, findings } = await space.check();
    expect(findings.map(({ problem }) => problem).join()).toContain(sign);
    expect(code).toBe(1);
  });
});
