/** `hookpack try` has to predict the real client. Each scripted command only touches its own project. */
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { install, packedHookpack } from "../support/packed.ts";
import { bash, write } from "../../hooks/lib/testing/payloads.ts";
import { workspace } from "../support/workspace.ts";

const command = (text, more = {}) => ({ type: "command", command: text, ...more });
const says = (json) => `echo '${JSON.stringify(json)}'`;
const decides = (permissionDecision) =>
  says({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision,
      permissionDecisionReason: "hook-reason",
    },
  });

async function predicted(space, ...args) {
  return JSON.parse((await packedHookpack(space, ["try", ...args, "--run", "--json"])).stdout);
}

test("the same entries run for each call", async () => {
  const matchers = [
    "Write",
    "write",
    "Wri",
    "Wri.",
    "^Wri",
    "Edit, Write",
    "*",
    "",
    "Write(*.ts)",
    "Bash|mcp__.*",
    "(",
  ];
  const rules = [
    "Bash(touch *)",
    "Bash(touch:*)",
    "Bash(touch a)",
    "Bash",
    "Write(*.ts)",
    "Edit(*.ts)",
    "Write(src/**)",
  ];
  rules.push("Write(*.{ts,js})", "Bash(ls *)|Bash(touch *)");
  const mark = (name, more = {}) => command(`echo '${name}' >> "$CLAUDE_PROJECT_DIR/log"`, more);
  const groups = [
    ...matchers.map((matcher) => ({ matcher, hooks: [mark(`matcher ${matcher}`)] })),
    ...rules.map((rule) => ({ hooks: [mark(`if ${rule}`, { if: rule })] })),
    { hooks: [mark("twin"), mark("twin")] },
  ];
  const space = workspace({ ".claude/settings.json": { hooks: { PreToolUse: groups } } });
  const takeLog = () => {
    const lines = space.read("log").split("\n").sort();
    rmSync(space.path("log"));
    return lines;
  };
  const commands = [
    "touch a",
    "ls && touch b",
    "env A=1 touch c",
    "/usr/bin/touch d",
    "bash -c 'touch e'",
    "echo touch f",
  ];
  const files = ["src/deep/a.ts", "b.js"];
  const calls = [...commands.map((each) => bash(each)), ...files.map((each) => write(space.path(each), ""))];
  const real: string[][] = [];
  const steps = [...calls, "done"].map((step, index) => () => (index > 0 && real.push(takeLog()), step));
  await runClaude(space, { steps });

  const flags = [...commands.map((each) => ["--command", each]), ...files.map((each) => ["--file", each])];
  for (const [index, args] of flags.entries()) {
    await predicted(space, "PreToolUse", ...args);
    expect(takeLog(), args.join(" ")).toEqual(real[index]);
  }
});

test.for<any>([
  ["deny", [decides("allow"), decides("deny"), decides("ask")]],
  ["ask", [decides("allow"), decides("ask")]],
  ["allow", [decides("allow"), "exit 1"]],
  ["allow", [says({ decision: "approve" })]],
  ["deny", ["echo hook-reason >&2; exit 2", decides("allow")]],
  ["deny", [says({ decision: "block", reason: "hook-reason" })]],
  ["deny", [`${decides("deny")}; exit 1`]],
  ["deny", [command("exit 1", { onFailure: "block" }), decides("allow")]],
  ["allow", [says({ decision: "deny" }), decides("allow")]],
  ["allow", [says({ hookSpecificOutput: { permissionDecision: "deny" } }), decides("allow")]],
  ["allow", [`echo hello; ${decides("deny")}`, decides("allow")]],
  ["allow", [command(decides("deny"), { async: true }), decides("allow")]],
  ["none", [says({ decision: "allow" })]],
])("answers merge to %s (%#)", async ([decision, entries]) => {
  const hooks = entries.map((entry) => (typeof entry === "string" ? command(entry) : entry));
  const space = workspace(
    { ".claude/settings.json": { hooks: { PreToolUse: [{ hooks }] } } },
    { git: false },
  );
  const { result } = await predicted(space, "PreToolUse", "--command", "touch made");
  expect(result.decision).toBe(decision);
  expect(space.exists("made")).toBe(false);

  const run = await runClaude(space, {
    permissionMode: "default",
    allowedTools: [],
    steps: [bash("touch made")],
  });
  expect(space.exists("made")).toBe(decision === "allow");
  expect(run.saw.includes("hook-reason")).toBe(
    [...result.model, ...result.person].includes("hook-reason") && decision !== "allow",
  );
});

const ANSWERS = {
  plain: () => "echo say-plain",
  stderr: () => "echo say-stderr >&2; exit 2",
  crash: () => "echo say-crash >&2; exit 1",
  block: () => says({ decision: "block", reason: "say-block" }),
  notice: () => says({ systemMessage: "say-notice" }),
  context: (hookEventName) =>
    says({ hookSpecificOutput: { hookEventName, additionalContext: "say-context" } }),
};

test.for<any>([
  ["SessionStart", Object.keys(ANSWERS)],
  ["UserPromptSubmit", ["plain", "crash", "notice", "context"]],
  ["UserPromptSubmit", ["block", "context"]],
  ["PostToolUse", Object.keys(ANSWERS)],
  ["PostToolBatch", ["plain", "crash", "notice", "context"]],
  ["PostToolBatch", ["block", "context"]],
  ["Stop", Object.keys(ANSWERS)],
])("on %s the model sees the same of %j", async ([event, kinds]) => {
  // In scripts, since the client shows the model the command of a hook that exits with 2.
  const scripts = kinds.map((kind) => [
    `${kind}.sh`,
    `grep -q '"stop_hook_active":true' && exit\n${ANSWERS[kind](event)}`,
  ]);
  const hooks = scripts.map(([name]) => command(`sh ${name}`));
  const settings = { hooks: { [event]: [{ hooks }] } };
  const space = workspace(
    { ".claude/settings.json": settings, ...Object.fromEntries(scripts) },
    { git: false },
  );
  const { result } = await predicted(space, event);
  const run = await runClaude(space, { steps: [bash("true")] });
  const seenIn = (text) => kinds.filter((kind) => text.includes(`say-${kind}`));
  expect(seenIn(result.model.join())).toEqual(seenIn(run.saw));
});

test("without --run nothing runs, and with it the guard's answer is shown", async () => {
  const space = workspace({
    ".claude/settings.json": { hooks: { PreToolUse: [{ hooks: [command("touch ran")] }] } },
  });
  await install(space, "safety-preset");
  space.write({ "notes/a.md": "unsaved" });
  const args = ["try", "PreToolUse", "--tool", "Bash", "--command", "rm -rf notes"];
  expect((await packedHookpack(space, args)).stdout).toContain("2 of 2 entries match");
  expect(space.exists("ran")).toBe(false);
  expect((await packedHookpack(space, [...args, "--run"])).stdout).toMatch(
    /Decision: ask[^]*person sees:\s+\[shell-guard\]/,
  );
  expect(space.read("notes/a.md")).toBe("unsaved");
  expect(await packedHookpack(space, ["try", "PreTolUse"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "PreToolUse"?'),
  });
});
