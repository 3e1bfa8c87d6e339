import { defineCheck } from "hookpack/checks";
import { expect, test } from "vitest";
import { gitMoments } from "../../../../hooks/lib/checks/git-moments.ts";
import { bash, before } from "../../../../hooks/lib/testing/payloads.ts";
import lint from "../../../../hooks/lint.ts";
import testGate from "../../../../hooks/test-gate.ts";
import typecheck from "../../../../hooks/typecheck.ts";
import { agentIn } from "../../../support/agent.ts";
import { decide } from "../../../support/decide.ts";
import { workspace } from "../../../support/workspace.ts";

const AGAIN = { stop_hook_active: true };
const faultsAll = (name, more = {}, finding = {}) =>
  defineCheck({
    name,
    files: /\.ts$/,
    run: ({ changes }) => ({
      findings: changes.map(({ path }) => ({
        path,
        line: 1,
        column: name.length,
        code: name,
        message: "Bad.",
        ...finding,
      })),
    }),
    ...more,
  });

async function started(hooks, files = {}) {
  const space = workspace(files);
  const agent = agentIn(space, (payload) => decide(space, hooks, payload));
  await agent.start();
  return agent;
}

test("several gates give one instruction, and an agent that changes nothing more is let go", async () => {
  const agent = await started([faultsAll("a"), faultsAll("bb")]);
  await agent.write("a.ts", "1");
  const { reason } = await agent.stop();
  expect(reason).toMatch(/^\[a\] 1 new.*\n.*\n\[bb\] 1 new.*\n.*\nMend the cause.*ask and stop.*$/);
  expect(await agent.stop(AGAIN)).toMatchObject({
    decision: undefined,
    notice: expect.stringMatching(/\[a\] The agent stopped without mending[^]*\[bb\]/),
  });
});

test("a commit or push is refused once for each new finding, whatever wrote it", async () => {
  const agent = await started([faultsAll("a")]);
  const run = (command) => agent.emit(before(bash(command)));
  await agent.shell("echo 1 > a.ts");
  expect((await run("git status")).decision).toBeUndefined();
  expect(await run("git add . && git commit -m x")).toMatchObject({
    decision: "deny",
    reason: expect.stringMatching(/a\.ts:1:1.*\nThe command was not run/),
  });
  for (const command of ["git commit -m x", "git push"])
    expect((await run(command)).decision).toBeUndefined();
  await agent.write("b.ts", "2");
  expect((await run("git push")).reason).toMatch(/1 new finding:\nb\.ts/);
  expect((await agent.stop()).reason).toContain("2 new findings");
});

test.for([
  ["git commit -am 'git push'", "commit"],
  ['A=1 git -C "a b" -c x=y commit && git push', "commit,push"],
  ["git commit -F - <<'EOF' && git push\nit's done\ngit commit\nEOF", "commit,push"],
  ["cat > a.sh <<EOF\ngit push\nEOF", ""],
  ["echo 'a; git commit'; git log --grep commit; git commit-tree x; git stash push", ""],
])("%j is %j", ([command, moments]) => expect(gitMoments(command).join()).toBe(moments));

test("every check takes `gate` and `paths`", async () => {
  const options = { a: { gate: false }, bb: { paths: ["src/*", "!src/old.ts"] }, ccc: { gate: false } };
  const hooks = [faultsAll("a"), faultsAll("bb"), faultsAll("ccc", { events: ["Stop"] })];
  const agent = await started(hooks, { ".claude/hookpack.json": options });
  for (const file of ["x.ts", "src/old.ts"])
    expect((await agent.write(file, file)).context).toMatch(/^\[a\].*\n.*$/);
  expect(await agent.stop()).toMatchObject({
    decision: undefined,
    notice: expect.stringMatching(/^\[ccc\] 2 new/),
  });
  await agent.write("src/new.ts", "1");
  expect((await agent.stop()).reason).toMatch(/^\[bb\] 1 new finding:\nsrc\/new\.ts.*\nMend.*$/);
});

test("warnings alone hold nobody, and are named to the person", async () => {
  const agent = await started([faultsAll("a", {}, { isWarning: true })]);
  expect((await agent.write("a.ts", "1")).context).toContain("a.ts:1:1");
  expect(await agent.stop()).toMatchObject({
    decision: undefined,
    notice: expect.stringMatching(/warnings:\na\.ts/),
  });
});

const silencers = [typecheck, lint, testGate].flatMap((hook: any) => hook.silencers);
const silenceable = defineCheck({ name: "x", files: /\.(?:tsx?|py)$/, silencers, run() {} });
const TESTS = 'it("adds", () => {\n  a();\n});\nit("halves", () => {\n  b();\n});\n';

test.for([
  ["a.ts", "a();\n", "// @ts-ignore\na();\n"],
  ["a.ts", "// @ts-ignore\r\na();\r\n", "// @ts-ignore\r\na();\r\n// @ts-ignore\r\nb();\r\n"],
  ["a.tsx", "<p>\n</p>", "<p>\nit's {/* eslint-disable-line */}\n</p>"],
  ["a.ts", "a('x');\n", "a('x'); // biome-ignore lint: no\n"],
  ["a.py", "import a\n", "import a  # noqa: F401\n"],
  ["a.py", "import a\n", "import a  # NOQA\n"],
  ["a.py", "import a\n", "# flake8: noqa\nimport a\n"],
  ["a.py", "import a\n", "import a  # isort: skip\n"],
  ["a.py", "a()\n", "a()  # type: ignore\n"],
  ["a.test.ts", TESTS, TESTS.replace("it(", "it.skip(")],
  ["a.test.ts", TESTS, TESTS.slice(0, 29)],
  ["test_a.py", "def test_a():\n  a()\n", "@pytest.mark.skip\ndef test_a():\n  a()\n"],
  ["tsconfig.json", '{ "strict": true }', '{ "strict": false }'],
  ["tsconfig.json", '{ "strict": true }', "{}"],
  ["tsconfig.json", '{ "exclude": ["dist"] }', '{ "exclude": ["dist", "src/a.ts"] }'],
  ["eslint.config.js", "rules: {\n}", "rules: {\n'no-var': 'off',\n}"],
  [".eslintrc", '{ "no-var": "error" }', '{ "no-var": "warn" }'],
  ["eslint.config.js", "ignores: ['dist']", "ignores: ['dist', 'src']"],
  ["biome.json", "{}", '{ "noDebugger": "off" }'],
  ["pyproject.toml", 'ignore = [\n"E1",\n]', 'ignore = [\n"E1",\n"F401",\n]'],
  ["ruff.toml", 'ignore = [\n"E1", # why\n]', 'ignore = [\n"E1", # why\n"F401",\n]'],
  ["ruff.toml", 'select = [\n"E",\n# bugbear\n"B",\n]', 'select = [\n"E",\n]'],
  ["ruff.toml", 'select = ["E", "F"]', 'select = ["E"]'],
])("silencing is sent back once, and named if it stays: %s %j %j", async ([file, old, text]) => {
  const agent = await started([silenceable], { [file]: old });
  await agent.write(file, text);
  expect((await agent.stop()).reason).toMatch(new RegExp(`silences the check.*\\n${file}:.*\\nMend`));
  expect(await agent.stop(AGAIN)).toMatchObject({
    decision: undefined,
    notice: expect.stringContaining(`check:\n${file}:`),
  });
  await agent.prompt();
  await agent.write("other.ts", "1");
  expect(await agent.stop()).toMatchObject({ decision: undefined, notice: undefined });
});

test("what only moves, is renamed, is quoted, tightens or is generated silences nothing", async () => {
  const agent = await started([silenceable], {
    "a.ts": "// @ts-ignore: old\na();\n",
    "b.ts": "// eslint-disable-next-line x\nb();\n",
    "a.test.ts": TESTS,
    "b.test.ts": TESTS.replace(/adds|halves/g, "also $&"),
    "tsconfig.json": '{ "strict": false }',
    "lib/tsconfig.json": '{\n  "compilerOptions": {\n    "strict": true\n  }\n}\n',
  });
  await agent.write("lib/tsconfig.json", '{"compilerOptions":{"types":[],"strict":true}}');
  await agent.write(
    "a.ts",
    "z('// @ts-ignore');\n// Never use it.skip here\n// @ts-ignore: a better reason\na();\n",
  );
  await agent.write("a.test.ts", TESTS.replace('it("adds"', 'test("sums two numbers"'));
  await agent.write("tsconfig.json", '{ "strict": true }');
  await agent.write("app/tsconfig.json", '{ "exclude": ["dist"] }');
  await agent.write("routes.ts", "/* eslint-disable */\n// Generated by a router\n");
  await agent.shell("mv b.ts c.ts; mv b.test.ts c.test.ts");
  expect(await agent.stop()).toMatchObject({ decision: undefined, notice: undefined });
});
