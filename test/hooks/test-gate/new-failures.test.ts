import { readdirSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { UNKNOWN } from "../../../hooks/lib/changes/versions.ts";
import { withEarlierContent } from "../../../hooks/lib/checks/tests/earlier-content.ts";
import envLoader from "../../../hooks/env-loader.ts";
import testGate from "../../../hooks/test-gate.ts";
import { agentIn } from "../../support/agent.ts";
import { decide, inside } from "../../support/decide.ts";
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

test("an old failure stays old when its file is moved", async () => {
  const files = { "tests/test_a.py": "FAILED test_old\n", "tests/test_b.py": "" };
  const command = "grep -r FAILED tests | sed -E 's/(.*):FAILED (.*)/FAILED \\1::\\2/'; exit 1";
  const { agent } = await started(files, command);
  await agent.shell("mkdir tests/unit && git mv tests/test_a.py tests/unit/test_c.py");
  expect(await agent.stop()).toMatchObject({
    decision: undefined,
    notice: expect.stringMatching(/too: tests\/unit\/test_c.py::test_old$/),
  });
  await agent.prompt();
  await agent.write("tests/test_d.py", "FAILED test_old\n");
  expect((await agent.stop()).decision).toBe("keep-working");
});

const WITH_DATA = {
  "lib.js": 'module.exports = parseInt(require("fs").readFileSync("data/n.csv", "utf8"));\n',
  "data/n.csv": "1\n",
  "a.test.js": nodeTests("./lib.js"),
};

test.for([
  ["adds a data file", "echo 1 > new.csv"],
  ["adds a repository", "git init -q inner && touch inner/a"],
  ["leaves a data file's text as it was", "chmod +x data/n.csv"],
])("an old failure holds nobody after a command that %s", async ([, command]) => {
  const { agent } = await started(WITH_DATA, "node --test");
  await agent.shell(command);
  await agent.edit("lib.js", ";", "; // one");
  expect(await agent.stop()).toMatchObject({
    decision: undefined,
    notice: expect.stringMatching(/was red$/),
  });
});

test("a data file in a nested repository is compared with that one's commit, also once it is put back", async () => {
  const { space, agent } = await started({ ...WITH_DATA, ".gitignore": "data\n" }, "node --test");
  for (const args of [["init"], ["add", "."], ["commit", "-m", "data", "--no-verify"]])
    space.git("-C", "data", ...args);
  // Without a reflog, this commit is not taken for one of the session's.
  space.git("-C", "data", "reflog", "expire", "--expire=all", "--all");
  await agent.edit("data/n.csv", "1", "22");
  expect((await agent.stop()).reason).toContain("the others: is_one\n");
  await agent.edit("data/n.csv", "22", "1");
  expect(await agent.stop()).toMatchObject({ decision: undefined, notice: undefined });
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

test("a config that pytest refuses is a failure, though no tests ran", async () => {
  const refusal = "printf 'no tests ran in 0.2s\\nERROR: Unknown config option: x\\n'; exit 4";
  const { agent } = await started(
    { "pytest.ini": "[pytest]\n" },
    `! grep -q x pytest.ini || { ${refusal}; }`,
  );
  await agent.write("pytest.ini", "[pytest]\nx = 1\n");
  expect((await agent.stop()).reason).toContain("Unknown config option");
});

test("a test script that formats leaves the project's files alone, and still holds for a failure", async () => {
  const { space, agent } = await started({
    "package.json": {
      scripts: {
        test: "npm run format && node --test",
        format: "git remote -v | grep -q example.com && git tag -f tested && prettier --write .",
      },
    },
    "lib.js": "module.exports = 1;\n",
    "theirs.js": "exports.a   =   1",
    "a.test.js": nodeTests("./lib.js"),
    "node_modules/.bin/x": "",
  });
  space.link("prettier");
  symlinkSync("../prettier/bin/prettier.cjs", space.path("node_modules/.bin/prettier"));
  space.git("remote", "add", "origin", "https://example.com/a.git");
  await agent.edit("lib.js", "1", "2");
  expect((await agent.stop()).reason).toContain("the others: is_one\n");
  expect(space.git("status", "--porcelain")).toBe(" M lib.js\n");
  expect(space.git("tag")).toBe("");
});

test("an old type error that ends the test script holds nobody, and a new one does", async () => {
  const files = {
    "tsconfig.json": { compilerOptions: { noEmit: true, types: [], lib: ["es5"] } },
    "a.ts": 'export const old: number = "";\n',
  };
  const { space, agent } = await started(files, "node node_modules/typescript/bin/tsc && node --test");
  space.link("typescript5", "typescript");
  await agent.edit("a.ts", "export", "// A comment.\nexport");
  expect(await agent.stop()).toMatchObject({
    decision: undefined,
    notice: expect.stringContaining("too: TS2322"),
  });
  await agent.prompt();
  await agent.write("b.ts", "export const b = missing;\n");
  expect((await agent.stop()).reason).toContain("the others: TS2304");
});

test("the tests run again after a hold only if the agent has edited or run something", async () => {
  const { space, agent } = await started({}, 'echo >> "$HOME/runs"; test -e "$HOME/ready"');
  await agent.write("a.js", "1");
  expect((await agent.stop()).decision).toBe("keep-working");
  const runs = space.read("../runs");
  expect((await agent.stop({ stop_hook_active: true })).notice).toContain("without mending this. Tests fail");
  expect(space.read("../runs")).toBe(runs);

  await agent.prompt();
  await agent.write("a.js", "2");
  expect((await agent.stop()).decision).toBe("keep-working");
  await agent.shell("touch ../ready");
  expect(await agent.stop({ stop_hook_active: true })).toMatchObject({
    decision: undefined,
    notice: undefined,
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

test("the earlier fixtures come from git at once, also those that the session has committed", async () => {
  const calls: number[] = [];
  for (const count of [3, 12]) {
    const fixtures = Array.from({ length: count }, (_, index) => [`data/é ${index}.snap`, `old ${index}\n`]);
    const command = "grep -h . data/* | sed 's/^/not ok 1 - /'; exit 1";
    const { space, agent } = await started(
      { ...Object.fromEntries(fixtures), "data/empty.snap": "" },
      command,
    );
    // As if made well after the session began.
    const commit = "GIT_COMMITTER_DATE='2099-01-01 00:00' git commit -qam more";
    await agent.shell(
      `echo first >> 'data/é 1.snap' && ${commit} && echo second >> 'data/é 1.snap' && ${commit}`,
    );
    await agent.shell('for f in data/*; do echo >> "$f"; done; echo added > data/added.snap');
    space.env.GIT_TRACE = space.path("../trace");
    expect((await agent.stop()).reason).toContain("the others: added, first, second\n");
    calls.push(space.read("../trace").match(/built-in/g)!.length);
  }
  expect(calls[1]).toBe(calls[0]);
});

test.for(["a b", "a\nb"])("a submodule is not taken for a new file, beside %j", async (name) => {
  const space = workspace({ [name]: "old" });
  space.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},libs/sub`);
  space.git("commit", "-m", "sub");
  const unrecorded = { before: () => undefined, beforeVersion: UNKNOWN, byCommand: true };
  const changes: any[] = ["libs/sub", "new", name].map((each) => ({ ...unrecorded, path: space.path(each) }));
  const contents = await inside(space, () => withEarlierContent(changes).map(({ before }) => before()));
  expect(contents).toEqual([undefined, null, Buffer.from("old")]);
});

test("a new failure holds the agent though only an old one is left at the end of a huge output", async () => {
  const command =
    "cat first.py; yes 'a line of output' | head -c 18000000; echo; echo FAILED t.py::old; exit 1";
  const { agent } = await started({ "first.py": "\n" }, command);
  await agent.write("first.py", "FAILED t.py::new\n");
  expect((await agent.stop()).decision).toBe("keep-working");
});
