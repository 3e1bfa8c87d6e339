import { expect, test } from "vitest";
import { APP, typedProject } from "../hooks/typecheck/project.ts";
import { runClaude } from "../support/claude.ts";
import { install } from "../support/packed.ts";
import { bash, edit, read, write } from "../../hooks/lib/testing/payloads.ts";
import { copyIn } from "../support/sandbox.ts";
import { standalone } from "../support/run.ts";

const BREAK = bash("echo 'four.x;' >> src/main.ts");

async function installedIn(compiler, ...hooks) {
  const { space } = typedProject(compiler, APP);
  await install(space, "typecheck", ...hooks);
  space.commit();
  return space;
}

test("the model hears of a broken caller once, and nothing on ordinary work", async () => {
  const space = await installedIn("typescript5");
  const run = await runClaude(space, {
    steps: [
      [read(space.path("src/old.ts")), bash("ls")],
      edit(space.path("src/old.ts"), "first = 1", "first = 2"),
      edit(space.path("src/math.ts"), "double", "twice"),
      write(space.path("src/more.ts"), "export const more = 1;\n"),
      edit(space.path("src/main.ts"), "{ double }", "{ twice as double }"),
    ],
  });
  expect(run.turns.map((turn) => turn.includes("[typecheck]"))).toEqual([
    false,
    false,
    false,
    true,
    false,
    false,
  ]);
  expect(run.turns[3]).toMatch(/1 new type error:\nsrc\/main.ts:1:10 TS2305/);
  expect(run.hookRuns.filter(({ stdout, stderr }) => stdout || stderr)).toHaveLength(1);
});

test("the gate sees the shell's writes, gives up after three attempts, and spares the next turn", async () => {
  const space = await installedIn("typescript");
  const attempt = [bash("echo '// tried' >> src/main.ts"), "done"];
  const run = await runClaude(space, { steps: [BREAK, "done", ...attempt, ...attempt, ...attempt] });
  expect(run.turns.filter((turn) => turn.includes("src/main.ts:3:6 TS2339"))).toHaveLength(3);
  expect(run.saw.match(/TS2339/g)).toHaveLength(3);
  expect(run.saw).not.toContain("$hookpack");
  expect(run.hookRuns.at(-1).stdout).toMatch(/systemMessage.*Not mended after 3 attempts/);
  const resumed = await runClaude(space, { steps: [bash("true")], flags: ["--resume", run.sessionId] });
  expect(resumed.turns).toHaveLength(2);
});

test("a save while a command waits for permission is not held against the agent", async () => {
  const space = await installedIn("typescript");
  const allow = {
    hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } },
  };
  const command = `echo 'missing;' > src/mine.ts; sleep 3; echo '${JSON.stringify(allow)}'`;
  space.write({
    ".claude/settings.local.json": {
      hooks: { PermissionRequest: [{ hooks: [{ type: "command", command }] }] },
    },
  });
  const run = await runClaude(space, {
    steps: [BREAK, "done", "done", "done"],
    permissionMode: "default",
    allowedTools: [],
  });
  expect(space.exists("src/mine.ts")).toBe(true);
  expect(run.turns[2]).toMatch(/1 new type error:\nsrc\/main.ts:3:6 TS2339/);
});

test("a subagent is held until it mends its own error", async () => {
  const space = await installedIn("typescript");
  const delegate = {
    tool: "Agent",
    input: { description: "x", prompt: "DELEGATE", run_in_background: false },
  };
  const run = await runClaude(space, {
    steps: [delegate],
    subagents: { DELEGATE: [BREAK, "done", bash("git checkout src")] },
  });
  const answers = run.hookRuns.filter(({ stdout }) => stdout);
  expect(answers).toMatchObject([{ hook_event: "SubagentStop", stdout: expect.stringContaining("TS2339") }]);
  const delegated = run.requests.findLast(({ lane }) => lane === "DELEGATE");
  expect(JSON.stringify(delegated!.body).match(/TS2339/g)).toHaveLength(1);
  expect(space.git("status", "--porcelain")).toBe("");
});

test("an edit that the sandbox redirects is checked", async () => {
  const space = await installedIn("typescript", "sandbox");
  // Without this, the client would want the copy read before it is replaced.
  space.write({ ".claude/settings.local.json": { permissions: { allow: [`Read(/${copyIn(space)}/**)`] } } });
  const run = await runClaude(space, {
    steps: [write(space.path("src/math.ts"), "export const half = 0.5;\n")],
  });
  expect(run.turns[1]).toMatch(/1 new type error:\nsrc\/main.ts:1:10 TS2305/);
  expect(space.read("src/math.ts")).toBe(APP["src/math.ts"]);
});

test("wired by hand to Stop alone, it still tells the agent's errors from the person's", async () => {
  const hooks = { Stop: [{ hooks: [{ type: "command", command: `node "${standalone("typecheck")}"` }] }] };
  const { space } = typedProject("typescript", { ...APP, ".claude/settings.json": { hooks } });
  space.write({ "src/mine.ts": "missing;\n" });
  const run = await runClaude(space, { steps: [BREAK, "done", bash("git checkout src")] });
  expect(run.turns[2]).toMatch(/1 new type error:\nsrc\/main.ts:3:6 TS2339/);
  expect(run.turns).toHaveLength(4);
});
