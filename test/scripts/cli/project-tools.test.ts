/** The project's own tools give the same result before and after hookpack has put its files there. */
import { statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { runEntry, succeed, wiringsIn } from "../../support/installing.ts";
import { bash, before } from "../../../hooks/lib/testing/payloads.ts";
import { runProgram } from "../../support/run.ts";
import { makeWorkspace, repository, workspace } from "../../support/workspace.ts";

const bin = (folder, path) => [process.execPath, join(repository, folder, "node_modules", path)];
const ESLINT_9 = [...bin("test/tools", "eslint/bin/eslint.js"), "."];
const ESLINT_10 = [...bin("test/linters", "eslint/bin/eslint.js"), "."];
const CATEGORIES = ["correctness", "suspicious", "pedantic", "perf", "style", "restriction", "nursery"];

const PROJECT = {
  ".gitignore": "node_modules\n",
  "package.json": { name: "app", type: "module", private: true, main: "src/index.js" },
  ".prettierrc": { useTabs: true, semi: false, singleQuote: true },
  // New JSON is indented like this file.
  "tsconfig.json": `{
\t"compilerOptions": { "strict": true, "checkJs": true, "noEmit": true, "module": "nodenext", "types": [] },
\t"include": ["src", ".claude/**/*"]
}\n`,
  "biome.json": { vcs: { enabled: true, clientKind: "git", useIgnoreFile: true } },
  "jest.config.json": { testMatch: ["**/?(*.)+(spec|test).?(c|m)[jt]s", "**/.claude/**/*.?(c|m)js"] },
  "knip.json": { project: ["**/*.{js,cjs,mjs,ts}", ".claude/**/*.{js,cjs,mjs,ts}"] },
  "comments.config.js": `import comments from "@eslint-community/eslint-plugin-eslint-comments/configs";
export default [comments.recommended, { rules: { "no-unused-vars": "error", "no-undef": "error" } }];`,
  "antfu.config.js": `import antfu from "@antfu/eslint-config";
// Node 20 lacks it.
Object.groupBy ??= (items, keyOf) => items.reduce((all, item) => ((all[keyOf(item)] ??= []).push(item), all), {});
export default antfu({ typescript: true, stylistic: { indent: "tab" } });`,
  // Faults for the tools to report, both times.
  "src/index.js": "export const one = 1; \nconst unused = missing;\ndebugger;\n",
  "src/unused.js": "export const two = 2;\n",
  "src/one.test.cjs": "throw new Error('fails');\n",
  ".claude/skills/a/SKILL.md": "---\nname: a\n---\n",
};

/** Each tool's command, and a sign that it really looked at the project. */
const TOOLS = {
  "ESLint 9 with eslint-comments": [[...ESLINT_9, "-c", "comments.config.js"], "no-undef"],
  "ESLint 10 with eslint-comments": [[...ESLINT_10, "-c", "comments.config.js"], "no-undef"],
  "ESLint 10 with @antfu/eslint-config": [[...ESLINT_10, "-c", "antfu.config.js"], "no-debugger"],
  oxlint: [
    [...bin(".", "oxlint/bin/oxlint"), "-f", "unix", ...CATEGORIES.flatMap((each) => ["-D", each])],
    "no-debugger",
  ],
  Biome: [[...bin("test/tools", "@biomejs/biome/bin/biome"), "check", "--reporter=github"], "noDebugger"],
  Prettier: [[...bin(".", "prettier/bin/prettier.cjs"), "--check", "."], "src/index.js"],
  knip: [bin("test/linters", "knip/bin/knip.js"), "src/unused.js"],
  tsc: [bin("test/tools", "typescript5/bin/tsc"), "TS2304"],
  "node --test": [[process.execPath, "--test", "--test-reporter=tap"], "# fail 1"],
  Vitest: [[...bin(".", "vitest/vitest.mjs"), "list", "--filesOnly"], "one.test.cjs"],
  Jest: [[...bin("test/tools", "jest/bin/jest.js"), "--listTests"], "one.test.cjs"],
  "a search for trailing whitespace": [["git", "grep", "--untracked", "-lE", "[ \t]$"], "src/index.js"],
} as const;

let plain, installed;
beforeAll(async () => {
  [plain, installed] = [makeWorkspace(PROJECT), makeWorkspace(PROJECT)];
  for (const space of [plain, installed])
    symlinkSync(join(repository, "test/linters/node_modules"), space.path("node_modules"), "junction");
  await succeed(installed, "install", "typescript-preset", "test-gate");
  await succeed(installed, "attach", ".claude/skills/a", "notify");
});
afterAll(() => [plain, installed].forEach((space) => space?.remove()));

test.for(Object.entries(TOOLS))("%s", async ([, [[program, ...args], sign]]) => {
  const resultIn = async (space) => {
    const env = { ...space.env, NO_COLOR: "1" };
    const { code, stdout, stderr } = await runProgram(program, args, { cwd: space.project, env });
    const text = (stdout + stderr).replaceAll(space.root, "");
    // Times and counts of the files that were read are no part of the result.
    return {
      code,
      lines: text
        .split("\n")
        .filter((line) => !/\dm?s\b|duration_ms/.test(line))
        .sort(),
    };
  };
  const [first, second] = await Promise.all([resultIn(plain), resultIn(installed)]);
  expect(first.lines.join("\n")).toContain(sign);
  expect(second).toEqual(first);
});

test("a copied script, which tools do collect, passes the linters and formatters", async () => {
  const space = workspace({
    "eslint.config.mjs": 'export default [{ rules: { "no-undef": "error", semi: "error" } }];',
  });
  await succeed(space, "copy", "session-context", ".");
  const tools = [ESLINT_9.slice(0, 2), ESLINT_10.slice(0, 2), TOOLS.Prettier[0].slice(0, 3), TOOLS.Biome[0]];
  for (const [program, ...args] of tools) {
    const run = await runProgram(program, [...args, "session-context.cjs"], {
      cwd: space.project,
      env: space.env,
    });
    expect(run.code, run.stdout + run.stderr).toBe(0);
  }
});

test("typescript-preset commits at most 12 files and 700 kB", async () => {
  const space = workspace();
  await succeed(space, "install", "typescript-preset");
  space.git("add", "-A");
  const files = space.git("diff", "--cached", "--name-only").trim().split("\n");
  expect(files.length).toBeLessThanOrEqual(12);
  expect(files.reduce((sum, file) => sum + statSync(space.path(file)).size, 0)).toBeLessThanOrEqual(700_000);
});

test("a checkout with CRLF line ends, in a project of ES modules, works and counts as unedited", async () => {
  const origin = workspace({ "package.json": { type: "module" } });
  await succeed(origin, "install", "shell-guard");
  origin.commit();
  const space = workspace({}, { git: false });
  space.git("clone", "--config", "core.autocrlf=true", origin.project, ".");
  expect(space.read(".claude/hookpack/launch")).toContain("\r\n");
  const guard = wiringsIn(space).find(({ event }) => event === "PreToolUse");
  expect(await runEntry(space, guard, before(bash("ls")))).toEqual({ code: 0, stdout: "", stderr: "" });
  expect((await runEntry(space, guard, before(bash("rm -rf .")))).stdout).toContain("[shell-guard]");
  expect(await succeed(space, "doctor")).toContain("Matches this hookpack package: .claude/hookpack/hooks");
});
