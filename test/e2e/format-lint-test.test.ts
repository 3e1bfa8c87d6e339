import { expect, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { install } from "../support/packed.ts";
import { bash, edit, read, write } from "../support/payloads.ts";
import { workspace } from "../support/workspace.ts";

async function setUp() {
  const space = workspace({
    ".gitignore": "node_modules\n",
    ".prettierrc": {},
    ".claude/hookpack.json": { lint: { budgetMs: 100_000 } },
    "eslint.config.mjs":
      'export default [{ rules: { "no-debugger": "error", "no-unused-vars": "error" } }];\n',
    "package.json": { type: "module", scripts: { test: "vitest --globals" } },
    "sum.js": "export const sum = (a, b) => a + b;\ndebugger; // old\n",
    "sum.test.js": 'import { sum } from "./sum.js";\ntest("adds", () => expect(sum(1, 2)).toBe(3));\n',
  });
  for (const name of ["prettier", "eslint", "vitest"]) space.link(name);
  await install(space, "format", "lint", "test-gate");
  return space;
}

test("ordinary work is formatted, and passes in silence", async () => {
  const space = await setUp();
  const file = space.path("sum.js");
  const run = await runClaude(space, {
    steps: [
      read(file),
      [edit(file, "a + b", "b+a"), edit(file, "b+a", "b+a+0")],
      bash("echo 'a( )' > b.js"),
      "Done.",
    ],
  });
  expect(space.read("sum.js")).toContain("=> b + a + 0;");
  expect(space.read("b.js")).toBe("a();\n");
  expect(run.turns).toHaveLength(4);
  expect(run.hookRuns.length).toBeGreaterThan(0);
  expect(run.hookRuns.filter(({ output }) => output)).toEqual([]);
});

test("the model hears of a new finding at once, and is held until lint and tests pass", async () => {
  const space = await setUp();
  const file = space.path("sum.js");
  const run = await runClaude(space, {
    steps: [
      read(file),
      edit(file, "a + b;", "{debugger;return a}"),
      "Done.",
      write(file, "export const sum = (a, b) => b + a;\ndebugger; // old\n"),
      "Mended.",
    ],
  });
  expect(run.turns[2]).toMatch(/\[lint\] 1 new lint finding:\nsum\.js:2:3 no-debugger/);
  expect(run.turns[3]).toMatch(/no-unused-vars[^]*\[test-gate\] Tests fail[^]*adds/);
  expect(run.result.result).toBe("Mended.");
});
