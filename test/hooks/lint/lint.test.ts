import { lstatSync, readdirSync, symlinkSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { inBaseline } from "../../../hooks/lib/checks/tests/baseline.ts";
import { usesStaleBuild } from "../../../hooks/lib/checks/types/built.ts";
import { byPerson } from "../../support/agent.ts";
import { QUIET, toolProject } from "../../support/tool-project.ts";
import { workerOf } from "../../support/worker.ts";
import { workspace } from "../../support/workspace.ts";

const OLD = "export function old() {\n  debugger;\n}\n";
const STRICT = { "package.json": { scripts: { lint: "lint --max-warnings 0" } } };
const patient = { ".claude/hookpack.json": { lint: { budgetMs: 100_000 } }, ...STRICT };
const eslintConfig = (rules) => `console.log("noise");
export default [{ ignores: ["generated"] }, { rules: ${JSON.stringify(rules)} }, { files: ["src/free/**"], rules: { "no-debugger": "off" } }];`;
const ESLINT = {
  "eslint.config.mjs": eslintConfig({
    "no-debugger": "error",
    "no-unused-vars": "warn",
    "prefer-const": "error",
  }),
};
const withEslint = (files = {}, options = {}) =>
  toolProject(["lint"], { ...patient, ...ESLINT, ...files }, ["eslint"], options);
const places = (text) => text?.match(/^\S+:\d+(?=:\d+ )/gm);

const OXLINT = {
  ignorePatterns: ["generated"],
  overrides: [{ files: ["src/free/**"], rules: { "no-debugger": "off" } }],
};
const BIOME = {
  vcs: { enabled: true, clientKind: "git", useIgnoreFile: true },
  files: { includes: ["**", "!generated"] },
  overrides: [{ includes: ["src/free/**"], linter: { rules: { suspicious: { noDebugger: "off" } } } }],
};

describe.for([
  {
    name: "eslint",
    config: ESLINT,
    withNoVar: ESLINT["eslint.config.mjs"].replace('"prefer-const"', '"no-var":"error","prefer-const"'),
  },
  {
    name: "oxlint",
    config: { ".oxlintrc.json": OXLINT },
    withNoVar: JSON.stringify({ ...OXLINT, rules: { "no-var": "error" } }),
  },
  {
    name: "@biomejs/biome",
    config: { "biome.json": BIOME },
    withNoVar: JSON.stringify({ ...BIOME, linter: { rules: { suspicious: { noVar: "error" } } } }),
  },
])("$name", ({ name, config, withNoVar }) => {
  const setUp = () => toolProject(["lint"], { ...patient, ...config, "src/[a].js": OLD }, [name]);

  test("tells a new finding once, keeps quiet on old ones and applies no unsafe fix", async () => {
    const { space, agent } = setUp();
    await agent.start();
    expect(await agent.edit("src/[a].js", "export", "// é\n\nexport")).toMatchObject(QUIET);
    const second = "export function fresh() {\n  debugger;\n}\n";
    const { context, decision } = await agent.edit("src/[a].js", "}\n", `}\n${second}`);
    expect(context).toMatch(/^\[lint\] 1 new lint finding:\nsrc\/\[a\]\.js:7:3 .*debugger.*$/i);
    expect(decision).toBeUndefined();
    for (const file of ["generated/a.js", "src/free/a.js"])
      expect(await agent.write(file, OLD)).toMatchObject(QUIET);
    expect(places((await agent.stop()).reason)).toEqual(["src/[a].js:7"]);
    expect(space.read("src/[a].js")).toBe(`// é\n\n${OLD}${second}`);
    await agent.edit("src/[a].js", second, "");
    expect(await agent.stop({ stop_hook_active: true })).toMatchObject(QUIET);
    expect(space.git("status", "--porcelain")).toBe(" M src/[a].js\n?? generated/\n?? src/free/\n");
    expect(readdirSync(space.env.TMPDIR)).toEqual([]);
  });

  test("a rule that the agent switches on faults files that it never opened", async () => {
    const [file] = Object.keys(config);
    const files = { ...patient, ...config, "src/[a].js": OLD, "b.js": "export var b = 1;\n" };
    const { space, agent } = toolProject(["lint"], files, [name]);
    await agent.start();
    await agent.write(file, withNoVar);
    expect(places((await agent.stop()).reason)).toEqual(["b.js:1"]);
    expect(readdirSync(space.env.TMPDIR)).toEqual([]);
  });

  test("keeps an unused name for the gate, which also sees what the shell wrote", async () => {
    const { agent } = setUp();
    await agent.start();
    expect(await agent.write("b.js", 'import { later } from "x";\n')).toMatchObject(QUIET);
    await agent.shell("echo 'debugger; // new' > c.js && mv 'src/[a].js' src/moved.js");
    const { decision, reason } = await agent.stop();
    expect(decision).toBe("block");
    expect(places(reason).sort()).toEqual(["b.js:1", "c.js:1"]);
  });
});

test("a lone script with no worker gives the same answer", async () => {
  const { agent } = toolProject("lint", { ...ESLINT, "a.js": OLD }, ["eslint"], {
    env: { HOOKPACK_WORKER: "off" },
    events: ["PostToolUse"],
  });
  expect(places((await agent.write("a.js", `${OLD}debugger; // new\n`)).context)).toEqual(["a.js:4"]);
});

test("the person's edits, and rules that are switched on later, are not the agent's fault", async () => {
  const { space, agent } = withEslint({ "a.js": "export var a = 1;\n" });
  await agent.start();
  await agent.edit("a.js", "1;\n", "1;\nexport const b = 2;\n");
  await byPerson(() =>
    space.write({ "mine.js": OLD, "eslint.config.mjs": eslintConfig({ "no-var": "error" }) }),
  );
  expect(await agent.stop()).toMatchObject(QUIET);
  expect(places((await agent.edit("a.js", "const b", "var b")).context)).toEqual(["a.js:2"]);
});

test("a syntax error is told, and mending an old one does not make old findings new", async () => {
  const { agent } = withEslint({ "a.js": `${OLD}(\n` });
  expect(await agent.edit("a.js", "(\n", "")).toMatchObject(QUIET);
  expect((await agent.write("b.js", "(")).context).toContain("b.js:1:2 syntax: Parsing error");
});

test("each package is linted by its own config, run from its own folder", async () => {
  const config = `export default [{ rules: { "no-var": process.cwd().endsWith("app") ? "error" : "off" } }];`;
  const { agent } = withEslint({ "app/eslint.config.mjs": config });
  expect((await agent.write("app/a.js", `export var a;\n${OLD}`)).context).toMatch(
    /1 new lint finding:\napp\/a.js:1:8 no-var/,
  );
});

test("a slow linter does not hold up the batch, and the gate waits for it", async () => {
  const { space, agent } = withEslint({
    ".claude/hookpack.json": { lint: { budgetMs: 100 } },
    "eslint.config.mjs": `import { existsSync } from "node:fs";
while (!existsSync("go")) await new Promise((resolve) => setTimeout(resolve, 20));
${ESLINT["eslint.config.mjs"]}`,
  });
  expect((await agent.write("a.js", OLD)).context).toContain("Still running");
  space.write({ go: "" });
  expect(places((await agent.stop()).reason)).toEqual(["a.js:2"]);
});

test("what a slow linter left unfixed is fixed with the next batch, and not told", async () => {
  const { space, agent } = withEslint({ ".claude/hookpack.json": { lint: { budgetMs: 0 } } });
  await agent.write("a.js", "let a = 1;\nexport { a };\n");
  space.write(patient);
  expect(await agent.write("b.js", "export {};\n")).toMatchObject(QUIET);
  expect(space.read("a.js")).toContain("const a");
});

test("a project with no linter hears nothing and gets no worker", async () => {
  const { space, agent } = toolProject(["lint"], { "package.json": { devDependencies: { eslint: "9" } } }, [
    "eslint",
  ]);
  for (const run of [await agent.start(), await agent.write("a.js", OLD), await agent.stop()])
    expect(run.silent).toBe(true);
  expect(workerOf(space)).toBeUndefined();
});

test.for([
  { files: ESLINT, packages: [], says: "uses ESLint, but it is not installed" },
  {
    files: { "eslint.config.mjs": 'throw new Error("bad config");' },
    packages: ["eslint"],
    says: "ESLint failed: bad config",
  },
  { files: { ".oxlintrc.json": { rules: 1 } }, packages: ["oxlint"], says: "oxlint failed: Failed to parse" },
  { files: { "biome.json": { typo: 1 } }, packages: ["@biomejs/biome"], says: "Biome failed" },
])("the person is told once, and the agent is not held: $says", async ({ files, packages, says }) => {
  const { agent } = toolProject(["lint"], { ...patient, ...files }, packages);
  expect((await agent.write("a.js", OLD)).notice).toContain(says);
  expect(await agent.stop()).toMatchObject(QUIET);
});

test("what the compiler says in the same message is not said again", async () => {
  const files = {
    ".claude/hookpack.json": { lint: { budgetMs: 100_000 }, typecheck: { budgetMs: 100_000 } },
    ...STRICT,
    ".oxlintrc.json": {},
    "tsconfig.json": { compilerOptions: { noUnusedLocals: true } },
    "a.ts": "export {};\n",
  };
  const { agent } = toolProject(["typecheck", "lint"], files, ["oxlint", "typescript"]);
  await agent.start();
  expect(places((await agent.write("a.ts", "export const a = (;\n")).context)).toEqual(["a.ts:1"]);
  await agent.write("a.ts", "const unused = 1;\ndebugger;\nexport {};\n");
  expect(places((await agent.stop()).reason)).toEqual(["a.ts:1", "a.ts:2"]);
});

test("rules that use types see what the person has changed in another file", async () => {
  const config = `import typescript from "typescript-eslint";
export default [{
  files: ["*.ts"],
  languageOptions: { parser: typescript.parser, parserOptions: { projectService: true } },
  plugins: { types: typescript.plugin },
  rules: { "types/no-floating-promises": "error" },
}];`;
  const { space, agent } = toolProject(
    "lint",
    {
      ...patient,
      "eslint.config.mjs": config,
      "tsconfig.json": { compilerOptions: { lib: ["es2020"], types: [] } },
      "save.ts": "export function save() {}\n",
    },
    ["eslint", "typescript-eslint"],
  );
  const caller = 'import { save } from "./save";\nsave();\n';
  expect(await agent.write("a.ts", caller)).toMatchObject(QUIET);
  space.write({ "save.ts": "export async function save() {}\n" });
  expect((await agent.write("b.ts", caller)).context).toContain("b.ts:2:1 types/no-floating-promises");
});

test.for(["projectService", "project"])(
  "rules that use types read a workspace package from today's sources, not its build: %s",
  async (mode) => {
    const config = `import typescript from "typescript-eslint";
export default [{
  files: ["**/*.ts"],
  languageOptions: { parser: typescript.parser, parserOptions: { ${mode}: true, tsconfigRootDir: import.meta.dirname } },
  plugins: { types: typescript.plugin },
  rules: { "types/no-floating-promises": "error", "types/no-unsafe-call": "error" },
}];`;
    const tsconfig = {
      compilerOptions: { lib: ["es2020"], types: [], module: "preserve" },
      include: ["src"],
    };
    const files = {
      ...patient,
      "db/package.json": { name: "db", exports: { types: "./dist/index.d.ts" } },
      "db/tsconfig.json": tsconfig,
      "db/eslint.config.mjs": config,
      "db/dist/index.d.ts": "export function save(): void;\n",
      "db/src/index.ts": "export function save() {}\n",
      "app/package.json": { dependencies: { db: "*" } },
      "app/tsconfig.json": tsconfig,
      "app/eslint.config.mjs": config,
      "app/src/a.ts": 'import * as db from "db";\n',
    };
    const { space, agent } = toolProject("lint", files, ["eslint", "typescript-eslint"]);
    space.link("typescript");
    symlinkSync(space.path("db"), space.path("node_modules/db"));
    await agent.edit("db/src/index.ts", "{}", "{ }");
    expect(await agent.edit("app/src/a.ts", "\n", "\ndb.save();\n")).toMatchObject(QUIET);
    await agent.edit("db/src/index.ts", "\n", "\nexport function load() {}\n");
    expect(await agent.edit("app/src/a.ts", "save();", "save();\ndb.load();")).toMatchObject(QUIET);
    expect(await agent.stop()).toMatchObject(QUIET);
    space.write({ "db/src/index.ts": "export function save() {}\nexport async function load() {}\n" });
    const { context } = await agent.edit("app/src/a.ts", "load();", "load(); // now");
    expect(context).toContain("a.ts:3:1 types/no-floating-promises");
  },
);

test("rules that use types keep their old findings when the agent changes the config", async () => {
  const config = (rule) => `import typescript from "typescript-eslint";
export default [{
  files: ["*.ts"],
  languageOptions: { parser: typescript.parser, parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  plugins: { types: typescript.plugin },
  rules: { "types/no-floating-promises": "error", "no-var": "${rule}" },
}];`;
  const files = {
    ...patient,
    "package.json": {},
    "eslint.config.mjs": config("warn"),
    "tsconfig.json": { compilerOptions: { lib: ["es2020"], types: [] } },
    "a.ts": "Promise.resolve();\nexport var a = 1;\n",
  };
  const { agent } = toolProject("lint", files, ["eslint", "typescript-eslint"]);
  await agent.write("eslint.config.mjs", config("error"));
  expect(places((await agent.stop()).reason)).toEqual(["a.ts:2"]);
});

test("oxlint uses types where the project's script says so", async () => {
  const files = {
    ...patient,
    "package.json": { scripts: { lint: "oxlint --type-aware --deny-warnings" } },
    ".oxlintrc.json": {},
    "tsconfig.json": { compilerOptions: { lib: ["es2020"], types: [] } },
    "save.ts": "export async function save() {}\n",
    "a.ts": 'import { save } from "./save";\nsave(); // old\n',
  };
  const { space, agent } = toolProject(["lint"], files, ["oxlint", "oxlint-tsgolint"]);
  space.link(".bin");
  const { context } = await agent.edit("a.ts", "old\n", "old\nif (Date.now()) save();\n");
  expect(places(context)).toEqual(["a.ts:3"]);
});

test.for([
  { scripts: { lint: "oxlint --type-aware" }, config: {} },
  { scripts: {}, config: { options: { typeAware: true } } },
])("a stale build neither gives oxlint a finding nor hides one: %j", async ({ scripts, config }) => {
  const tsconfig = { compilerOptions: { lib: ["es2020"], module: "nodenext", types: [] } };
  const files = {
    ...patient,
    ".gitignore": "node_modules\ndist\n",
    "package.json": { scripts },
    ".oxlintrc.json": config,
    "core/package.json": { name: "core", type: "module", types: "dist/index.d.ts" },
    "core/tsconfig.json": tsconfig,
    "core/src/index.ts": "export function save() {}\n",
    "core/dist/index.d.ts": "export declare function save(): void;\n",
    "app/package.json": { type: "module", dependencies: { core: "*" } },
    "app/tsconfig.json": tsconfig,
    "app/src/a.ts": 'import { save } from "core";\nsave();\n',
  };
  const { space, agent } = toolProject(["lint"], files, ["oxlint", "oxlint-tsgolint"]);
  space.link(".bin");
  symlinkSync("../core", space.path("node_modules/core"));
  await agent.edit("core/src/index.ts", "function", "async function");
  const { context } = await agent.edit("app/src/a.ts", "save();", "await save();\nPromise.resolve();");
  expect(places(context)).toEqual(["app/src/a.ts:3"]);
  await agent.edit("app/src/a.ts", "Promise.resolve();", "");
  expect(await agent.stop()).toMatchObject(QUIET);
  expect(space.read("app/src/a.ts")).toContain("await save();");
  expect(places((await agent.write("app/src/b.ts", files["app/src/a.ts"])).context)).toEqual([
    "app/src/b.ts:2",
  ]);
  expect(space.read("core/dist/index.d.ts")).toBe(files["core/dist/index.d.ts"]);
});

test("a build is stale while a source is newer, and a package without a build never is", () => {
  const space = workspace({
    "core/package.json": { types: "dist/index.d.ts" },
    "core/tsconfig.json": {},
    "core/src/index.ts": "",
    "app/package.json": { dependencies: { core: "*" } },
    "node_modules/x": "",
  });
  symlinkSync("../core", space.path("node_modules/core"));
  const isStale = () => usesStaleBuild(space.path("app"));
  utimesSync(space.path("core/src/index.ts"), 1, 1);
  expect(isStale()).toBe(true);
  space.write({ "core/dist/index.d.ts": "" });
  expect(isStale()).toBe(false);
  space.write({ "core/src/deep/more.ts": "" });
  expect(isStale()).toBe(true);
  space.write({ "core/package.json": { types: "src/index.ts" } });
  expect(isStale()).toBe(false);
});

test("a copy for oxlint links the folders that it does not need", async () => {
  const space = workspace({
    "libs/core/src/a.ts": "",
    "libs/other/a.ts": "",
    "src/a.ts": "",
    "docs/a.md": "",
  });
  const folders = ["libs/core/src", "libs/other", "src", "docs"];
  const linked = async (copy) => folders.filter((each) => lstatSync(`${copy}/${each}`).isSymbolicLink());
  const only = [".", "libs/core", "src/a.ts"].map(space.path);
  expect(await inBaseline(space.project, [], linked, { only })).toEqual(["libs/other", "docs"]);
});

test("oxlint's message may quote one of Unicode's line separators", async () => {
  const { agent } = toolProject(["lint"], { ...patient, ".oxlintrc.json": {} }, ["oxlint"]);
  const { context } = await agent.write("a.js", 'export const a = { "b\\u2028": 1, "b\\u2028": 2 };\n');
  expect(context).toContain("no-dupe-keys");
});

test("oxlint follows its config from run to run, also to a plugin that is a script", async () => {
  const { space, agent } = toolProject(["lint"], { ...patient, ".oxlintrc.json": {} }, ["oxlint"]);
  const told = async (file) => (await agent.write(file, "export const a = 1 == 2;\n")).context ?? "";
  await agent.start();
  expect(await told("a.js")).not.toContain("eqeqeq");
  space.write({ ".oxlintrc.json": { rules: { eqeqeq: "error" } } });
  expect(await told("b.js")).toContain("eslint(eqeqeq)");
  space.write({
    ".oxlintrc.json": { jsPlugins: ["./own.mjs"], rules: { "own/never": "error" } },
    "own.mjs": `const create = (context) => ({ Literal: (node) => context.report({ node, message: "No." }) });
export default { meta: { name: "own" }, rules: { never: { create } } };`,
  });
  for (const file of ["c.js", "d.js"]) expect(await told(file)).toContain("own(never)");
});

test.for(["notes.md", "ci.yaml"])("%s is linted and fixed where the ESLint config takes it", async (file) => {
  const config = `const whole = { preprocess: (text) => [text], postprocess: (all) => all.flat(), supportsAutofix: true };
export default [{ files: ["*.md", "*.yaml"], processor: whole, rules: { "no-debugger": "error", semi: "error" } }];`;
  const { space, agent } = withEslint({ "eslint.config.mjs": config, [file]: OLD });
  await agent.start();
  await agent.edit(file, "}\n", "}\nif (old) debugger\n");
  expect(places((await agent.stop()).reason)).toEqual([`${file}:4`]);
  expect(space.read(file)).toBe(`${OLD}if (old) debugger;\n`);
});

test("Markdown that talks of a suppression is none", async () => {
  const { agent } = withEslint();
  await agent.write("guide.md", "Never write:\n\n    run(); // eslint-disable-line\n");
  expect(await agent.stop()).toMatchObject(QUIET);
});

test.for([
  {
    scripts: { lint: "oxlint src --deny-warnings", fix: "oxlint --fix 'src/**/*.js'" },
    isHeld: false,
  },
  { scripts: { lint: "oxlint --deny-warnings -c .oxlintrc.json" }, isHeld: true },
  { scripts: { lint: "oxlint src && oxlint --deny-warnings" }, isHeld: true },
])("only what the scripts lint holds the agent: $scripts.lint", async ({ scripts, isHeld }) => {
  const files = { ...patient, "package.json": { scripts }, ".oxlintrc.json": {}, "src/a.js": "" };
  const { agent } = toolProject(["lint"], files, ["oxlint"]);
  await agent.write("tools/b.js", OLD);
  const { reason, notice } = await agent.stop();
  expect(places(isHeld ? reason : notice)).toEqual(["tools/b.js:2"]);
  await agent.write("src/a.js", OLD);
  expect(places((await agent.stop()).reason)).toContain("src/a.js:2");
});

// As in eslint-import-resolver-typescript, a file that was missing once stays missing.
const CACHING_RESOLVER = `import { existsSync } from "node:fs";
const missing = new Set();
const create = (context) => ({
  ImportDeclaration(node) {
    if (!existsSync(node.source.value)) missing.add(node.source.value);
    if (missing.has(node.source.value)) context.report({ node, message: "Unable to resolve." });
  },
});
export default [{ plugins: { import: { rules: { "no-unresolved": { create } } } }, rules: { "import/no-unresolved": 2 } }];`;

test("an import may come before its file, though the resolver remembers the miss", async () => {
  const { agent } = withEslint({ "eslint.config.mjs": CACHING_RESOLVER });
  await agent.start();
  const first = await agent.write("a.js", 'import "./b.js";\nimport "./never.js";\n');
  await agent.write("b.js", "export {};\n");
  const second = await agent.write("c.js", 'import "./b.js";\n');
  expect(places((await agent.stop()).reason)).toEqual(["a.js:2"]);
  expect([first, second]).toMatchObject([QUIET, QUIET]);
});

test("ESLint sees a new path alias, though its plugins read tsconfig.json only once", async () => {
  const config = `import { readFileSync } from "node:fs";
const hasAlias = readFileSync("tsconfig.json", "utf8").includes("@lib");
export default [{ rules: { "no-restricted-imports": hasAlias ? 0 : [2, "@lib"] } }];`;
  const { agent } = withEslint({ "eslint.config.mjs": config, "tsconfig.json": {} });
  await agent.write("a.js", "export {};\n");
  await agent.write("tsconfig.json", '{ "compilerOptions": { "paths": { "@lib": ["./a.js"] } } }');
  expect(await agent.write("b.js", 'import "@lib";\n')).toMatchObject(QUIET);
});

const NO_VAR = { rules: { "no-var": "error" } };

test.for([
  ["eslint", "-c tools/lint.mjs", eslintConfig(NO_VAR.rules)],
  ["eslint", "--config=tools/.eslintrc.json", NO_VAR],
  ["oxlint", "-c tools/lint.json", NO_VAR],
] as const)("%s reads the config that the project's scripts name: %s", async ([name, flag, config]) => {
  const scripts = { lint: `${name} ${flag} .`, fix: `npm run ${name} -- --fix` };
  const files = {
    ".claude/hookpack.json": { lint: { budgetMs: 100_000, fix: false } },
    "package.json": { scripts, devDependencies: { [name]: "*" } },
    [flag.split(/[ =]/)[1]!]: config,
    "src/a.js": "var old = 1;\nf(old);\n",
  };
  const { agent } = toolProject(["lint"], files, [name]);
  const { context } = await agent.edit("src/a.js", "f(old);", "var two = 2;\nf(old, two);");
  expect(places(context)).toEqual(["src/a.js:2"]);
});
