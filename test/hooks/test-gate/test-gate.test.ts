import { symlinkSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { byPerson } from "../../support/agent.ts";
import { madeUp } from "../../support/credentials.ts";
import { event } from "../../../hooks/lib/testing/payloads.ts";
import { QUIET, toolProject } from "../../support/tool-project.ts";
import { isAlive } from "../../support/worker.ts";

const withOptions = (options, files = {}) =>
  toolProject(["test-gate"], { ".claude/hookpack.json": { "test-gate": options }, ...files });

describe.for([
  {
    name: "vitest",
    script: "MODE_OF_TEST=on vitest --watch --globals",
    exports: "export const sum =",
    load: 'import { sum } from "./sum $(x).js";',
  },
  {
    name: "jest",
    script: "MODE_OF_TEST=on jest --watchAll",
    exports: "exports.sum =",
    load: 'const { sum } = require("./sum $(x).js");',
  },
])("$name", ({ name, script, exports, load }) => {
  test("runs the related tests as the script would, without watching", async () => {
    const files = {
      "app/package.json": { scripts: { test: script } },
      "app/sum $(x).js": `${exports} (a, b) => a + b;\n`,
      "app/sum.test.js": `${load}
test("has its variable", () => expect(process.env.MODE_OF_TEST).toBe("on"));
test("adds two numbers", () => expect(sum(1, 2)).toBe(3));`,
      "app/other.test.js": 'test("is unrelated", () => expect(1).toBe(2));',
    };
    const { agent } = toolProject(["test-gate"], files, [name]);
    await agent.edit("app/sum $(x).js", "a + b", "a - b");
    const { decision, reason } = await agent.stop();
    expect(decision).toBe("block");
    expect(reason).toMatch(/^\[test-gate\] Tests fail in app\.[^]*adds two numbers[^]*-1[^]*1 failed/);
    expect(reason).not.toContain("unrelated");
    await agent.edit("app/sum $(x).js", "a - b", "b + a");
    expect(await agent.stop({ stop_hook_active: true })).toMatchObject(QUIET);
    await agent.write("app/fixture.json", "{}");
    expect(await agent.stop()).toMatchObject({
      decision: undefined,
      notice: expect.stringMatching(/without the agent's changes too: .*is unrelated$/),
    });
  });
});

test("a change that breaks only a package that depends on it holds the agent", async () => {
  const vitest = { test: "vitest --globals" };
  const files = {
    "package.json": { workspaces: ["*"] },
    "math/package.json": { name: "math", main: "sum.js", type: "module", scripts: vitest },
    "math/sum.js": "export const sum = (a, b) => a + b;\n",
    "math/sum.test.js": 'import { sum } from "./sum.js"; test("zero", () => expect(sum(1, 0)).toBe(1));',
    "cart/package.json": { name: "cart", main: "total.js", type: "module", dependencies: { math: "*" } },
    "cart/total.js": 'export { sum as total } from "math";\n',
    "shop/package.json": { scripts: vitest, dependencies: { cart: "*" } },
    "shop/a.test.js": 'import { total } from "cart"; test("adds up", () => expect(total(1, 2)).toBe(3));',
    "browser/package.json": { scripts: { test: "exit 1" }, dependencies: { math: "*" } },
    "browser/a.js": 'import "math";',
  };
  const { space, agent } = toolProject(["test-gate"], files, ["vitest"]);
  for (const name of ["math", "cart"]) symlinkSync(`../${name}`, space.path(`node_modules/${name}`));
  await agent.edit("math/sum.js", "a + b", "a - b");
  expect((await agent.stop()).reason).toMatch(/^\[test-gate\] Tests fail in shop\.[^]*adds up/);
  await agent.edit("math/sum.js", "a - b", "b + a");
  expect(await agent.stop({ stop_hook_active: true })).toMatchObject(QUIET);
});

describe("a package that is used through its build", () => {
  const SUM = "exports.sum = (a, b) => a + b;\n";
  function builtProject({
    build = "node src/sum.js && cp src/sum.js dist",
    runner = "jest",
    more = {},
  } = {}) {
    const files = {
      ".gitignore": "node_modules\ndist\n",
      "package.json": { workspaces: ["*"] },
      "math/package.json": { name: "math", main: "dist/sum.js", scripts: { build } },
      "math/src/sum.js": SUM,
      "math/dist/sum.js": SUM,
      "shop/package.json": { scripts: { test: runner } },
      "shop/a.test.js":
        'const math = require("math");\ntest("adds up", () => expect(math.sum(1, 2)).toBe(3));',
      ...more,
    };
    const made = toolProject(["test-gate"], files, [runner.split(" ")[0]!]);
    symlinkSync("../math", made.space.path("node_modules/math"));
    return made;
  }

  test.for(["jest", "vitest --globals"])("is built in a copy for %s", async (runner) => {
    const { space, agent } = builtProject({ runner });
    await agent.edit("math/src/sum.js", "a + b", "a - b");
    expect((await agent.stop()).reason).toMatch(
      /Tests fail in shop\..* \.\/a\.test\.js.*\nIt needs `npm run build` in math first[^]*adds up/,
    );
    await agent.edit("math/src/sum.js", "sum = (a, b) => a - b", "add = (a, b) => a + b");
    await agent.edit("shop/a.test.js", "math.sum", "math.add");
    expect(await agent.stop({ stop_hook_active: true })).toMatchObject(QUIET);
    expect(space.read("math/dist/sum.js")).toBe(SUM);
  });

  test("does not pass a failure off as old once the agent has built it", async () => {
    const { agent } = builtProject();
    await agent.edit("math/src/sum.js", "a + b", "a - b");
    await agent.shell("cp math/src/sum.js math/dist");
    expect((await agent.stop()).reason).toContain("adds up");
  });

  test("is tested with its last build if it cannot be built", async () => {
    const { agent } = builtProject({ build: "exit 1" });
    await agent.edit("math/src/sum.js", "a + b", "b + a");
    await agent.edit("shop/a.test.js", "toBe(3)", "toBe(4)");
    expect((await agent.stop()).reason).toMatch(/Tests fail in shop\.[^]*adds up/);
  });

  test("is not built for its types alone", async () => {
    const exports = { types: "./dist/sum.d.ts", default: "./src/sum.js" };
    const more = { "math/package.json": { name: "math", exports, scripts: { build: "exit 1" } } };
    const { agent } = builtProject({ more });
    await agent.edit("math/src/sum.js", "a + b", "b + a");
    expect(await agent.stop()).toMatchObject(QUIET);
  });

  test("holds the agent that breaks the build", async () => {
    const { agent } = builtProject();
    await agent.edit("math/src/sum.js", "a + b", "a +");
    expect((await agent.stop()).reason).toMatch(/The build fails in math\.[^]*SyntaxError/);
  });

  test.for([
    { build: "exit 1", says: "The build in math could not be run" },
    { more: { "shop/jest.config.js": "throw 1" }, says: "The tests in shop could not be started" },
    {
      build: "sleep 600",
      more: { ".claude/hookpack.json": { "test-gate": { timeoutSeconds: 1 } } },
      says: "Not all that uses the change was tested",
    },
  ])("only tells the person: $says", async ({ says, ...setting }) => {
    const { agent } = builtProject(setting);
    await agent.edit("math/src/sum.js", "a + b", "b + a");
    expect(await agent.stop()).toMatchObject({ decision: undefined, notice: expect.stringContaining(says) });
  });
});

test("runs the project's script, gives up after three attempts and tells the person", async () => {
  const { agent } = toolProject("test-gate", {
    "package.json": { scripts: { test: "node --test" } },
    "a.js": "module.exports = 1",
    "a.test.js": 'require("node:test")("is one", () => require("node:assert").equal(require("./a.js"), 1));',
  });
  await agent.shell("echo 'module.exports = 2' > a.js");
  for (const stop_hook_active of [false, true, true]) {
    expect((await agent.stop({ stop_hook_active })).reason).toContain("is one");
    await agent.shell("echo '// tried' >> a.js");
  }
  expect(await agent.stop({ stop_hook_active: true })).toMatchObject({
    decision: undefined,
    notice: expect.stringContaining("is one"),
  });
});

test("runs only when the agent has changed source since the tests last passed", async () => {
  const { space, agent } = withOptions({ command: "echo run >> ../runs" });
  await agent.start();
  await byPerson(() => space.write({ "mine.js": "1" }));
  await agent.write("README.md", "Words");
  await agent.stop();
  expect(space.exists("../runs")).toBe(false);
  await agent.write("a.py", "1");
  await agent.emit(event("TaskCompleted", { task_subject: "Task" }));
  await agent.stop();
  await agent.prompt();
  await agent.write("README.md", "Other words");
  await agent.stop();
  expect(space.read("../runs")).toBe("run\n");
});

test("holds a task, and keeps secrets out of what it shows", async () => {
  const { agent } = withOptions(
    { command: "cat ../log; exit 1" },
    { "../log": `token ${madeUp.github} refused` },
  );
  await agent.write("a.js", "1");
  const { code, reason } = await agent.emit(event("TaskCompleted", { task_subject: "Task" }));
  expect(code).toBe(2);
  expect(reason).toMatch(/token .* refused/);
  expect(reason).not.toContain(madeUp.github);
});

test.for([
  {
    ending: "setInterval(() => {}, 1000);",
    detached: true,
    reason: expect.stringContaining("ended after 3 s"),
  },
  { ending: "process.exit();", detached: false, reason: undefined },
])("no process outlives tests that end with $ending", async ({ ending, detached, reason }) => {
  const script = `const { pid } = require("child_process").spawn("sleep", ["60"], { detached: ${detached}, stdio: "inherit" });
require("fs").writeFileSync("../pids", JSON.stringify([pid, process.pid]));
${ending}`;
  const { space, agent } = withOptions({ command: "node tests.cjs; true", timeoutSeconds: 3 });
  await agent.write("tests.cjs", script);
  expect(await agent.stop()).toMatchObject({ reason });
  await vi.waitFor(() => expect(JSON.parse(space.read("../pids")).filter(isAlive)).toEqual([]), 10_000);
});

test.for([
  { options: {}, file: "a.js", says: "No test command was found" },
  { options: { command: "no-such-runner" }, file: "a.js", says: "could not be started" },
])("says that it tested nothing: $says", async ({ options, file, says }) => {
  const { agent } = withOptions(options, {
    "package.json": { scripts: { test: 'echo "Error: no test specified" && exit 1' } },
  });
  await agent.write(file, "1");
  expect(await agent.stop()).toMatchObject({ decision: undefined, notice: expect.stringContaining(says) });
});
