import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SETTINGS, snapshot, succeed, wiringsIn } from "../../support/installing.ts";
import { hookpack } from "../../support/run.ts";
import { repository, workspace } from "../../support/workspace.ts";

const Ajv = createRequire(join(repository, "test/tools/"))("ajv8");
const readJson = (file) => JSON.parse(readFileSync(join(repository, file), "utf8"));
const fitsSchema = new Ajv({ validateFormats: false, strict: false }).compile(
  readJson("dist/preset.schema.json"),
);
const shipped = ["presets", "examples"].flatMap((folder) =>
  readdirSync(join(repository, folder)).flatMap((name) =>
    name.endsWith(".json") ? `${folder}/${name}` : [],
  ),
);
const raw = (entry, event = "PreToolUse", group = {}) => ({
  entries: { [event]: [{ ...group, hooks: [entry] }] },
});
const ECHO = { type: "command", command: "echo hi" };

test.for(shipped)("%s fits the schema and resolves", async (file) => {
  expect(fitsSchema(readJson(file)), JSON.stringify(fitsSchema.errors)).toBe(true);
  expect(await succeed(workspace({}, { git: false }), "install", join(repository, file))).toContain("Active");
});

test("a team's file brings presets, options, entries and Skills, and takes them away again", async () => {
  const space = workspace({
    "tools/base.json": { hooks: { "session-context": { commits: 1 } }, skills: ["status"] },
    "tools/skills/status/SKILL.md": "Run {{script:session-context}} --help\n",
    "team.json": {
      extends: ["safety-preset", "./tools/base.json"],
      hooks: { "session-context": { commits: 7 } },
      ...raw(ECHO),
    },
  });
  const before = snapshot(space.project);
  await succeed(space, "install", "./team.json");
  expect(JSON.parse(space.read(".claude/hookpack.json"))["session-context"]).toEqual({ commits: 7 });
  expect(space.read(".claude/skills/status/SKILL.md")).toContain(
    'node "${CLAUDE_SKILL_DIR}/../../hookpack/hooks" session-context',
  );
  expect(wiringsIn(space).map(({ entry }) => entry)).toContainEqual(ECHO);
  await succeed(space, "install", "notify");
  expect(space.exists(".claude/skills/status/SKILL.md")).toBe(true);
  await succeed(space, "uninstall", "team.json", "notify");
  expect(snapshot(space.project)).toEqual(before);
});

test("presets' rules and checks are joined, each once, and an editor completes their keys", async () => {
  const [npm, yarn] = ["npm", "yarn"].map((command) => ({ command, deny: "No." }));
  const hooks = (rule, name) => ({
    rules: { list: [rule], protectedBranches: [name] },
    "custom-checks": { list: [{ run: name }] },
    setup: { run: [name] },
  });
  const space = workspace({
    "a.json": { hooks: hooks(npm, "a") },
    "b.json": { extends: ["./a.json"], hooks: hooks(yarn, "b") },
  });
  await succeed(space, "install", "a.json", "b.json");
  const options = JSON.parse(space.read(".claude/hookpack.json"));
  expect(options).toMatchObject({
    rules: { list: [npm, yarn], protectedBranches: ["a", "b"] },
    "custom-checks": { list: [{ run: "a" }, { run: "b" }] },
    setup: { run: ["b"] },
  });
  const { properties } = JSON.parse(space.read(join(".claude", options.$schema)));
  for (const hook of ["rules", "custom-checks"])
    for (const key of Object.values(properties[hook].properties.list.items.properties))
      expect(key).toHaveProperty("description");
});

test("update follows the file, and uninstall works when it is gone", async () => {
  const space = workspace({ "team.json": raw(ECHO) });
  await succeed(space, "install", "team.json");
  space.write({ "team.json": raw({ ...ECHO, command: "echo two" }) });
  await succeed(space, "update");
  rmSync(space.path("team.json"));
  await succeed(space, "update");
  expect(wiringsIn(space).map(({ entry }) => entry.command)).toEqual(["echo two"]);
  await succeed(space, "uninstall", "./team.json");
  expect(space.exists(".claude")).toBe(false);
});

test("an entry or an option that the user already had stays the user's", async () => {
  const space = workspace({
    [SETTINGS]: { hooks: raw({ ...ECHO, timeout: 3 }).entries },
    ".claude/hookpack.json": { "session-context": { commits: 2 } },
    "team.json": { hooks: { "session-context": { commits: 7 } }, ...raw(ECHO) },
  });
  await succeed(space, "install", "team.json");
  expect(space.read(SETTINGS).match(/echo hi/g)).toHaveLength(1);
  expect(space.read(".claude/hookpack.json")).toContain('"commits": 2');
  await succeed(space, "uninstall");
  expect(space.git("status", "--porcelain")).toBe("");
});

const HTTP = { type: "http", url: "http://127.0.0.1/" };

test.for([
  [raw({ type: "command" }), /:\d+: entries.PreToolUse\[0\].hooks\[0\].command is missing/, false],
  [raw({ ...ECHO, type: "shell" }), /type must be one of command, http/, false],
  [raw({ ...ECHO, timeout: "5" }), /:9: .*timeout must be of type number/, false],
  [raw({ ...ECHO, url: "x" }), /url is not a known key/, false],
  [raw(ECHO, "PreToolUse", { if: "Bash" }), /\[0\].if is not a known key/, false],
  [raw(ECHO, "PreToolUse", { matcher: { tool: "Bash" } }), /matcher must be of type string/, false],
  [raw(ECHO, "preToolUse"), /Did you mean "PreToolUse"/, false],
  ['{"hooks": {"rules": {},\n"rules": {}}}', /:2: "rules" is written twice/, false],
  [{ hooks: { formt: {} } }, /Did you mean "format"/, false],
  [{ hooks: raw(ECHO).entries }, /go under "entries"/, false],
  [
    { hooks: { "session-context": { commits: "3" } } },
    /:4: "session-context.commits" must be of type/,
    false,
  ],
  [raw({ ...HTTP, url: "nowhere" }), /url must be a URL/, true],
  [raw(ECHO, "PreToolUse", { matcher: "Edit(" }), /regular expression/, true],
  [raw({ ...ECHO, if: "Bash(a)" }, "Stop"), /never matches on Stop/, true],
  [raw({ ...ECHO, if: "Edit(*.ts)|Write(*.ts)" }), /takes one rule/, true],
  [raw({ ...HTTP, headers: { A: "$TOKEN" } }), /allowedEnvVars/, true],
  [raw(HTTP, "SessionStart"), /does not run on SessionStart/, true],
  [raw({ type: "prompt", prompt: "${tool_input.command}" }), /\$ARGUMENTS/, true],
  [{ extends: ["safty-preset"] }, /Did you mean "safety-preset"/, true],
  [{ extends: ["./team.json"] }, /extends this file in turn/, true],
  [{ skills: ["absent"] }, /needs .*SKILL.md/, true],
] as const)("refuses %j", async ([preset, message, isWellFormed]) => {
  const space = workspace({ "team.json": preset }, { git: false });
  const run = await hookpack(space, ["install", "notify", "team.json"]);
  expect(run).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  expect(space.exists(".claude")).toBe(false);
  expect(fitsSchema(preset)).toBe(isWellFormed);
});

const OWN_SKILL = "skills/deploy/SKILL.md";

test.for(["beside the preset", "behind a link"])(
  "a Skill that is its own source is never removed: %s",
  async (how) => {
    const folder = how === "behind a link" ? "." : ".claude";
    const space = workspace({
      [`${folder}/team.json`]: { skills: ["deploy"] },
      [`${folder}/${OWN_SKILL}`]: "Mine\n",
    });
    if (how === "behind a link") {
      mkdirSync(space.path(".claude"));
      symlinkSync("../skills", space.path(".claude/skills"));
    }
    const before = snapshot(space.project);
    await succeed(space, "install", `${folder}/team.json`);
    await succeed(space, "uninstall", "--yes");
    expect(snapshot(space.project)).toEqual(before);
  },
);

test("a plugin in the preset's own folder neither fills in nor removes a Skill's source", async () => {
  const text = "Run {{script:notify}}\n";
  const space = workspace({ "team.json": { hooks: { notify: {} }, skills: ["deploy"] }, [OWN_SKILL]: text });
  expect(await succeed(space, "plugin", "team.json", ".", "--yes")).toContain("is its own source");
  space.write({ "team.json": { hooks: { notify: {} } } });
  await succeed(space, "plugin", "team.json", ".", "--yes");
  expect(space.read(OWN_SKILL)).toBe(text);
});

test("a Skill is copied without its repository, caches and dangling links", async () => {
  const extras = [".git/HEAD", ".DS_Store", "lib/__pycache__/a.pyc", "lib/a.py", ".gitignore"];
  const space = workspace({
    "team.json": { skills: ["deploy"] },
    [OWN_SKILL]: "Mine\n",
    ...Object.fromEntries(extras.map((name) => [`skills/deploy/${name}`, "x"])),
  });
  symlinkSync("gone", space.path("skills/deploy/link"));
  await succeed(space, "install", "team.json");
  const copied = Object.keys(snapshot(space.path(".claude/skills/deploy"))).sort();
  expect(copied).toEqual([".gitignore", "SKILL.md", "lib", "lib/a.py"]);
});
