import { readdirSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import envLoader from "../../../hooks/env-loader.ts";
import testGate from "../../../hooks/test-gate.ts";
import { agentIn } from "../../support/agent.ts";
import { decide } from "../../support/decide.ts";
import { workspace } from "../../support/workspace.ts";

async function started(files, command?) {
  const options = { ".claude/hookpack.json": { "test-gate": { command } } };
  const space = workspace({ ".gitignore": "node_modules\n__pycache__\n", ...options, ...files });
  const agent = agentIn(space, (payload) => decide(space, testGate, payload));
  await agent.start();
  return { space, agent };
}

const nodeTests = (load) => `const test = require("node:test"), { equal } = require("node:assert");
test("was red", () => equal(1, 2));
test("is_one", () => equal(require("${load}"), 1));`;

test("an old failure is told once and holds nobody, and a new one holds even when it is committed", async () => {
  const files = {
    "lib/index.js": "module.exports = 1;\n",
    "a.test.js": nodeTests("lib"),
    "node_modules/x": "",
  };
  const { space, agent } = await started(files, "node --test");
  symlinkSync("../lib", space.path("node_modules/lib"));
  await agent.edit("lib/index.js", "1;", "1; // one");
  expect(await agent.stop()).toMatchObject({
    decision: undefined,
    notice: expect.stringMatching(/too: was red$/),
  });
  await agent.prompt();
  await agent.edit("lib/index.js", "1;", "2;");
  await agent.shell("git commit -qam two");
  expect(await agent.stop()).toMatchObject({
    reason: expect.stringContaining("the others: is_one\n"),
    notice: undefined,
  });
  expect(space.git("status", "--porcelain")).toBe("");
  expect(readdirSync(space.env.TMPDIR)).toEqual([]);
});

test("a file whose text is not kept is compared with what it was before the session's commits", async () => {
  const files = {
    "lib.js": 'module.exports = parseInt(require("fs").readFileSync("n.csv", "utf8"));\n',
    "n.csv": "1\n",
    "a.test.js": nodeTests("./lib.js"),
  };
  const { agent } = await started(files, "node --test");
  // Git's times are whole seconds.
  await sleep(1100);
  await agent.edit("n.csv", "1", "1 // one");
  await agent.shell("git commit -qam one");
  expect(await agent.stop()).toMatchObject({ decision: undefined });
  await agent.prompt();
  await agent.edit("n.csv", "1", "2");
  await agent.shell("git commit -qam two");
  await agent.edit("n.csv", "one", "two");
  expect((await agent.stop()).reason).toContain("the others: is_one\n");
});

test.for(["n.go", "go.mod", "n.rs"])(
  "what the person broke in %s and did not commit is old",
  async (file) => {
    const files = {
      "lib.js": `module.exports = parseInt(require("fs").readFileSync("${file}", "utf8"));\n`,
      [file]: "1 // one\n",
      "a.test.js": nodeTests("./lib.js"),
    };
    const { space, agent } = await started(files, "node --test");
    space.write({ [file]: "2 // one\n" });
    await agent.prompt();
    await agent.edit(file, "one", "uno");
    expect(await agent.stop()).toMatchObject({
      decision: undefined,
      notice: expect.stringContaining("is_one"),
    });
  },
);

test("a test that passes on a second try is flaky", async () => {
  const { agent } = await started({}, "node --test");
  await agent.write(
    "a.test.js",
    `const fs = require("fs");
require("node:test")("wobbles", () => { if (!fs.existsSync("../ran")) { fs.writeFileSync("../ran", ""); throw 1; } });`,
  );
  expect(await agent.stop()).toMatchObject({
    decision: undefined,
    notice: expect.stringMatching(/Flaky.*: wobbles$/),
  });
});

test("no tests at all is no failure", async () => {
  const { space, agent } = await started({ "package.json": { scripts: { test: "vitest run" } } });
  space.link("vitest");
  await agent.write("data.json", "{}");
  expect(await agent.stop()).toMatchObject({
    decision: undefined,
    notice: expect.stringContaining("No tests were found"),
  });
});

test("the command has env-loader's values and the virtual environment's programs", async () => {
  const { space, agent } = await started({ ".env": "MODE=on\n" }, "own-tool");
  await agent.shell(
    `mkdir -p .venv/bin; echo 'echo "mode $MODE"; exit 1' > .venv/bin/own-tool; chmod +x .venv/bin/*`,
  );
  space.env.CLAUDE_ENV_FILE = space.path("../env");
  await agentIn(space, (payload) => decide(space, envLoader, payload)).start();
  await agent.write("a.js", "1");
  expect((await agent.stop()).reason).toContain("mode on");
});
