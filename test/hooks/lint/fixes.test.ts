import { expect, test } from "vitest";
import { black, ruff } from "../../../hooks/lib/checks/format/programs.ts";
import { formatProblems, lintProblems, typeProblems } from "../../../hooks/lib/checks/setup/index.ts";
import { byPerson } from "../../support/agent.ts";
import { QUIET, toolProject } from "../../support/tool-project.ts";
import { workspace } from "../../support/workspace.ts";

const patient = (more = {}) => ({ ".claude/hookpack.json": { lint: { budgetMs: 100_000, ...more } } });
const rules = { "prefer-const": "error" };
const flat = (all) => ({ "eslint.config.mjs": `export default [{ rules: ${JSON.stringify(all)} }];` });
const line = (keyword, name) => `${keyword} ${name} = 1;\r\nconsole.log(${name});\r\n`;
const OLD = `\uFEFF${line("let", "old")}// end\r\n`;

test.for([
  { name: "eslint", config: flat(rules) },
  {
    name: "eslint",
    config: { "package.json": {}, ".eslintrc.json": { root: true, env: { es2022: true }, rules } },
  },
  { name: "oxlint", config: { ".oxlintrc.json": { rules } } },
  { name: "@biomejs/biome", config: { "biome.json": {} } },
])("$name fixes the agent's lines and no others: $config", async ({ name, config }) => {
  const { space, agent } = toolProject(["lint"], { ...patient(), ...config, "a.js": OLD }, [name]);
  expect(await agent.edit("a.js", "// end\r\n", line("let", "fresh"))).toMatchObject(QUIET);
  expect(space.read("a.js")).toBe(OLD.replace("// end\r\n", line("const", "fresh")));
  expect(await agent.write("a.css", "a {\n  color: red;\n}\n")).toMatchObject(QUIET);
});

test("Biome sorts imports, keeps an unused one, and sees a path with a comma", async () => {
  const { space, agent } = toolProject(["lint"], { ...patient(), "biome.json": {} }, ["@biomejs/biome"]);
  const [a, b] = ['import { a } from "a";\n', 'import { b } from "b";\n'];
  expect((await agent.write("x,y.js", `${b}${a}\na();\ndebugger;\n`)).context).toContain("x,y.js:5:1");
  expect(space.read("x,y.js")).toBe(`${a}${b}\na();\ndebugger;\n`);
  space.write({
    "biome.json": {
      linter: { rules: { correctness: { noUnusedImports: { level: "error", fix: "safe" } } } },
    },
  });
  await agent.write("z.js", `${a}${b}\na();\n`);
  expect(space.read("z.js")).toContain(b);
});

test.for([
  { script: "biome ci .", held: ["a.js"] },
  { script: "biome lint .", held: undefined },
])("imports that a program puts out of order count as `$script` counts them", async ({ script, held }) => {
  const imports = (...names) => names.map((name) => `import * as ${name}1 from "./${name}.js";\n`).join("");
  const text = (...names) => `${imports(...names)}\nconsole.log(a1, b1);\n`;
  const files = {
    ...patient(),
    "biome.json": {},
    "package.json": { scripts: { lint: script } },
    "a.js": text("a", "b"),
    "old.js": text("b", "a"),
    "move.sh":
      "sed -i 's#/a.js#/c.js#' a.js; sed -i '1i import { z } from \"z\";' old.js; echo 'z();' >> old.js\n",
  };
  const { agent } = toolProject(["lint"], files, ["@biomejs/biome"]);
  await agent.start();
  await agent.shell("sh move.sh");
  expect((await agent.stop()).reason?.match(/^\w+\.js(?=:.*organizeImports)/gm)).toEqual(held);
});

test("a fix that puts an unused import to use is applied, with the others", async () => {
  const config = `const create = (context) => ({
    "CallExpression > [name=test]": (node) =>
      context.report({ node, message: "Use it.", fix: (fixer) => fixer.replaceText(node, "it") }),
  });
  const own = { rules: { it: { meta: { fixable: "code" }, create } } };
  export default [{ plugins: { own }, rules: { "own/it": 2, "no-unused-vars": 2, "prefer-const": 2 } }];`;
  const { space, agent } = toolProject(["lint"], { ...patient(), "eslint.config.mjs": config }, ["eslint"]);
  expect(await agent.write("a.js", 'import { it } from "x";\nlet a = 1;\ntest(a);\n')).toMatchObject(QUIET);
  expect(space.read("a.js")).toBe('import { it } from "x";\nconst a = 1;\nit(a);\n');
});

test("a fix is left out when the import that it needs would stand outside the agent's lines", async () => {
  const config = `const create = (context) => ({
    "CallExpression > [name=stale]": (node) =>
      context.report({ node, message: "Use fresh.", fix: (fixer) => fixer.replaceText(node, "fresh") }),
    Program(node) {
      const { text } = context.sourceCode;
      const fix = (fixer) => fixer.insertTextBefore(node, 'import { fresh } from "x";\\n');
      if (text.includes("stale(") && !text.includes("import")) context.report({ node, message: "Import it.", fix });
    },
  });
  const own = { rules: { fresh: { meta: { fixable: "code" }, create } } };
  export default [{ plugins: { own }, languageOptions: { globals: { a: true, stale: false } }, rules: { "own/fresh": 2, "no-undef": 2 } }];`;
  const files = { ...patient(), "eslint.config.mjs": config, "a.js": "a = stale(1);\n// end\n" };
  const { space, agent } = toolProject(["lint"], files, ["eslint"]);
  expect((await agent.edit("a.js", "// end", "a = stale(2);")).context).toContain("a.js:2:5 own/fresh");
  expect(space.read("a.js")).toBe("a = stale(1);\na = stale(2);\n");
});

test("the person's lines in a file that the agent created are not fixed", async () => {
  const { space, agent } = toolProject(["lint"], { ...patient(), ...flat(rules) }, ["eslint"]);
  await agent.write("a.js", "// end\r\n");
  await byPerson(() => space.write({ "a.js": `${line("let", "mine")}// end\r\n` }));
  await agent.edit("a.js", "// end\r\n", line("let", "own"));
  await agent.stop();
  expect(space.read("a.js")).toBe(line("let", "mine") + line("const", "own"));
});

test("what the person saves during the agent's `sed -i` is not fixed", async () => {
  const files = { ...patient(), ...flat(rules), "a.js": "// end\r\n" };
  const { space, agent } = toolProject(["format", "lint"], files, ["eslint"]);
  const saved = `${line("let", "mine")}// own\r\n`;
  await agent.start();
  await agent.shell("sed -i s/end/own/ a.js", () => byPerson(() => space.write({ "a.js": saved })));
  await agent.stop();
  expect(space.read("a.js")).toBe(saved);
});

test("what the shell wrote is fixed and then formatted, and a warning holds nobody", async () => {
  const files = { ...patient(), ...flat({ curly: "error", "no-debugger": "warn" }), ".prettierrc": {} };
  const { space, agent } = toolProject(["format", "lint"], files, ["eslint", "prettier"]);
  await agent.start();
  await agent.shell("echo 'if (a) debugger' > a.js");
  expect(await agent.stop()).toMatchObject({
    decision: undefined,
    notice: expect.stringContaining("a.js:2:3 no-debugger"),
  });
  expect(space.read("a.js")).toBe("if (a) {\n  debugger;\n}\n");
});

test("with `fix` off, a finding is only told", async () => {
  const { agent } = toolProject(["lint"], { ...patient({ fix: false }), ...flat(rules) }, ["eslint"]);
  expect((await agent.write("a.js", line("let", "a"))).context).toContain("prefer-const");
});

test.for(["xo", "standard"])("a project with %s is not told to add another linter or formatter", (name) => {
  const { project } = workspace({ "package.json": { devDependencies: { [name]: "*" } } });
  const told = { problem: expect.stringContaining(`is ${name}, which only custom-checks can run`) };
  expect([...lintProblems(project), ...formatProblems(project)]).toEqual([told, told]);
});

test("a fresh clone is told to install its packages, not to add them again", async () => {
  const { project } = workspace({
    "package.json": { devDependencies: { eslint: "9", typescript: "5" } },
    "eslint.config.js": "",
    "tsconfig.json": {},
  });
  const problems = [...lintProblems(project), ...typeProblems(project)];
  expect(problems.map(({ fix }) => fix)).toEqual(["npm install", "npm install"]);
});

test("the install summary finds a linter in a package, and formatting through ESLint", () => {
  const space = workspace({
    "package.json": { devDependencies: { "@antfu/eslint-config": "4" } },
    "apps/web/package.json": {},
    "apps/web/.eslintrc.cjs": "",
  });
  space.link("eslint", "eslint", "apps/web");
  expect([...lintProblems(space.project), ...formatProblems(space.project)]).toEqual([]);
});

test.for([
  ['[tool.ruff]\n[tool.isort]\nprofile = "black"', "Ruff"],
  ['dependencies = ["black>=24"]\n[tool.ruff]', "Black"],
  ["[tool.ruff]\n[tool.black]", "Black"],
])("%j formats with %s", ([text, name]) => {
  const { project } = workspace({ "pyproject.toml": text }, { git: false });
  const used = [ruff, black].filter((tool) => tool.isConfiguredIn(project) || tool.isDeclaredIn!(project));
  expect(used.map((tool) => tool.name)).toEqual([name]);
});

test("a command that writes many files starts the linter no more often than one that writes two", async () => {
  const runsFor = async (count) => {
    const { space, agent } = toolProject(["format", "lint"], {
      ...patient(),
      ".oxlintrc.json": {},
      "node_modules/oxlint/package.json": { bin: "cli.js" },
      "node_modules/oxlint/cli.js":
        'require("fs").appendFileSync(process.env.HOME + "/runs", "."); console.log(\'{"diagnostics":[]}\');',
    });
    space.write({ "../runs": "" });
    await agent.shell(Array.from({ length: count }, (_, n) => `echo 'f(${n});' > ${n}.js`).join("\n"));
    expect(await agent.stop()).toMatchObject(QUIET);
    return space.read("../runs").length;
  };
  const few = await runsFor(2);
  expect(few).toBeGreaterThan(0);
  expect(await runsFor(12)).toBe(few);
});

test("a finding that has no fix costs one pass over the edited text", async () => {
  const config = `import { appendFileSync } from "node:fs";
const count = { create: ({ sourceCode }) => (appendFileSync("passes.txt", sourceCode.text), {}) };
export default [{ plugins: { own: { rules: { count } } }, rules: { "own/count": 2, "no-undef": 2 } }];`;
  const files = { ...patient(), "eslint.config.mjs": config, "a.js": "// end\n" };
  const { space, agent } = toolProject(["lint"], files, ["eslint"]);
  expect((await agent.edit("a.js", "// end", "missing();")).context).toContain("'missing' is not defined");
  expect(space.read("passes.txt").match(/missing/g)).toHaveLength(1);
});
