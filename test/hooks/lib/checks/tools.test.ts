import { expect, test } from "vitest";
import format from "../../../../hooks/format.ts";
import lint from "../../../../hooks/lint.ts";
import testGate from "../../../../hooks/test-gate.ts";
import { workspace } from "../../../support/workspace.ts";

const declared = { "package.json": { devDependencies: { prettier: "3" } } };

test.for([
  {
    hook: format,
    files: { "package.json": {} },
    lacks: [{ problem: /No formatter/, fix: "npm install -D prettier" }],
  },
  {
    hook: format,
    files: { ...declared, "yarn.lock": "" },
    lacks: [{ problem: /uses Prettier/, fix: "yarn install" }],
  },
  { hook: format, files: { ...declared, "node_modules/prettier/package.json": {} }, lacks: [] },
  { hook: format, files: { "ruff.toml": "", ".venv/pyvenv.cfg": "", ".venv/bin/ruff": "" }, lacks: [] },
  {
    hook: lint,
    files: { "eslint.config.js": "" },
    lacks: [{ problem: /uses ESLint/, fix: "npm install -D eslint" }],
  },
  { hook: lint, files: { "setup.py": "" }, lacks: [{ problem: /No linter/ }] },
  { hook: testGate, files: { "package.json": {} }, lacks: [{ problem: /No test command/ }] },
  { hook: testGate, files: { "package.json": { scripts: { test: "mocha" } } }, lacks: [] },
])("what $hook.name lacks with $files", async ({ hook, files, lacks }: any) => {
  const { project } = workspace(files, { git: false });
  expect(await hook.setup.lacks({ project, options: hook.options().parse({}) })).toEqual(
    lacks.map((lack) => ({ ...lack, problem: expect.stringMatching(lack.problem) })),
  );
});
