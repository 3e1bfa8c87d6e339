import { expect, test } from "vitest";
import { logged } from "../support/activity.ts";
import { runClaude } from "../support/claude.ts";
import { madeUp } from "../support/credentials.ts";
import { eventually } from "../support/eventually.ts";
import { install } from "../support/packed.ts";
import { bash, write } from "../../hooks/lib/testing/payloads.ts";
import { workspace } from "../support/workspace.ts";

test.for([[[]], [["--compat"]]])("installed with %j, it logs the work and says nothing", async ([flags]) => {
  const space = workspace();
  await install(space, "activity-log", ...flags!);
  const steps = [write(space.path("a.txt"), "text"), bash(`true ${madeUp.github}`)];
  const run = await runClaude(space, { steps });
  expect(await logged(space)).toMatchObject([
    { type: "session", session: run.sessionId, detail: "startup" },
    { type: "edit", path: "a.txt" },
    { type: "command", command: "true [redacted]" },
  ]);
  expect(run.hookRuns.map(({ stdout, stderr }) => stdout + stderr).join("")).toBe("");
});

test("it logs failures, subagents, compaction and another hook's answer", async () => {
  const space = workspace();
  await install(space, "activity-log", "session-context");
  const delegate = { tool: "Agent", input: { description: "x", prompt: "HELPER", run_in_background: false } };
  // A batch is recorded while the model thinks, and the scripted one needs no time for that.
  const afterRecord = (type, reply) => async () => {
    await eventually(async () => expect(await logged(space, "--type", type)).toHaveLength(1));
    return reply;
  };
  const run = await runClaude(space, {
    steps: [bash("exit 3"), afterRecord("failure", delegate)],
    subagents: { HELPER: [bash("ls"), afterRecord("command", "done")] },
  });
  await runClaude(space, { flags: ["--resume", run.sessionId], prompt: "/compact" });
  expect(await logged(space, "--type", "failure,command,subagent,compaction")).toMatchObject([
    { type: "failure", command: "exit 3", detail: "Exit code 3" },
    { type: "subagent", detail: "general-purpose started" },
    { type: "command", command: "ls", agent: expect.any(String) },
    { type: "subagent", detail: "general-purpose stopped" },
    { type: "compaction", detail: "manual" },
  ]);
  expect((await logged(space, "--hook", "session-context"))[0]).toMatchObject({ decision: "context" });
});

test("a refused call is a failure whatever the client's words, and output is not", async () => {
  const space = workspace();
  await install(space, "activity-log");
  const ran = ["echo '[INFO] built'", "echo 'This command requires approval'"];
  const refused = ["node -e 1", "touch a", "echo $(node -v)"];
  const delegate = { tool: "Agent", input: { description: "x", prompt: "HELPER", run_in_background: false } };
  await runClaude(space, {
    permissionMode: "default",
    allowedTools: [],
    steps: [[...ran, ...refused].map((command) => bash(command)), delegate, bash("sleep 1")],
    subagents: { HELPER: [bash("node -e 2")] },
  });
  const commands = async (type) =>
    (await logged(space, "--type", type)).map(({ command }) => String(command)).sort();
  expect(await commands("failure")).toEqual([...refused, "node -e 2"].sort());
  expect(await commands("command")).toEqual(expect.arrayContaining(ran));
});

test("beside the guards, each call is logged once, and the log adds no entry to a tool event", async () => {
  const space = workspace();
  const toolEntries = () =>
    Object.entries<any>(JSON.parse(space.read(".claude/settings.json")).hooks)
      .filter(([event]) => event.includes("Tool"))
      .map(([event, groups]) => [event, groups.map(({ matcher, hooks }) => [matcher, hooks.length])]);
  await install(space, "safety-preset", "format");
  const without = toolEntries();
  await install(space, "activity-log");
  expect(toolEntries()).toEqual(without);

  space.write({ "notes/draft.md": "work" });
  await runClaude(space, { steps: [bash("ls"), bash("rm -rf notes")] });
  expect(await logged(space, "--type", "command,failure,hook")).toMatchObject([
    { type: "command", command: "ls" },
    { type: "hook", hook: "shell-guard", command: "rm -rf notes" },
    { type: "failure", command: "rm -rf notes" },
  ]);
});
