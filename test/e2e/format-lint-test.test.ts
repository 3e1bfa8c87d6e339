import { copyFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { install } from "../support/packed.ts";
import { bash, edit, read, tool, write } from "../../hooks/lib/testing/payloads.ts";
import { standalone } from "../support/run.ts";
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

test("what the client makes of an edit's text is not taken for someone else's save", async () => {
  const files = { "a.js": "a( )\r\nb();\r\nc();\r\n", "b.js": "\uFEFFa();\n", "c.js": "a( )\nb(); // “q”\n" };
  const space = workspace({ ".gitignore": "node_modules\n", ".prettierrc": {}, ...files });
  space.link("prettier");
  await install(space, "format");
  const [a, b, c] = Object.keys(files).map((name) => space.path(name));
  const edits = [
    edit(a, "b();\nc();", "b( )  \nb( )\t"),
    write(b, "b( )  \n"),
    edit(c, 'b(); // "q"', 'c( ) // "r"'),
  ];
  await runClaude(space, { steps: [[a, b, c].map((file) => read(file)), edits, "Done."] });
  expect(Object.keys(files).map((name) => space.read(name).replace("\uFEFF", ""))).toEqual([
    "a( )\r\nb();\r\nb();\r\n",
    "b();\n",
    "a( )\nc(); // “r”\n",
  ]);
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

test("a task stays open while tests fail, and the model reads only the reason", async () => {
  const space = workspace({ ".claude/hookpack.json": { "test-gate": { command: "false" } } });
  await install(space, "test-gate");
  const run = await runClaude(space, {
    env: { CLAUDE_CODE_ENABLE_TASKS: "1", CLAUDE_CODE_ENABLE_TODO_TOOLS: "1" },
    steps: [
      tool("TaskCreate", { subject: "Sum", description: "Add it" }),
      write(space.path("sum.js"), "1;\n"),
      tool("TaskUpdate", { taskId: "1", status: "completed" }),
      tool("TaskList"),
    ],
  });
  expect(run.toolCalls[2].text).toMatch(/^TaskCompleted hook feedback:\n\[test-gate\] /);
  expect(run.toolCalls[3].text).toContain("[pending]");
});

test("a commit holds the agent's lines formatted, and the other lines as they were", async () => {
  const space = workspace({
    ".gitignore": "node_modules\n",
    ".prettierrc": {},
    "a.js": "a( )\r\nb( )\r\nc( )\r\n",
    "b.js": "a( )\nb( )\n",
  });
  space.link("prettier");
  await install(space, "format");
  const file = space.path("a.js");
  const commit = bash("git -c user.name=A -c user.email=a@example.com commit -am change");
  await runClaude(space, {
    steps: [read(file), bash("sed -i s/b/y/ b.js && git add b.js"), [edit(file, "b( )", "x( )"), commit]],
  });
  expect(space.git("show", "HEAD:a.js")).toBe("a( )\r\nx();\r\nc( )\r\n");
  expect(space.git("show", "HEAD:b.js")).toBe("a( )\ny();\n");
  expect(space.git("status", "--porcelain", "-uno")).toBe("");
});

test("copies that are wired by hand to Stop alone still see the agent's edits", async () => {
  const entry = (hook) => ({ hooks: [{ type: "command", command: `node .claude/${hook}.cjs` }] });
  const space = workspace({
    ".gitignore": "node_modules\n",
    ".prettierrc": {},
    ".claude/hookpack.json": { "test-gate": { command: "echo still red; false" } },
    ".claude/settings.json": { hooks: { Stop: [entry("format"), entry("test-gate")] } },
  });
  space.link("prettier");
  for (const hook of ["format", "test-gate"])
    copyFileSync(standalone(hook), space.path(`.claude/${hook}.cjs`));
  space.write({ "mine.ts": "mine( )" });
  const run = await runClaude(space, { steps: [write(space.path("a.ts"), "const  a=1"), bash("sleep 1")] });
  expect(["a.ts", "mine.ts"].map(space.read)).toEqual(["const a = 1;\n", "mine( )"]);
  expect(run.saw).toContain("still red");
});

test("a commit in the batch that brought a finding is refused once", async () => {
  const space = await setUp();
  const file = space.path("sum.js");
  const commit = bash("git commit -qam sum");
  const run = await runClaude(space, {
    steps: [read(file), [edit(file, "a + b;", "{debugger;return a+b}"), commit], commit, "Done.", "Done."],
  });
  expect(run.turns[2]).toMatch(/no-debugger[^]*The command was not run/);
  expect(run.turns[3]).not.toContain("The command was not run");
  expect(space.git("log", "-1", "--format=%s")).toBe("sum\n");
});
