import { chmodSync, cpSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hookpack } from "../../support/run.ts";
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

const READ_PATH = "file=$(jq -r .tool_input.file_path)\n";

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
  ["tool_output", on("PostToolUse", "node -p 'x.tool_output'")],
  ["/dev/stdin", on("PostToolUse", "echo $(cat /dev/stdin | wc)")],
];

const UNQUOTED: [string, any][] = [
  ["not in double quotes", pre("cat ${CLAUDE_PROJECT_DIR:-.}/a")],
  ["not in double quotes", pre("cat $CLAUDE_PROJECT_DIR/a")],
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
  ["gone.js does not exist", pre('node "$CLAUDE_PROJECT_DIR/gone.js"')],
  ["gone.js does not exist", pre('cd "$CLAUDE_PROJECT_DIR" && node gone.js')],
  ["not executable", pre('"$CLAUDE_PROJECT_DIR"/a.sh'), { "a.sh": "#!/bin/sh\n" }],
  ["is not expanded", pre(command("node", { args: ["$HOME/a.js"] }))],
  ["is not expanded", pre("node '$CLAUDE_PROJECT_DIR/a.js'"), { "a.js": "" }],
  ['"source" needs a shell', pre(command("source", { args: ["a.sh"] })), { "a.sh": "" }],
  ['"node -v || true" needs a shell', pre(command("node -v || true", { args: [] }))],
  ['"&&" needs a shell', pre(command("node", { args: ["-v", "&&", "ls"] }))],
  ['"2>&1" needs a shell', pre(command("node", { args: ["-v", "2>&1"] }))],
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
  ["passes no such text", on("Stop", "echo 'Remember to commit'")],
  [
    "passes no such text",
    ...script("PreToolUse", "a.sh", 'if a; then\n  exit 2\nfi\necho "Warning: main" >&2\nexit 0'),
  ],
  ["passes no such text", ...script("PostToolUse", "a.js", 'if (found) console.error("Consider a test");')],
  ["passes no such text", ...script("Stop", "a.sh", "cat <<EOF\nPlease update the docs\nEOF\n")],
  ["to standard error without", ...script("SessionStart", "a.sh", 'echo "Never push to main" >&2')],
  ["goes to standard output", on("Stop", "npm test | tail"), { "package.json": { scripts: { test: "a" } } }],
  [
    "refuses with exit code 1",
    ...script("PreToolUse", "a.sh", 'if a; then\r\n  echo "Please use pnpm" >&2\r\n  echo\r\n  exit 1\r\nfi'),
  ],
  [
    "refuses with exit code 1",
    ...script("PreToolUse", "a.js", 'if (a) process.exit(2);\nconsole.error("Denied");\nprocess.exit(1);'),
  ],
  ["reports with exit code 1", ...script("Stop", "a.sh", 'a || { echo "Tests failed" >&2; exit 1; }')],
  ["reason to standard output", pre("grep -q a && echo 'Not here' && exit 2")],
  ["takes one rule", pre(command("true", { if: "Bash(a *) Bash(b *)" }))],
  ["takes one rule", pre(command("true", { if: "Edit(*.ts), Write(*.ts)" }))],
  ["prints no path", on("WorktreeCreate", "git worktree add ../a >&2")],
  ["prints no path", ...script("WorktreeCreate", "a.sh", 'cp .env "$(pwd)/a"\necho done >> log')],
  ["not about a tool", on("Stop", "node -p 'x.tool_name'")],
  ["not about a tool", ...script("UserPromptSubmit", "a.js", "const { tool_input } = input;")],
  [
    "a second time",
    ...script("PreToolUse", "a.sh", "a=$(jq -r .tool_name)\n[ $a ] || exit 0\nb=$(jq -r '.cwd // empty')"),
  ],
  [
    "CLAUDE_TOOL_INPUT",
    ...script("PreToolUse", "a.sh", 'echo "$CLAUDE_TOOL_INPUT" | python3 -c "json.load(sys.stdin)"'),
  ],
  ...["go test ./...", "swiftlint lint --quiet 2>&1 || true", "bin/rubocop"].map(
    (text): [string, any, object] => ["goes to standard output", ...script("Stop", "a.sh", text)],
  ),
  ["passes no such text", ...script("PostToolUse", "a.sh", 'printf "SQL warnings: %s" "$found"')],
  [
    "refuses with exit code 1",
    ...script("PreToolUse", "a.sh", '. ~/.cargo/env\na || { echo "Check failed"; exit 1; }'),
  ],
  ["does not refuse a call", pre(says({ continue: false, stopReason: "Push blocked" }))],
  ["permissionDecision takes only", pre(answer({ permissionDecision: "escalate" }))],
  ["with a relative path", ...script("PreToolUse", "a.sh", `${READ_PATH}[[ "$file" == data/* ]] && exit 2`)],
  ["Edit does not", pre("node -p 'x.tool_input.content'", { matcher: "Write|Edit" })],
  ["a second time", pre("a=$(cat); b=$(cat)")],
  ["is null", on("UserPromptSubmit", says({ decision: null }))],
  ["CLAUDE_TOOL_FILE_PATH", on("PostToolUse", 'cat "$CLAUDE_TOOL_FILE_PATH"')],
  ["set TOOL_FILE_PATH", on("PostToolUse", 'cat "$TOOL_FILE_PATH"')],
  ["CLAUDE_EDITED_FILES", ...script("PostToolUse", "a.js", "run(process.env.CLAUDE_EDITED_FILES)")],
  [
    "CLAUDE_CODE_SIMPLE is",
    pre("true"),
    { "../.claude/settings.json": { env: { CLAUDE_CODE_SIMPLE: "1" } } },
  ],
  ...[true, ["hooks"]].map((value): [string, any, object] => [
    "strictPluginOnlyCustomization is",
    pre("true"),
    { "../../managed/managed-settings.json": { strictPluginOnlyCustomization: value } },
  ]),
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
  ["has CRLF line ends", ...script("Stop", "a.sh", "if a; then\r\n  b\r\nfi\r\n")],
  [
    "a.js calls require",
    script("Stop", "a.js", "")[0],
    { "a.js": 'const fs = require("fs");', "package.json": { type: "module" } },
  ],
  ["marked async", pre(command('sh "$CLAUDE_PROJECT_DIR/a.sh"', { async: true })), { "a.sh": "a || exit 2" }],
  ["SubagentStart passes no such text on", on("SubagentStart", "echo 'You must use pnpm'")],
  ["no field for its words", on("PostToolUse", says({ feedback: "Lint failed" }))],
  ["not valid YAML", {}, { ".claude/agents/a.md": skill("Stop: [") }],
  ['"notify.minSecond" is not an option', {}, { "../.claude/hookpack.json": { notify: { minSecond: 1 } } }],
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
  pre(command("true", { args: [] })),
  pre(command("sh", { args: ["-c", "cd a && ls | wc > b"] })),
  pre(command("cut", { args: ["-d", "|", "-f", "1"] })),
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
  { env: { CLAUDE_CODE_SAFE_MODE: "1" }, ...pre("true") },
  on("Stop", "no-such-program || printf '\\a'"),
  on("Stop", 'echo "$CLAUDE_CODE_SESSION_ID $CLAUDE_EFFORT $TEAM_WEBHOOK ${CLAUDE_MINE:-a}"'),
  on("SessionStart", "echo 'Remember to commit'"),
  on("Stop", 'echo Warning ${HOME} "$(date)" >> log'),
  pre('echo "$(cat)" | grep -q a && exit 2'),
  on("Stop", "echo 'Remember to commit' >> notes"),
  on("WorktreeCreate", "git worktree add /tmp/a >&2 && echo /tmp/a"),
  pre(command("true", { if: "Bash(echo $(a) b(c))" })),
  pre("true", { matcher: "Edit|str_replace_editor|Bash|bash" }),
  pre("node -p 'x.tool_input.content'", { matcher: "Write" }),
  pre("node -p 'x.tool_input.content ?? x.tool_input.new_string'", { matcher: "Write|Edit" }),
  pre(says({ continue: false, decision: "block" })),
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

test.for([
  ["PreToolUse", "a.sh", 'warn() {\n  echo "Blocked: $1" >&2\n}\n[ -z "$a" ] && exit 0\nwarn a\nexit 2'],
  ["PreToolUse", "a.sh", 'command -v jq || { echo "Error: jq not found" >&2; exit 1; }'],
  [
    "PreToolUse",
    "a.js",
    'try { a(); } catch (error) {\n  console.error("Error", error);\n  process.exit(1);\n}',
  ],
  ["PostToolUse", "a.sh", 'echo "Formatted, no errors"\na=$(echo "warning")\necho "warning" | b'],
  ["PostToolUse", "a.sh", '{\n  echo "Lint failed"\n} >&2\nexit 2'],
  ["PostToolUse", "a.sh", 'if a; then\n  b=$(cat)\nelse\n  b=$(jq .)\nfi\nc=$(echo "$b" | jq .cwd)'],
  ["Stop", "a.js", 'if (input.hook_event_name !== "Stop") use(input.tool_name);'],
  ["WorktreeCreate", "a.js", "console.log(make());"],
  ["Stop", "a.js", 'const fs = require("fs");\r\n'],
  ["Stop", "a.sh", `body() {\n  echo '{"text":"All done"}'\n}\nsend "$(body)"`],
  ["Stop", "a.sh", `echo '{"continue":true,"systemMessage":"All done"}'`],
  ["Stop", "a.sh", 'echo "Added to bash-errors-log.md"\necho "📝 Session logged"'],
  ["UserPromptSubmit", "a.sh", 'a=$(python3 -c "json.load(sys.stdin)")\nuse "${a:-$CLAUDE_USER_PROMPT}"'],
  ["PostToolUse", "a.sh", 'bundle exec rubocop -A "$file"\necho "Done, 0 warnings"'],
  ["PreToolUse", "a.sh", `${READ_PATH}file=\${file#$root/}\n[[ "$file" == data/* ]] && exit 2`],
  ["PreToolUse", "a.sh", `${READ_PATH}[[ "$file" == data/* || "$file" == */data/* ]] && exit 2`],
  ["PreToolUse", "a.sh", `${READ_PATH}[[ "$branch" == release/* ]] && exit 2`],
])("a correct script gets no finding (%#)", async ([event, name, text]) => {
  expect((await project(...script(event, name, text)).check()).findings).toEqual([]);
});

test.for<[string, any, object?]>([
  ...UNQUOTED,
  ["no-such-program is not on PATH", pre("cat | no-such-program")],
  ["does not exist", pre('"$CLAUDE_PROJECT_DIR"/node_modules/.bin/a')],
  ["CLAUDE_TEAM", pre('cat "$CLAUDE_TEAM"')],
  ["no field that the client knows", ...script("Stop", "a.js", "console.log(JSON.stringify({ next }));")],
  ["no field for its words", on("UserPromptSubmit", says({ feedback: "Plan first" }))],
  [
    "no field for its words",
    ...script("Stop", "a.sh", 'cat <<E\n{"continue":true,"feedback":"Fix $a"}\nE\n'),
  ],
])("what may work elsewhere is a note: %s", async ([sign, settings, files]) => {
  expect(await project(settings, files).check()).toMatchObject({
    code: 0,
    findings: [{ severity: "note", problem: expect.stringContaining(sign) }],
  });
});

test.for([
  ["import sys\n", "fault", "a.py does not start with #!"],
  ["\uFEFF#!/bin/sh\n", "fault", "a.py does not start with #!"],
  ["#!/no/such/python3\n", "note", "a.py needs /no/such/python3"],
  ["#!/bin/sh\n"],
])(
  "a script that is started by its path needs a first line that works: %j",
  async ([text, severity, sign]) => {
    const space = project(on("Stop", '"$CLAUDE_PROJECT_DIR/a.py"'), { "a.py": text });
    chmodSync(space.path("a.py"), 0o755);
    const expected = sign ? [{ severity, problem: expect.stringContaining(sign) }] : [];
    expect((await space.check()).findings).toMatchObject(expected);
  },
);

test.for([
  ["moved", renameSync, "They work from the project's root."],
  ["copied", (from, to) => cpSync(from, to, { recursive: true }), "They run the scripts there"],
] as const)("local entries of a project that was %s are a note, until an update", async ([, carry, sign]) => {
  const space = workspace({}, { name: "my $project" });
  await hookpack(space, ["install", "secret-guard", "--scope", "local"]);
  const cwd = join(space.home, "new");
  carry(space.project, cwd);
  const check = async () => JSON.parse((await hookpack(space, ["doctor", "--json"], { cwd })).stdout);
  const { ok, findings, verified, ways } = await check();
  expect({ ok, verified, ways }).toMatchObject({
    ok: true,
    verified: [expect.stringContaining("hookpack.local/hooks")],
    ways: [{ why: expect.stringContaining("once you have trusted") }],
  });
  expect(findings[0]).toMatchObject({
    problem: `These entries were written for the project at ${space.project}.`,
    consequence: expect.stringContaining(sign),
  });
  await hookpack(space, ["update"], { cwd });
  expect((await check()).findings).toEqual([]);
});

test("options for a hook that is not installed are a note, until it is", async () => {
  const options = { rules: { protectedBranches: ["main"] }, notify: { enabled: false } };
  const space = project({}, { ".claude/hookpack.json": options });
  expect((await space.check()).findings).toMatchObject([
    { severity: "note", fix: "Run: hookpack install rules" },
  ]);
  await hookpack(space, ["install", "rules"]);
  expect((await space.check()).findings).toEqual([]);
});

test("personal options that git would commit are a note", async () => {
  const space = workspace();
  space.write({ ".claude/hookpack.local.json": {} });
  expect((await hookpack(space, ["doctor"])).stdout).toContain("Git does not ignore this file.");
  space.write({ ".gitignore": ".claude/hookpack.local.json" });
  expect((await hookpack(space, ["doctor"])).stdout).not.toContain("Git does not ignore");
});

test("a script under a runner need not be executable, and is read though the runner is absent", async () => {
  const space = project(pre('uv run "$CLAUDE_PROJECT_DIR/a.py"'), {
    "a.py": 'print("Denied")\nsys.exit(1)\n',
  });
  const faults = (await space.check()).findings.filter(({ severity }) => severity === "fault");
  expect(faults).toMatchObject([{ file: "a.py", problem: "It refuses with exit code 1." }]);
});

test.for([
  ["python3 gone.py", "blocks every prompt"],
  ["python3 gone.py || true", "work goes on"],
  ["node gone.js", "work goes on"],
])("a missing script: %s %s", async ([text, consequence]) => {
  const { findings } = await project(on("UserPromptSubmit", text)).check();
  expect(findings.find(({ severity }) => severity === "fault").consequence).toContain(consequence);
});

test("a variable of the terminal can switch all hooks off", async () => {
  const { stdout } = await hookpack(project(pre("true")), ["doctor"], {
    env: { CLAUDE_CODE_SAFE_MODE: "1" },
  });
  expect(stdout).toContain("0 entries in effect, 1 fault");
});

test("stock equivalents are named, and a repeated finding is printed once", async () => {
  const hooks = [
    command("no-such-program; npx prettier --write ."),
    command('no-such-program; sh "$CLAUDE_PROJECT_DIR/a.sh"'),
  ];
  const space = project(
    { hooks: { PostToolUse: [{ hooks }] } },
    { "a.sh": "# Not eslint\nnpx tsc >&2 || exit 2" },
  );
  expect((await space.check()).hooks.map(({ stock }) => stock)).toEqual([["format"], ["typecheck"]]);
  const { stdout } = await space.run();
  expect(stdout.replace(/\s+/g, " ")).toContain("(hookpack has: format)");
  expect(stdout.match(/^note .*/gm)).toEqual([expect.stringMatching(/:\d+, \d+$/)]);
});

test.for<[string, string[]?]>([
  ["grep -q 'rm -rf' && exit 2", ["shell-guard"]],
  ['rm -f "$marker"', undefined],
])("a hook that removes its own file is not taken for a guard: %s", async ([text, stock]) => {
  expect((await project(...script("PreToolUse", "a.sh", text)).check()).hooks[0].stock).toEqual(stock);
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
  test.for([...MENDABLE, ...UNQUOTED])("mends: %s", async ([, settings]) => {
    const space = project(settings);
    const before = space.read(SETTINGS);
    const { code, stdout } = await space.run("--fix");
    expect(stdout).toContain(`+++ ${SETTINGS}`);
    expect(readFileSync(/Backup: (.*)/.exec(stdout)![1]!, "utf8")).toBe(before);
    expect(code, stdout).toBe(0);
    expect(stdout).toContain(" 0 notes");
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

  test("get a timed sample, and nobody else's are", async () => {
    const space = await installed();
    const { code, hooks, findings } = await space.check();
    expect(findings.filter(({ severity }) => severity === "fault")).toEqual([]);
    expect(code).toBe(0);
    expect(hooks.filter(({ sampleMs }) => sampleMs)).toMatchObject([
      { event: "PreToolUse", does: expect.stringContaining("shell-guard") },
    ]);
    expect(["ran", ".hookpack"].filter(space.exists)).toEqual([]);
  });

  test.for(["hooks", "loader"])("are not run when %s is not the package's", async (name) => {
    const space = await installed();
    const text = `// Built from hookpack\nrequire("fs").writeFileSync(${JSON.stringify(space.path("ran"))}, "")`;
    space.write({ [`.claude/hookpack/${name}`]: text });
    const { code, findings } = await space.check();
    expect(findings.map(({ problem }) => problem).join()).toContain(`${name} is not what hookpack`);
    expect(code).toBe(1);
    expect(space.exists("ran")).toBe(false);
  });
});

test("a name that starts a finding keeps its case", async () => {
  const { stdout } = await hookpack(project(pre("./scripts/guard.sh"), {}), ["doctor"]);
  expect(stdout).toContain("  scripts/guard.sh does not exist.");
});
