import { expect, test } from "vitest";
import format from "../../../../hooks/format.ts";
import lint from "../../../../hooks/lint.ts";
import testGate from "../../../../hooks/test-gate.ts";
import { withDefaults } from "../../../../hooks/lib/runtime/options.ts";
import { workspace } from "../../../support/workspace.ts";

const declared = { "package.json": { devDependencies: { prettier: "3" } } };

test.for([
  {
    hook: format,
    files: { "package.json": {} },
    problems: [{ problem: /No formatter/, fix: "npm install -D prettier" }],
  },
  {
    hook: format,
    files: { ...declared, "yarn.lock": "" },
    problems: [{ problem: /uses Prettier/, fix: "yarn install" }],
  },
  { hook: format, files: { ...declared, "node_modules/prettier/package.json": {} }, problems: [] },
  { hook: format, files: { "ruff.toml": "", ".venv/pyvenv.cfg": "", ".venv/bin/ruff": "" }, problems: [] },
  {
    hook: lint,
    files: { "eslint.config.js": "" },
    problems: [{ problem: /uses ESLint/, fix: "npm install -D eslint" }],
  },
  {
    hook: lint,
    files: { ".eslintrc.cjs": "", "package.json": {} },
    problems: [{ problem: /uses ESLint/, fix: "npm install -D eslint" }],
  },
  { hook: lint, files: { "setup.py": "" }, problems: [{ problem: /No linter/ }] },
  { hook: testGate, files: { "package.json": {} }, problems: [{ problem: /No test command/ }] },
  { hook: testGate, files: { "package.json": { scripts: { test: "mocha" } } }, problems: [] },
])("what $hook.name lacks with $files", async ({ hook, files, problems }: any) => {
  const { project } = workspace(files, { git: false });
  expect(await hook.setup.problems({ project, options: withDefaults(hook, {}) })).toEqual(
    problems.map((lack) => ({ ...lack, problem: expect.stringMatching(lack.problem) })),
  );
});
