import { cpSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { loadHook } from "../../../hooks/lib/testing/load-hook.ts";
import { bash, before, edit, sessionStart, tool } from "../../../hooks/lib/testing/payloads.ts";
import { catalog } from "../../support/catalog.ts";
import { bundledHooks, snapshot, succeed, wiringsIn } from "../../support/installing.ts";
import { hookpack, runProgram, send } from "../../support/run.ts";
import { repository, workspace } from "../../support/workspace.ts";

const FILE = ".claude/hooks/no-merge.ts";
const LOCK = ".claude/hookpack/hookpack.lock";
const MERGE = before(tool("mcp__github__merge", { base: "main" }));

const source = (fields, top = "") =>
  `import { defineHook, deny } from "hookpack";\n${top}\nexport default defineHook({\n${fields}\n});\n`;
const denying = (name, reason = '"No merging."', top = "", more = "") =>
  source(
    `name: "${name}", ${more} on: { PreToolUse: { tools: ["mcp__github__*"], run: (_, { options }) => deny(${reason}) } }`,
    top,
  );
const withOption = (top = "") =>
  denying(
    "no-merge",
    "options.text",
    `import { z } from "zod";\n${top}`,
    `options: { text: z.string().default("No merging.").describe("What to say.") },
     commands: { excuse: { summary: "Prints it.", example: "", run: ({ print, options }) => print(options.text) } },`,
  );

const ask = (space, payload, hooks = ["no-merge"], folder = ".claude/hookpack") =>
  send(space, [space.path(`${folder}/loader`), payload.hook_event_name, ...hooks], payload);
const doctor = async (space) => JSON.parse((await hookpack(space, ["doctor", "--json"])).stdout);

test("an own hook joins the entries in its stage, takes options, and leaves without a trace", async () => {
  const space = workspace({ [FILE]: withOption() });
  const untouched = snapshot(space.project);
  const output = await succeed(space, "install", "activity-log", FILE, "protect-files");
  expect(output).toContain("were not checked: this project has no TypeScript");
  const entry = wiringsIn(space).find(({ event }) => event === "PreToolUse");
  expect(entry.entry.command).toContain("PreToolUse protect-files no-merge activity-log;");
  expect(space.read(LOCK)).not.toContain(space.root);
  const schema = JSON.parse(space.read(".claude/hookpack/options.schema"));
  expect(schema.properties["no-merge"].properties.text.description).toBe("What to say.");

  space.write({ ".claude/hookpack.local.json": { "no-merge": { text: "Ask Friday." } } });
  expect((await ask(space, MERGE, ["no-merge", "activity-log"])).reason).toContain("Ask Friday.");
  expect(await succeed(space, "log")).toContain("no-merge");
  expect(await succeed(space, "excuse")).toContain("Ask Friday.");
  expect(await succeed(space, "try", "PreToolUse", "--tool", "mcp__github__merge", "--run")).toContain(
    "Ask Friday.",
  );
  expect(await succeed(space, "list")).toContain(`* no-merge (${FILE}; installed: project)`);
  expect(await succeed(space, "update")).toContain("Nothing to change");
  await succeed(space, "disable", "no-merge");
  expect((await ask(space, MERGE)).silent).toBe(true);
  rmSync(space.path(".claude/hookpack.local.json"));
  await succeed(space, "uninstall", "no-merge");
  expect(bundledHooks(space)).toEqual(["activity-log", "protect-files"]);
  await succeed(space, "uninstall");
  const outsideGit = (files) => Object.entries(files).filter(([name]) => !name.startsWith(".git"));
  expect(outsideGit(snapshot(space.project))).toEqual(outsideGit(untouched));
});

test.for([
  ["local", ".claude/hookpack.local"],
  ["user", "../.claude/hookpack"],
])("in %s scope, the source may be outside the project", async ([scope, folder]) => {
  const space = workspace({ "../mine/no-merge.ts": denying("no-merge") });
  expect((await hookpack(space, ["install", "../mine/no-merge.ts"])).stderr).toContain("outside the project");
  await succeed(space, "install", "../mine/no-merge.ts", "--scope", scope);
  space.write({ "../mine/no-merge.ts": denying("no-merge", '"Changed."') });
  await succeed(space, "update");
  expect((await ask(space, MERGE, ["no-merge"], folder)).reason).toContain("Changed.");
});

test("a stock hook gives way to an own one of its name, and comes back", async () => {
  const space = workspace({ "protect-files.ts": denying("protect-files") });
  await succeed(space, "install", "safety-preset");
  const stock = snapshot(space.path(".claude"));
  await succeed(space, "install", "./protect-files.ts");
  await succeed(space, "update");
  expect((await ask(space, MERGE, ["protect-files"])).decision).toBe("deny");
  expect((await ask(space, before(edit("yarn.lock")), ["protect-files"])).silent).toBe(true);
  expect((await doctor(space)).findings).toEqual([]);
  await succeed(space, "uninstall", "protect-files");
  expect(snapshot(space.path(".claude"))).toEqual(stock);
});

test(
  "each stock hook's source can be copied, passes the type check, and gives the same entries",
  { timeout: 600_000 },
  async () => {
    const space = workspace();
    const names = catalog.hooks.map(({ name }) => name);
    await succeed(space, "install", ...names);
    const entries = () =>
      wiringsIn(space)
        .filter(({ event }) => event !== "SessionStart")
        .map(({ event, matcher, entry }) => ({ event, matcher, entry }));
    const stock = entries();
    space.link("typescript");
    for (const name of names) await succeed(space, "copy", name, ".claude/hooks", "--source");
    await succeed(space, "install", ...names.map((name) => `.claude/hooks/${name}.ts`));
    expect(entries()).toEqual(expect.arrayContaining(stock));
    expect((await ask(space, before(edit("yarn.lock")), ["protect-files"])).decision).toBe("deny");
  },
);

test("an own hook does not give way to the stock hook of another scope", async () => {
  const space = workspace({ "protect-files.ts": denying("protect-files") });
  await succeed(space, "install", "protect-files", "--scope", "user");
  await succeed(space, "install", "./protect-files.ts");
  await ask(space, MERGE, ["protect-files"], "../.claude/hookpack");
  expect((await ask(space, MERGE, ["protect-files"])).decision).toBe("deny");
});

test("zx, a package and a relative file are built in, and a clone needs none of them", async () => {
  const top = 'import { $ } from "zx";\nimport pad from "pad";\nimport { WORD } from "../../src/word.js";';
  const space = workspace({
    [FILE]: denying("no-merge", "pad($.sync`echo ${WORD}`.stdout.trim())", top),
    "src/word.ts": 'export const WORD = "halt";\n',
    "node_modules/pad/package.json": { name: "pad", version: "1.0.0" },
    "node_modules/pad/index.js": "module.exports = (text) => `<${text}>`;",
    "package.json": { type: "module" },
    ".gitignore": "node_modules\n",
  });
  await succeed(space, "install", FILE, "protect-files");
  expect((await ask(space, before(edit("src/word.ts")), ["protect-files"])).decision).toBe("ask");
  expect((await ask(space, before(edit("src/other.ts")), ["protect-files"])).silent).toBe(true);
  const clone = workspace();
  for (const part of [".claude", "src"]) cpSync(space.path(part), clone.path(part), { recursive: true });
  clone.write({ "src/word.ts": '\uFEFFexport const WORD = "halt";\r\n' });
  expect((await ask(clone, MERGE)).reason).toContain("<halt>");
  expect((await ask(clone, sessionStart())).silent).toBe(true);
  expect((await doctor(clone)).ok).toBe(true);

  space.write({ "src/word.ts": 'export const WORD = "stop";\n' });
  expect((await ask(space, sessionStart())).notice).toContain("src/word.ts. Run: hookpack update");
  expect((await ask(space, sessionStart("compact"))).silent).toBe(true);
  expect(JSON.stringify((await doctor(space)).findings)).toContain("src/word.ts has changed");
  await succeed(space, "update");
  expect((await ask(space, MERGE)).reason).toContain("<stop>");
  expect((await doctor(space)).findings).toEqual([]);
});

test("only the commands that build run a source", async () => {
  const space = workspace();
  const top = `import { writeFileSync } from "node:fs";\nwriteFileSync(${JSON.stringify(space.path("ran"))}, "");`;
  space.write({ [FILE]: withOption(top) });
  await succeed(space, "install", FILE, "protect-files");
  rmSync(space.path("ran"));
  space.write({ ".claude/hookpack.json": { "no-merge": { text: 1 } } });
  expect(JSON.stringify((await doctor(space)).findings)).toContain("must be of type string");
  for (const call of [
    "list",
    "--help",
    "disable no-merge",
    "enable no-merge",
    "try Stop",
    "uninstall no-merge",
  ])
    await succeed(space, ...call.split(" "));
  expect(space.exists("ran")).toBe(false);
});

test("neither printing nor a hook that throws as it loads spoils the answer", async () => {
  const space = workspace({
    [FILE]: denying(
      "no-merge",
      '(console.log("in"), process.stdout.write("x"), "No.")',
      'console.log("top");',
    ),
    "fragile.ts": denying(
      "fragile",
      '"Never."',
      'if (process.env.CLAUDE_PROJECT_DIR) throw new Error("boom");',
    ),
  });
  await succeed(space, "install", "fragile.ts", FILE);
  const answer = await ask(space, MERGE, ["fragile", "no-merge"]);
  expect(answer).toMatchObject({
    decision: "deny",
    notice: expect.stringContaining("fragile does not load (boom)"),
  });
});

test.for([
  ["quit(0)", "process.exit would end the other hooks too"],
  ["quit(1)", "process.exit would end the other hooks too"],
  ["await 0; quit(2)", "process.exit would end the other hooks too"],
  ["await new Promise(() => setTimeout(quit))", "process.exit would end the other hooks too"],
  ["for (;;);", "timed out"],
])("a hook that does `%s` is named, and another's refusal holds", async ([body, message]) => {
  const space = workspace({
    [FILE]: denying("no-merge"),
    "quit.ts": "export const quit = (code) => process.exit(code);",
    "rash.ts": source(
      `name: "rash", on: { PreToolUse: { timeout: ${message === "timed out" ? 1 : 30}, async run() { ${body} } } }`,
      'import { quit } from "./quit.ts";',
    ),
  });
  await succeed(space, "install", "rash.ts", FILE);
  const answer = await ask(space, MERGE, ["rash", "no-merge"]);
  expect(answer.decision).toBe("deny");
  expect(answer.notice).toMatch(new RegExp(`\\[rash\\] Did not run.*${message}`));
});

test("an exit as an imported file loads is named, and another's refusal holds", async () => {
  const space = workspace({
    [FILE]: denying("no-merge"),
    "quit.ts": 'if (process.argv.includes("PreToolUse")) process.exit(0);',
    "rash.ts": source('name: "rash", on: { PreToolUse() {} }', 'import "./quit.ts";'),
  });
  await succeed(space, "install", "rash.ts", FILE);
  const answer = await ask(space, MERGE, ["rash", "no-merge"]);
  expect([answer.decision, answer.notice]).toEqual(["deny", expect.stringContaining("rash does not load")]);
});

test("a program that shares the hook's output, from a package with no manifest, leaves the refusal whole", async () => {
  const space = workspace({
    "node_modules/noisy/index.js": 'require("child_process").execSync("echo noise", { stdio: "inherit" });',
    [FILE]: denying("no-merge", '"No."', 'import "noisy";'),
  });
  await succeed(space, "install", FILE);
  expect((await ask(space, MERGE, ["no-merge"])).decision).toBe("deny");
});

test("an install ends, though a source leaves a timer running", async () => {
  const space = workspace({ [FILE]: denying("no-merge", '"No."', "setInterval(() => {}, 1000);") });
  expect(await succeed(space, "install", FILE)).toContain("Installed no-merge.ts");
});

test("a default that comes from the environment stays out of the committed files", async () => {
  const options = `options: {
    default: z.string().default(process.env.TOKEN),
    nested: z.object({ token: z.string().default(process.env.TOKEN) }).optional(),
  },`;
  const space = workspace({
    [FILE]: denying("no-merge", "options.default", 'import z from "zod";', options),
  });
  space.env.TOKEN = "sesame";
  await succeed(space, "install", FILE);
  const schema = space.read(".claude/hookpack/options.schema");
  expect(space.read(LOCK) + schema).not.toContain("sesame");
  expect(JSON.parse(schema).properties["no-merge"].properties.default).toEqual({ type: "string" });
  expect((await ask(space, MERGE)).reason).toContain("sesame");
});

test.for([
  [
    ["install", FILE],
    ["install", "twin.ts"],
  ],
  [
    ["attach", "SKILL.md", FILE],
    ["attach", "SKILL.md", "twin.ts"],
  ],
  [["list"], ["install", FILE, "twin.ts"]],
  [["list"], ["install", "team.json"]],
])("a second source does not take the place of one with its name: %s, %s", async ([first, second]) => {
  const space = workspace({
    [FILE]: denying("no-merge"),
    "twin.ts": denying("no-merge"),
    "team.json": { hooks: { [FILE]: {}, "twin.ts": {} } },
    "SKILL.md": "Merge.\n",
  });
  await succeed(space, ...first!);
  expect((await hookpack(space, second)).stderr).toContain(`${FILE} and twin.ts both declare no-merge`);
});

test.for([["update"], ["install", FILE]])(
  "%s follows a renamed hook, whose old name is then free",
  async (args) => {
    const space = workspace({ [FILE]: denying("no-merge"), "other.ts": denying("no-merge") });
    await succeed(space, "install", FILE);
    space.write({ [FILE]: denying("renamed") });
    await succeed(space, ...args);
    await succeed(space, "install", "other.ts");
    expect(JSON.parse(space.read(LOCK)).bundles.map(({ name }) => name)).toEqual([
      "renamed.ts",
      "no-merge.ts",
    ]);
  },
);

test("uninstalling a source by its path keeps one of that name in another folder", async () => {
  const space = workspace({ "one/index.ts": denying("one"), "two/index.ts": denying("two") });
  await succeed(space, "install", "one/index.ts", "two/index.ts");
  expect(await succeed(space, "uninstall", "./one/index.ts")).toContain("Removed one.ts from");
});

test("an update keeps the line ends that a checkout gave an attachment's lock", async () => {
  const space = workspace({ [FILE]: denying("no-merge"), ".claude/skills/a/SKILL.md": "Merge.\n" });
  await succeed(space, "attach", ".claude/skills/a", FILE);
  const lock = ".claude/skills/a/hookpack/hookpack.lock";
  const text = space.read(lock).replaceAll("\n", "\r\n");
  space.write({ [lock]: text });
  await succeed(space, "update");
  expect(space.read(lock)).toBe(text);
});

test("loadHook takes a URL as text, as import.meta.resolve gives it", () => {
  const space = workspace({ [FILE]: denying("no-merge") }, { name: "my project" });
  expect(loadHook(pathToFileURL(space.path(FILE)).href).name).toBe("no-merge");
});

const on = (handler) => source(`name: "x", on: { ${handler} }`);

test.for([
  ["export const hook = 1;", "x.ts: It needs a default export"],
  [source('name: "My Hook; ls", on: { Stop() {} }'), "must be lower-case words"],
  [source('name: "x", stage: "early", on: { Stop() {} }'), 'stage must be one of "guard"'],
  [on("PreToolUs() {}"), 'on.PreToolUs is not an event. Did you mean "PreToolUse"?'],
  [on('PreToolUse: { tools: ["shel"], run() {} }'), '"shel" is neither a kind of tool'],
  [on('PreToolUse: { tools: ["mcp__github__.*"], run() {} }'), "only * is special"],
  [on('PreToolUse: { tools: ["mcp__github"], run() {} }'), 'Use "mcp__github__*"'],
  [on('PreToolUse: { matcher: "(", run() {} }'), "matcher is not a valid regular expression"],
  [on('PreToolUse: { tool: ["shell"], run() {} }'), 'unknown key "tool"'],
  [on('PreToolUse: { matcher: "Edit|bash", run() {} }'), '"bash" matches nothing. Did you mean "Bash"?'],
  [on('SessionStart: { matcher: "compat", run() {} }'), 'Did you mean "compact"?'],
  [on('UserPromptSubmit: { matcher: "deploy", run() {} }'), "has a matcher, which that event ignores"],
  [source('name: "x", tools: ["edit"], on: { PreToolUse() {} }'), 'The hook has the unknown key "tools"'],
  [source('name: "x", trust: { a: "tighten" }, on: { Stop() {} }'), 'trust.a must be "harmless"'],
  [source('name: "x"', "const { exit } = process; exit(0);"), "x.ts:2: It throws as it loads: process.exit"],
  [on('Stop() { readFileSync(0, "utf8"); }'), "x.ts:4: Standard input has been read"],
  [on('Stop() { new URL("rules.json", import.meta.url); }'), "x.ts:4: The built hook runs from another"],
  [on('Stop() { join(__dirname, "rules.json"); }'), "x.ts:4: The built hook runs from another"],
  [on(""), "names no event"],
  [
    source('name: "x", options: { a: z.string() }, on: { Stop() {} }', 'import z from "zod";'),
    "needs a default",
  ],
  [source('name: "x", on: {}, commands: { undo: { summary: "", run() {} } }'), '"hookpack undo" is taken'],
  [on('Stop() { if (deny("/")) process.exit(2); }'), "x.ts:4: process.exit"],
  [source("name: ,"), "x.ts:4:7: "],
  [source('name: "x"', 'import "absent";'), /x.ts:2:8: .*absent/],
  [source('name: "x"', 'import "hookpack/absent";'), "no part of hookpack"],
  [source('name: "x"', 'import { nay } from "hookpack"; nay();'), /x.ts:2:10: .*nay/],
  [source('name: "x"', "await fetch;"), /x.ts:2:1: .*await/],
  [source('name: "x"', 'JSON.parse("{");'), "x.ts:2: It throws as it loads"],
] as [string, any][])("a wrong hook is refused: $1", async ([text, message]) => {
  const space = workspace({ "x.ts": text }, { git: false });
  const run = await hookpack(space, ["install", "protect-files", "./x.ts"]);
  expect(run.code).toBe(1);
  expect(run.stderr).toMatch(message);
  expect(space.exists(".claude")).toBe(false);
});

test.for(["typescript5", "typescript"])(
  "%s finds a type error without hookpack in node_modules",
  async (name) => {
    const top =
      'import { $ } from "zx";\nimport * as mini from "zod/mini";\nimport { sep } from "node:path";';
    const space = workspace({
      [FILE]: withOption(`${top}\nconst count: number = mini.string().parse(sep) + $.cwd;`),
    });
    space.link(name, "typescript");
    expect((await hookpack(space, ["install", FILE])).stderr).toMatch(
      /^\.claude\/hooks\/no-merge.ts:6:7: TS2322[^\n]*\n$/,
    );
    space.write({ [FILE]: withOption().replace("deny(options.text)", "deny(options.txt)") });
    expect((await hookpack(space, ["install", FILE])).stderr).toContain("'txt' does not exist");
    space.write({ [FILE]: withOption(top) });
    expect(await succeed(space, "install", FILE)).not.toContain("not checked");
  },
);

test("an alias from tsconfig.json is followed, and a tool's name gives its kind's fields", async () => {
  const space = workspace({
    [FILE]: source(
      'name: "no-merge", on: { PreToolUse: { tools: ["Bash"], run: ({ call }) => deny(WORD + call.command) } }',
      'import { WORD } from "@/index";\nimport { createRequire } from "node:module";\ncreateRequire(import.meta.url);',
    ),
    "src/index.ts": 'export { WORD } from "@/word.js";\n',
    "src/word.ts": 'export const WORD = "Not ";\n',
    "tsconfig.json": { compilerOptions: { paths: { "@/*": ["./src/*"] } }, include: ["src"] },
  });
  space.link("typescript");
  await succeed(space, "install", FILE);
  expect((await ask(space, before(bash("ls")))).reason).toContain("Not ls");
  expect(space.read(LOCK)).toContain("src/word.ts");
});

test("without a type check, a guard's wrong answer stops the call, and says what is taken", async () => {
  const space = workspace({
    [FILE]: source('name: "no-merge", stage: "guard", on: { PreToolUse: () => ({ decision: "block" }) }'),
  });
  await succeed(space, "install", FILE);
  expect((await ask(space, MERGE)).reason).toContain('it returned "block". PreToolUse takes deny(), ask()');
});

test("try shows what a hook prints, and says that its build is old or that it is off", async () => {
  const space = workspace({ [FILE]: denying("no-merge", '(console.log("Judging"), "No.")') });
  await succeed(space, "install", FILE);
  const tried = () => succeed(space, "try", "PreToolUse", "--tool", "mcp__github__merge", "--run");
  const fresh = await tried();
  expect(fresh).toContain("It printed, for nobody to see: Judging");
  expect(fresh).not.toMatch(/old build|switched off/);
  space.write({ [FILE]: denying("no-merge") });
  expect(await tried()).toContain("The source of no-merge has changed, but its old build runs");
  await succeed(space, "disable", "no-merge");
  expect(await tried()).toContain("no-merge is switched off by .claude/hookpack.local.json");
});

test("copy --json prints only JSON for a source", async () => {
  const space = workspace({ [FILE]: denying("no-merge", '"No."', 'console.log("Loading");') });
  expect(await succeed(space, "copy", FILE, "tools")).toContain("were not checked");
  space.write({ "tools/no-merge.cjs": "// Edited." });
  const { stdout, stderr } = await hookpack(space, ["copy", FILE, "tools", "--json", "--yes"]);
  expect(stderr).toMatch(/were not checked[^]*is not as hookpack wrote it/);
  expect(JSON.parse(stdout).hooks).toHaveProperty("PreToolUse");
  space.write({ ".claude/settings.json": stdout });
  expect((await doctor(space)).findings).toEqual([]);
});

test.for([
  ["install no-merge", `Did you mean ${FILE}?`],
  ["install .claude/hooks/no-merge", `Did you mean ${FILE}?`],
  ["copy no-merge tools", `Did you mean ${FILE}?`],
  ["install old.mjs", "has to end in .ts"],
  [`copy notify ${FILE}`, `${FILE} is a file, where a folder is needed.`],
  [`plugin safety-preset ${FILE} --dry-run`, `${FILE} is a file, where a folder is needed.`],
])("a wrong path is explained: %s", async ([line, message]) => {
  const space = workspace({ [FILE]: denying("no-merge") });
  expect((await hookpack(space, line!.split(" "))).stderr).toContain(message);
});

test.for(["// Later.\n", '// { "notify": {} }', "/* a */\r\n\r\n"])(
  "an options file that is all comments comes back as it was: %j",
  async (text) => {
    const space = workspace({ ".claude/hookpack.json": text });
    await succeed(space, "install", "notify");
    await succeed(space, "update");
    await succeed(space, "uninstall");
    expect(space.read(".claude/hookpack.json")).toBe(text);
  },
);

test("in a clone, new keeps the hook and lets its test find hookpack", async () => {
  const space = workspace();
  await succeed(space, "new", "no-merge");
  rmSync(space.path(".claude/hooks/node_modules"), { recursive: true });
  space.write({ [FILE]: "// Ours." });
  expect(await succeed(space, "new", "no-merge")).toContain("now find hookpack");
  expect(space.exists(".claude/hooks/node_modules/hookpack/package.json")).toBe(true);
  expect(space.read(FILE)).toBe("// Ours.");
});

test("a team's preset, a plugin and a Skill can each hold an own hook", async () => {
  const skill = ".claude/skills/ship/SKILL.md";
  const space = workspace({
    [FILE]: withOption(),
    ".claude/team.json": { hooks: { "./hooks/no-merge.ts": { text: 1 } } },
    [skill]: "---\nname: ship\ndescription: Ships.\n---\n",
  });
  expect((await hookpack(space, ["install", ".claude/team.json"])).stderr).toContain(
    "must be of type string",
  );
  space.write({ ".claude/team.json": { hooks: { "./hooks/no-merge.ts": { text: "Team rule." } } } });
  await succeed(space, "install", ".claude/team.json");
  expect((await ask(space, MERGE)).reason).toContain("Team rule.");

  await succeed(space, "plugin", ".claude/team.json", "../plugin");
  expect((await ask(space, MERGE, ["no-merge"], "../plugin/hookpack")).stderr).toBe("");
  expect(bundledHooks(space, "../plugin/hookpack")).toEqual(["no-merge"]);

  await succeed(space, "attach", skill, "no-merge");
  await succeed(space, "uninstall");
  space.write({ [FILE]: denying("no-merge", '"Changed."') });
  await succeed(space, "update");
  const again = before(tool("mcp__github__merge"));
  expect((await ask(space, again, ["no-merge"], ".claude/skills/ship/hookpack")).reason).toContain(
    "Changed.",
  );
  await succeed(space, "disable", "no-merge");
  const later = before(tool("mcp__github__merge"));
  expect((await ask(space, later, ["no-merge"], ".claude/skills/ship/hookpack")).silent).toBe(true);
  await succeed(space, "detach", skill, "no-merge");
  expect(space.exists(".claude/skills/ship/hookpack")).toBe(false);
});

test("an own hook outlasts the loss of the lock", async () => {
  const space = workspace({ [FILE]: denying("no-merge") });
  await succeed(space, "install", FILE);
  rmSync(space.path(LOCK));
  await succeed(space, "install", "protect-files");
  await succeed(space, "update");
  expect((await ask(space, MERGE)).decision).toBe("deny");
  expect(space.read(".claude/settings.json")).toContain("PreToolUse protect-files no-merge;");
});

test("a source that is gone stops an update, and its hook can still be uninstalled", async () => {
  const space = workspace({ [FILE]: denying("no-merge") });
  await succeed(space, "install", FILE, "protect-files");
  rmSync(space.path(FILE));
  expect((await ask(space, sessionStart())).notice).toContain(FILE);
  expect((await hookpack(space, ["update"])).stderr).toContain(`${FILE} is gone`);
  await succeed(space, "uninstall", FILE);
  expect(bundledHooks(space)).toEqual(["protect-files"]);
});

describe.for([
  ["project scope", "install old/a.ts old/b.ts"],
  ["user scope", "install old/a.ts old/b.ts --scope user"],
  ["a preset", "install team.json old/b.ts"],
  ["a Skill", "attach .claude/skills/ship old/a.ts old/b.ts"],
])("when the sources in %s have moved", ([, line]) => {
  test.for(["After a move", "Or restore"])("doctor's step works: %s", async (opening) => {
    const space = workspace({
      "old/a.ts": denying("a"),
      "old/b.ts": denying("b"),
      "team.json": { hooks: { "./old/a.ts": {} } },
      ".claude/skills/ship/SKILL.md": "---\nname: ship\n---\n",
    });
    await succeed(space, ...line!.split(" "));
    renameSync(space.path("old"), space.path("new"));
    const { findings } = await doctor(space);
    expect(findings).toMatchObject([{ problem: expect.stringContaining("old/a.ts and old/b.ts are gone") }]);
    expect((await hookpack(space, ["update"])).stderr).toMatch(
      /are gone.* After a move|team.json:3: .* is no file/,
    );
    expect(await succeed(space, "try", "PreToolUse")).not.toContain("hookpack update");

    space.write({ "team.json": { hooks: { "./new/a.ts": {} } } });
    const [, step] = new RegExp(`${opening}.*?run: hookpack (.*?)(\\. |$)`).exec(findings[0].fix)!;
    await succeed(space, ...step!.replace(/<new path of (\w)>/g, "new/$1.ts").split(" "));
    expect((await doctor(space)).findings).toEqual([]);
  });
});

test.for([
  ["install tools/x.ts notify", ".claude/hookpack"],
  ["attach .claude/skills/ship tools/x.ts", ".claude/skills/ship/hookpack"],
])("without the lock of %s, update says that it leaves the hook out", async ([line, scripts]) => {
  const space = workspace({
    "tools/x.ts": denying("x"),
    ".claude/skills/ship/SKILL.md": "---\nname: ship\n---\n",
  });
  expect(await succeed(space, ...line!.split(" "))).not.toContain("Left out");
  rmSync(space.path(scripts!), { recursive: true });
  expect(await succeed(space, "update")).toContain("Left out x, whose source is not on record.");
});

test.for([
  ["vitest", "vitest.mjs", { "vitest.config.mjs": 'export default { test: { include: ["src/**"] } };' }],
  ["jest", "bin/jest.js", { "package.json": { type: "module", jest: { roots: ["src"] } } }],
  ["node", "", {}],
] as [string, string, any][])(
  "new writes a hook whose test passes with %s",
  async ([runner, program, files]) => {
    const space = workspace({ "package.json": {}, ".gitignore": "/node_modules\n", ...files });
    if (program) space.link(runner);
    if (program) symlinkSync(repository, space.path("node_modules/hookpack"), "junction");
    const { stdout } = await hookpack(space, ["new", "no-publish"]);
    const [testing, installing] = stdout.match(/(?<=^ {2}).*/gm)!;
    const line = testing!.replace(`npx ${runner}`, `node ${join("node_modules", runner, program)}`);
    const runTest = () => runProgram("sh", ["-c", line], { cwd: space.project, env: space.env });
    const file = ".claude/hooks/no-publish.ts";
    // Under Jest, a promise from another realm would pass for the answer itself.
    expect(space.read(file)).toContain("async run(");
    const run = await runTest();
    expect(run.code, run.stdout + run.stderr).toBe(0);
    expect(space.git("status", "--porcelain", "-uall")).not.toContain("node_modules");
    await succeed(space, ...installing!.split(" ").slice(1));
    expect((await ask(space, before(bash("npm publish")), ["no-publish"])).decision).toBe("deny");
    const mention = before(bash("git commit -m 'Explain npm publish'"));
    expect((await ask(space, mention, ["no-publish"])).decision).toBeUndefined();

    space.write({ [file]: space.read(file).replace("npm publish", "other") });
    expect((await runTest()).code).toBe(1);
    expect((await hookpack(space, ["new", "no-publish"])).stderr).toContain("exists already");
    if (runner !== "node") return;
    space.write({ [file]: space.read(file).replace("PreToolUse", "PreToolUs") });
    expect((await runTest()).stdout).toMatch(/Error: \S+ on.PreToolUs is not/);
  },
);

test("where hookpack is no dependency, the project's runners pass over the new test, and knip has nothing new to say", async () => {
  const space = workspace({
    "package.json": { name: "app", devDependencies: { knip: "*" } },
    ".gitignore": "/node_modules\n",
  });
  space.link("vitest");
  symlinkSync(
    join(repository, "test/linters/node_modules/knip"),
    space.path("node_modules/knip"),
    "junction",
  );
  const run = (...args) => runProgram(process.execPath, args, { cwd: space.project, env: space.env });
  const knipBefore = await run("node_modules/knip/bin/knip.js");
  const { stdout } = await hookpack(space, ["new", "no-publish"]);
  expect(stdout).toContain("node --test .claude/hooks/no-publish.check.mjs");
  expect(await run("node_modules/vitest/vitest.mjs", "list", "--filesOnly")).toMatchObject({
    code: 0,
    stdout: "",
  });
  expect((await run("--test", "--test-reporter=tap")).stdout).toContain("# tests 0");
  expect(await run("node_modules/knip/bin/knip.js")).toEqual(knipBefore);
});

test.for([
  ["knip.json", '{ "ignore": "old/**" }', ["old/**", ".claude/hooks/**"]],
  [".knip.json", '{ "ignore": ["old/**"] }', ["old/**", ".claude/hooks/**"]],
  ["knip.json", '{ "ignore": [".claude/hooks/**"] }', [".claude/hooks/**"]],
  ["knip.config.ts", "export default {};", undefined],
] as const)("new keeps what %s holds: %s", async ([name, text, ignored]) => {
  const space = workspace({ "package.json": {}, "node_modules/knip/package.json": {}, [name]: text });
  const { stdout } = await hookpack(space, ["new", "no-publish"]);
  expect(stdout.includes('Add ".claude/hooks/**"')).toBe(!ignored);
  if (ignored) expect(JSON.parse(space.read(name)).ignore).toEqual(ignored);
  else expect(space.read(name)).toBe(text);
});

test("new writes in the project's style, and names a tool that still objects", async () => {
  const rules = { quotes: ["error", "single"], "no-undefined": "error" };
  const space = workspace({
    "package.json": {},
    ".prettierrc": { useTabs: true, singleQuote: true },
    "eslint.config.mjs": `export default [{ rules: ${JSON.stringify(rules)} }];`,
  });
  for (const name of ["eslint", "prettier"]) space.link(name);
  expect((await hookpack(space, ["new", "no-publish"])).stdout).toContain("Run ESLint on them");
  expect(space.read(".claude/hooks/no-publish.ts")).toContain("\tname: 'no-publish'");
  expect(space.read(".claude/hooks/no-publish.check.mjs")).toContain("\tit('stops a release'");
});
