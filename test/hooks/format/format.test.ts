import { chmodSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { byPerson } from "../../support/agent.ts";
import { batch, before, edit, write } from "../../../hooks/lib/testing/payloads.ts";
import { fire } from "../../support/run.ts";
import { formatBothWays, QUIET, toolProject } from "../../support/tool-project.ts";
import { workerOf } from "../../support/worker.ts";

const UGLY = 'import {unused} from "x"\nfunction  f( ){return "é ✔"}\n';
const TIDY = 'import { unused } from "x";\nfunction f() {\n  return "é ✔";\n}\n';
const batchOnly = { events: ["PostToolBatch"] };
const withPrettier = (files = {}, options: any = batchOnly) =>
  toolProject(["format"], { ".prettierrc": {}, ...files }, ["prettier"], options);
const withCommands = (commands, files = {}) =>
  withPrettier({ ".claude/hookpack.json": { format: { commands } }, ...files });
const plugin = (body) => `import fs from "node:fs";
export const languages = [{ name: "shout", parsers: ["shout"], extensions: [".shout"] }];
export const parsers = { shout: { parse: (text) => ({ text }), astFormat: "shout", locStart: () => 0, locEnd: () => 0 } };
export const printers = { shout: { print({ node: { text } }, options) { ${body} } } };`;

test.for([
  { way: "through the worker", hooks: ["format"], env: {} },
  { way: "as a lone script with no worker", hooks: "format", env: { HOOKPACK_WORKER: "off" } },
])("Prettier's output is its CLI's, $way", async ({ hooks, env }) => {
  const setup = {
    "prettier.config.mjs": `import { writeSync } from "node:fs";
writeSync(1, "noise");
export default { plugins: ["./shout.mjs"], overrides: [{ files: "legacy/**", options: { semi: false } }] };`,
    "shout.mjs": plugin("return text.toUpperCase();"),
    ".editorconfig": "[*.ts]\nindent_style = tab\n[*.css]\nend_of_line = crlf\n",
    ".prettierignore": "generated\n",
    ".gitignore": "node_modules\nout\n",
  };
  const formatted = {
    "app/[id] $(x).ts": UGLY,
    "legacy/a.js": `\uFEFF${UGLY.replaceAll("\n", "\r\n")}`,
    "a.css": "a{b:c}",
    "a.shout": "hello\n",
  };
  const files = { ...formatted, "generated/a.ts": UGLY, "out/a.ts": UGLY, "a.unknown": UGLY };
  const project = toolProject(hooks, setup, ["prettier"], { ...batchOnly, env });
  const { byHook, byTool, changed } = await formatBothWays(project, files, [
    "prettier/bin/prettier.cjs",
    "--write",
    ".",
  ]);
  expect(byHook).toEqual(byTool);
  expect(changed).toEqual(Object.keys(formatted));
});

test.for([
  "--single-quote --no-semi --tab-width 8 --trailing-comma=none --bracket-spacing=false",
  "--config tools/style.json --ignore-path tools/skip --plugin ./tools/shout.mjs",
])("the flags in the project's scripts count: %s", async (flags) => {
  const scripts = {
    format: `prettier ${flags} --write .`,
    check: `tsc && ./node_modules/.bin/prettier --check ${flags} . && npm run prettier -- -l`,
    prose: 'prettier --tab-width 3 --write "**/*.{md,mdx}"',
  };
  const project = withPrettier({
    "package.json": { scripts },
    "tools/style.json": { useTabs: true },
    "tools/skip": "../old\n",
    "tools/shout.mjs": plugin("return text.toUpperCase();"),
  });
  const files = { "a.ts": UGLY, "old/a.ts": UGLY, "a.shout": "hello\n" };
  const command = ["prettier/bin/prettier.cjs", ...flags.split(" "), "--write", ...Object.keys(files)];
  const { byHook, byTool } = await formatBothWays(project, files, command);
  expect(byHook).toEqual(byTool);
  expect([UGLY, TIDY]).not.toContain(byHook["a.ts"]);
});

test("a flag that only some scripts give is left out", async () => {
  const scripts = { old: "prettier --no-semi --write old", all: "prettier --write ." };
  const { space, agent } = withPrettier({ "package.json": { scripts } });
  await agent.write("a.ts", UGLY);
  expect(space.read("a.ts")).toBe(TIDY);
});

test.for([
  {
    name: "@biomejs/biome",
    setup: {
      "biome.json": {
        files: { includes: ["**", "!generated"] },
        overrides: [{ includes: ["legacy/**"], formatter: { indentStyle: "space" } }],
      },
      "nested/biome.json": {
        root: false,
        extends: "//",
        javascript: { formatter: { quoteStyle: "single" } },
      },
    },
    command: ["@biomejs/biome/bin/biome", "format", "--write"],
  },
  {
    name: "oxfmt",
    setup: {
      ".oxfmtrc.json": {
        ignorePatterns: ["generated"],
        overrides: [{ files: ["legacy/**"], options: { semi: false } }],
      },
      "nested/.oxfmtrc.json": { singleQuote: true },
    },
    command: ["oxfmt/bin/oxfmt"],
  },
])("$name's output is its CLI's, and a syntax error is told", async ({ name, setup, command }) => {
  const project = toolProject(["format"], setup, [name], batchOnly);
  const formatted = { "[a].ts": UGLY, "legacy/a.js": UGLY, "nested/a.ts": UGLY, "a.md": "*  a\n" };
  const files = { ...formatted, "generated/a.ts": UGLY, "a.unknown": UGLY };
  const { byHook, byTool, changed } = await formatBothWays(project, files, command);
  expect(byHook).toEqual(byTool);
  expect(changed).toEqual(Object.keys(formatted));
  const { context } = await project.agent.write("b.ts", "let  a = (");
  expect(context).toMatch(/^\[format\] b\.ts was not formatted: it has a syntax error\. .*b\.ts:1:\d+/);
  expect(project.space.read("b.ts")).toBe("let  a = (");
});

test("Prettier has the files of a Biome that only lints", async () => {
  const { space, agent } = withPrettier({ "biome.json": { formatter: { enabled: false } } });
  space.link("@biomejs/biome");
  await agent.write("a.ts", UGLY);
  expect(space.read("a.ts")).toBe(TIDY);
});

test.for([
  ["does not know", { ignoreUnknown: true }, "a.mdx"],
  ["is kept away from", { includes: ["**", "!**/*.md"] }, "a.md"],
] as const)("Prettier has the documents that Biome %s", async ([, files, name]) => {
  const { space, agent } = withPrettier({ "biome.json": { files } });
  space.link("@biomejs/biome");
  await agent.write(name, "*  a\n");
  expect(space.read(name)).toBe("- a\n");
});

test("Prettier has the components that it has a plugin for, since Biome formats only their scripts", async () => {
  const { space, agent } = withPrettier({
    "biome.json": {},
    ".prettierrc": { plugins: ["./plugin.cjs"] },
    "plugin.cjs": `exports.languages = [{ name: "astro", extensions: [".astro"], parsers: ["astro"] }];
      exports.parsers = { astro: { parse: () => ({}), astFormat: "astro", locStart: () => 0, locEnd: () => 0 } };
      exports.printers = { astro: { print: () => "whole" } };`,
  });
  space.link("@biomejs/biome");
  await agent.write("a.astro", "---\nlet  a=1\n---\n<p   />\n");
  await agent.write("a.svelte", "<script>\nlet  a=1\n</script>\n");
  expect(space.read("a.astro")).toBe("whole");
  expect(space.read("a.svelte")).toContain("let a = 1;");
});

test("Prettier leaves what Biome finds tidy, and a script that Biome ignores", async () => {
  const { space, agent } = withPrettier({ "biome.json": { files: { includes: ["**", "!generated"] } } });
  space.link("@biomejs/biome");
  for (const [name, text] of Object.entries({ "a.scss": "a {\n\tb: c;\n}\n", "generated/a.ts": UGLY })) {
    await agent.write(name, text);
    expect(space.read(name)).toBe(text);
  }
});

test("a package of a monorepo gets its own copy and its own ignore file", async () => {
  const { space, agent } = withPrettier({
    "app/package.json": {},
    "lib/package.json": {},
    "lib/.prettierignore": "old.ts\n",
    "app/node_modules/prettier/package.json": {},
    "app/node_modules/prettier/index.js": `module.exports = { ...require("../../../node_modules/prettier"), format: () => "app's copy" };`,
  });
  for (const file of ["app/a.ts", "lib/a.ts", "lib/old.ts"]) await agent.write(file, UGLY);
  expect(["app/a.ts", "lib/a.ts", "lib/old.ts"].map(space.read)).toEqual(["app's copy", TIDY, UGLY]);
});

test("a change of config is noticed, even in a file that the config imports", async () => {
  const { space, agent } = toolProject(
    ["format"],
    { "prettier.config.mjs": 'export { default } from "./base.mjs";' },
    ["prettier"],
    batchOnly,
  );
  const steps = [
    [{ "base.mjs": "export default { semi: false };" }, 'a("b")\n'],
    [{ "base.mjs": "export default { singleQuote: true };" }, "a('b');\n"],
    [{ "src/.prettierrc": {} }, 'a("b");\n'],
    [{ "src/.prettierrc": { semi: false } }, 'a("b")\n'],
  ];
  for (const [config, expected] of steps) {
    space.write(config);
    await agent.write("src/a.ts", 'a( "b" )');
    expect(space.read("src/a.ts")).toBe(expected);
  }
});

test("a file that cannot be formatted is left alone with the reason, and the others are done", async () => {
  const { space, agent } = withPrettier();
  const latin1 = Buffer.from('let  a = "é"', "latin1");
  const files = {
    "broken.ts": "let  a = (",
    "latin.ts": latin1,
    "logo.png": latin1,
    "big.json": `[${"1,".repeat(2e6)}1]`,
    "a.ts": UGLY,
  };
  space.write(files);
  const { context, decision } = await agent.emit(batch(...Object.keys(files).map((file) => write(file, ""))));
  expect(decision).toBeUndefined();
  expect(context.split("\n")).toEqual([
    "[format] broken.ts was not formatted: it has a syntax error. Expression expected. (1:11)",
    "latin.ts was not formatted: it is not UTF-8.",
    "big.json was not formatted: it is larger than 2 MB.",
  ]);
  expect(readFileSync(space.path("latin.ts"))).toEqual(latin1);
  expect(["broken.ts", "a.ts"].map(space.read)).toEqual(["let  a = (", TIDY]);
});

test("files elsewhere, lockfiles, packages and refused edits are left alone, and a mode is kept", async () => {
  const { space, agent } = withPrettier({ "refused.ts": UGLY, "run.js": "" });
  const outside = join(space.home, "outside.ts");
  writeFileSync(outside, UGLY);
  symlinkSync(outside, space.path("link.ts"));
  for (const file of [outside, "link.ts", "node_modules/x/a.ts", "pnpm-lock.yaml"]) {
    space.write({ [file === outside ? "../outside.ts" : file]: "a:   1" });
    expect(await agent.emit(batch(write(file, "a:   1")))).toMatchObject(QUIET);
    expect(space.read(file)).toBe("a:   1");
  }
  space.write({ "run.js": UGLY });
  chmodSync(space.path("run.js"), 0o755);
  await agent.emit(
    batch({ ...edit("refused.ts", "a", "b"), response: "<tool_use_error>No" }, write("run.js", UGLY)),
  );
  expect(["refused.ts", "run.js"].map(space.read)).toEqual([UGLY, TIDY]);
  expect(statSync(space.path("run.js")).mode & 0o777).toBe(0o755);
});

test("a change made while the formatter ran is kept", async () => {
  const { space, agent } = withPrettier({
    ".prettierrc": { plugins: ["./shout.mjs"] },
    "shout.mjs": plugin('fs.writeFileSync(options.filepath, "saved meanwhile"); return "formatted";'),
  });
  await agent.write("a.shout", "hello");
  expect(space.read("a.shout")).toBe("saved meanwhile");
});

test("a project with no formatter hears nothing and gets no worker, even with a stray Prettier", async () => {
  const { space, agent } = toolProject(["format"], { "package.json": {} }, ["prettier"]);
  for (const run of [await agent.start(), await agent.write("a.ts", UGLY), await agent.stop()])
    expect(run.silent).toBe(true);
  expect(space.read("a.ts")).toBe(UGLY);
  expect(workerOf(space)).toBeUndefined();
});

test.for([
  {
    files: { "package.json": { devDependencies: { prettier: "3" } } },
    packages: [],
    says: /uses Prettier, but it is not installed/,
  },
  { files: { ".prettierrc": '{ "semi": ' }, packages: ["prettier"], says: /Prettier failed: .*\.prettierrc/ },
  { files: { "prettier.config.cjs": "module.exports = {" }, packages: ["prettier"], says: /Prettier failed/ },
  { files: { "biome.json": { typo: 1 } }, packages: ["@biomejs/biome"], says: /Biome failed: .*unknown key/ },
])("the person is told once: $says", async ({ files, packages, says }) => {
  const { agent } = toolProject(["format"], files, packages, batchOnly);
  expect(await agent.write("a.ts", UGLY)).toMatchObject({
    notice: expect.stringMatching(says),
    context: undefined,
  });
  expect(await agent.write("b.ts", UGLY)).toMatchObject(QUIET);
});

test("hand-wired to PostToolUse, it formats even where it can keep no state", async () => {
  const { space, agent } = toolProject("format", { ".prettierrc": {} }, ["prettier"], {
    events: ["PostToolUse"],
  });
  Object.assign(space.env, { HOOKPACK_STATE_DIR: space.path(".prettierrc/state") });
  expect(await agent.write("a.ts", UGLY)).toMatchObject(QUIET);
  expect(space.read("a.ts")).toBe(TIDY);
});

test("at Stop, what the agent wrote through the shell is formatted, and nothing else", async () => {
  const { space, agent } = withPrettier({ "old.ts": "old( )", "ugly.txt": UGLY }, {});
  await agent.start();
  await agent.write("edited.ts", UGLY);
  await agent.shell(
    `cp ugly.txt golden.ts && cat > a.ts <<'EOF' && mv old.ts moved.ts && echo 'x( ) // @generated' > made.ts && echo '(' > broken.ts\n${UGLY}\nEOF`,
  );
  await byPerson(() => space.write({ "mine.ts": UGLY, "edited.ts": "mine( )" }));
  expect(await agent.stop()).toMatchObject({
    decision: undefined,
    notice: expect.stringContaining("broken.ts was not formatted"),
  });
  const left = {
    "a.ts": TIDY,
    "golden.ts": UGLY,
    "moved.ts": "old( )",
    "made.ts": "x( ) // @generated\n",
    "mine.ts": UGLY,
    "edited.ts": "mine( )",
  };
  for (const [file, text] of Object.entries(left)) expect(space.read(file), file).toBe(text);
  expect(await agent.stop()).toMatchObject(QUIET);
});

test.for(["echo done >>", "echo done >> {file}", 'echo done >> "{file}"', "echo done >> '{file}'"])(
  "a file's name stays text in the user's command: %s",
  async (command) => {
    const { space, agent } = withCommands({ "*.ts": command });
    const file = "src/-a b'\"$(touch made)`touch made`;.ts";
    expect(await agent.write(file, UGLY)).toMatchObject(QUIET);
    expect(space.read(file)).toBe(`${UGLY}done\n`);
    expect(space.exists("made")).toBe(false);
  },
);

test("the first glob decides, an empty command skips, and a failure is told", async () => {
  const { space, agent } = withCommands({
    "docs/**": "",
    "*.sql": "echo 'bad SQL' >&2; false",
    "*.x": "no-such-formatter",
  });
  expect(await agent.write("docs/a.sql", "")).toMatchObject(QUIET);
  await agent.write("docs/a.ts", UGLY);
  await agent.write("a.ts", UGLY);
  expect(["docs/a.ts", "a.ts"].map(space.read)).toEqual([UGLY, TIDY]);
  expect((await agent.write("db/a.sql", "")).context).toMatch(
    /db\/a\.sql was not formatted: .* failed\. bad SQL/,
  );
  expect((await agent.write("a.x", "")).notice).toContain("`no-such-formatter` was not found");
});

test("the user's command does not overwrite a change made while it ran, and leaves no copy", async () => {
  const { space, agent } = withCommands({ "*.txt": "echo saved > a.txt; echo formatted > {file}" });
  expect(await agent.write("a.txt", "written\n")).toMatchObject(QUIET);
  expect(space.read("a.txt")).toBe("saved\n");
  expect(space.git("status", "--porcelain")).toBe("?? a.txt\n");
});

test("a command that fails halfway leaves the file as it was", async () => {
  const { space, agent } = withCommands({
    "*.txt": 'echo half > {file}; echo "bad $(basename {file})"; false',
  });
  expect((await agent.write("a.txt", "written\n")).context).toMatch(/failed\. bad a\.txt$/);
  expect(space.read("a.txt")).toBe("written\n");
});

test("a warm Prettier notices each kind of config as it appears and changes", async () => {
  const { space, agent } = withPrettier();
  for (const [file, config, expected] of [
    [".prettierrc", {}, "if (a) {\n  b();\n}\n"],
    [".editorconfig", "[*]\nindent_size = 3\n", "if (a) {\n   b();\n}\n"],
    ["src/package.json", { prettier: { semi: false } }, "if (a) {\n   b()\n}\n"],
    ["src/package.json", { prettier: { tabWidth: 1 } }, "if (a) {\n b();\n}\n"],
  ] as const) {
    space.write({ [file]: config });
    await agent.write("src/a.ts", "if(a){b()}");
    expect(space.read("src/a.ts")).toBe(expected);
  }
});

test("a config that only keeps Biome out of a folder does not call for Biome", async () => {
  const { space, agent } = withPrettier({
    "kept/.biome.json": { root: false, files: { includes: ["!**"] } },
  });
  expect(await agent.write("kept/a.ts", UGLY)).toMatchObject(QUIET);
  expect(space.read("kept/a.ts")).toBe(TIDY);
});

test.for(["format", "typecheck", "lint"])("%s warms up when the agent enters a worktree", async (hook) => {
  const files = { ".prettierrc": {}, "tsconfig.json": {}, "eslint.config.mjs": "export default [];" };
  const { space, agent } = toolProject([hook], files, ["prettier", "typescript", "eslint"]);
  space.git("worktree", "add", ".claude/worktrees/fix");
  const entered = batch({ tool: "EnterWorktree", input: { name: "fix" } });
  expect(await agent.emit({ ...entered, cwd: space.path(".claude/worktrees/fix") })).toMatchObject(QUIET);
  await expect.poll(() => workerOf(space), { timeout: 60_000 }).toBeDefined();
});

test("edit after edit, a file that was never formatted keeps its other lines", async () => {
  const { space, agent } = toolProject(["format"], { ".prettierrc": {}, "a.ts": "let  old=1\n// end\n" }, [
    "prettier",
  ]);
  for (const name of ["b", "c"]) await agent.edit("a.ts", "// end", `let  ${name}=1\n// end`);
  expect(space.read("a.ts")).toBe("let  old=1\nlet b = 1;\nlet c = 1;\n// end\n");
});

test("an edit is formatted once, from before it is made, and never with outdated options", async () => {
  const shout = plugin(
    'fs.appendFileSync("runs.log", text); return options.useTabs ? text.toLowerCase() : text.toUpperCase();',
  );
  const setup = { ".prettierrc": { plugins: ["./shout.mjs"] }, "shout.mjs": shout };
  const { space, agent } = withPrettier(setup, {});
  await agent.write("starts-the-worker.shout", "a\n");
  async function writeSlowly(file, text, meanwhile = {}) {
    const call = write(space.path(file), text);
    await fire(space, ["format"], before(call));
    await expect.poll(() => space.read("runs.log")).toContain(text);
    space.write({ [file]: text, ...meanwhile });
    await fire(space, ["format"], batch(call));
    return space.read(file);
  }
  expect(await writeSlowly("b.shout", "Early\n")).toBe("EARLY\n");
  expect(space.read("runs.log")).toBe("a\nEarly\n");
  const options = { ".prettierrc": { plugins: ["./shout.mjs"], useTabs: true } };
  expect(await writeSlowly("c.shout", "Late\n", options)).toBe("late\n");
});
