/** What a step costs without the mod: how many Node processes start, and which of them the agent waits for. */
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, read } from "../../hooks/lib/testing/payloads.ts";
import { logged } from "../support/activity.ts";
import { runClaude } from "../support/claude.ts";
import { eventually } from "../support/eventually.ts";
import { throughMod } from "../support/mod.ts";
import { install, packedHookpack } from "../support/packed.ts";
import { workspace, writeFiles } from "../support/workspace.ts";

/** Notes the event of each hook process. One whose arguments begin with `held` first waits for `release`, or `holdMs`. */
function watch(space, held = "none", holdMs = 20_000) {
  const [preload, log, gate] = ["watch.cjs", "started", "released"].map((name) => join(space.root, name));
  const script = `const fs = require("fs");
if (process.env.CLAUDE_PID && /hookpack|cjs$/.test(process.argv[1])) {
  const event = process.argv[2] ?? "copy";
  const until = Date.now() + ${holdMs};
  const isHeld = (process.argv.slice(2).join(" ") + " ").startsWith("${held} ");
  while (isHeld && Date.now() < until && !fs.existsSync(${JSON.stringify(gate)}))
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  fs.appendFileSync(${JSON.stringify(log)}, event + " ");
}`;
  writeFiles(space.root, { [preload]: script });
  return {
    env: { NODE_OPTIONS: `--require ${preload}` },
    started: (pattern = /Tool/) =>
      (existsSync(log) ? readFileSync(log, "utf8") : "").split(" ").filter((event) => pattern.test(event)),
    release: () => writeFileSync(gate, ""),
  };
}

const entriesOnly = test.skipIf(throughMod);
const quietCommands = [bash("ls"), bash("cat no-such-file")];

entriesOnly.for([
  ["safety-preset", ["PreToolUse"]],
  ["typescript-preset", ["PreToolUse", "PostToolBatch"]],
] as const)("under %s a command that writes nothing starts %j", async ([preset, events]) => {
  const space = workspace();
  await install(space, preset, "--no-mod");
  const { env, started } = watch(space);
  await runClaude(space, { env, steps: quietCommands });
  // Nobody waits for the batch's process, so the next call's may be ready before it.
  expect(started().toSorted()).toEqual([...events, ...events].toSorted());
});

entriesOnly("a call that was not allowed is not awaited for ever", async () => {
  const space = workspace();
  await install(space, "safety-preset", "--no-mod");
  space.write({ "notes.txt": "the person's work" });
  const { env, started } = watch(space);
  await runClaude(space, { env, steps: [bash("rm notes.txt"), bash("ls")] });
  expect(space.exists("notes.txt")).toBe(true);
  expect(started()).toEqual(["PreToolUse", "PreToolUse"]);
});

entriesOnly("secret-guard looks at a program's output, and not at a plain reader's", async () => {
  const space = workspace({ "a.txt": "a\n" });
  await install(space, "safety-preset", "--no-mod");
  const { env, started } = watch(space);
  await runClaude(space, {
    env,
    steps: [bash("git remote -v"), read(space.path("a.txt")), bash("cat a.txt")],
  });
  expect(started()).toEqual(["PreToolUse", "PostToolUse", "PreToolUse", "PreToolUse"]);
});

entriesOnly("a copied shell-guard starts once for such a command", async () => {
  const space = workspace();
  const { stdout } = await packedHookpack(space, ["copy", "shell-guard", ".claude/hooks", "--json"]);
  space.write({ ".claude/settings.json": stdout });
  const { env, started } = watch(space);
  await runClaude(space, { env, steps: quietCommands });
  // The session's start and the prompt have one each.
  expect(started(/copy/)).toHaveLength(2 + quietCommands.length);
});

entriesOnly.for([
  ["safety-preset", "PostToolUse"],
  ["activity-log", "PostToolBatch"],
] as const)("under %s the agent goes on while %s records", async ([name, event]) => {
  const space = workspace();
  await install(space, name, "--no-mod");
  const { env, started, release } = watch(space, event);
  let atNextRequest;
  const next = () => {
    atNextRequest = started();
    release();
    return bash("ls");
  };
  await runClaude(space, { env, steps: [bash("echo draft > notes.txt"), next] });
  expect(atNextRequest).not.toContain(event);
  expect(started()).toContain(event);
});

test("under claude -p the project's files are read once before the first request", async () => {
  const space = workspace();
  await install(space, "typecheck");
  const trace = join(space.root, "git-calls");
  let calls;
  const count = () => ((calls = readFileSync(trace, "utf8").match(/git status --porcelain=v2 -z/g)), "Done.");
  await runClaude(space, { env: { GIT_TRACE: trace }, steps: [count] });
  expect(calls).toHaveLength(1);
});

/** Whether the only session's Stop entry may end in the shell: the install works, and no background entry is at work. */
function isSound(space) {
  const folder = join(space.state, "background");
  const names = readdirSync(join(folder, readdirSync(folder)[0]));
  return names.includes("sound") && !names.some((name) => name.startsWith("."));
}

test("activity-log alone holds up neither a session's start nor the end of a turn", async () => {
  const space = workspace();
  await install(space, "activity-log");
  const { env, started, release } = watch(space, "SessionStart");
  let atFirstRequest;
  const answer = async () => {
    atFirstRequest = started(/./);
    release();
    await eventually(() => expect(isSound(space)).toBe(true));
    return "Done.";
  };
  await runClaude(space, { env, steps: [answer] });
  expect(atFirstRequest).not.toContain("SessionStart");
  expect(started(/Start|Stop/)).toEqual(["SessionStart"]);
  expect(await logged(space)).toMatchObject([{ type: "session" }]);
});

test.for([
  [".claude/hookpack.json", '{ "activity-log": { "keepDays": 0 } }', "keepDays"],
  [".claude/hookpack/hooks", "damaged(", "missing or damaged"],
  [".claude/hookpack/launch", "", "missing or damaged"],
])("under activity-log alone the person hears of a fault in %s", async ([file, text, notice]) => {
  const space = workspace();
  await install(space, "activity-log", "--no-mod");
  const damage = async () => {
    await eventually(() => expect(isSound(space)).toBe(true));
    space.write({ [file]: text });
    return bash("ls");
  };
  // In the middle of a session, and then from the start of one.
  for (const steps of [[damage, bash("sleep 1")], []]) {
    const { hookRuns } = await runClaude(space, { steps });
    const { stdout } = hookRuns.find(({ hook_event }) => hook_event === "Stop");
    expect(JSON.parse(stdout).systemMessage).toContain(notice);
  }
});

entriesOnly(
  "under typescript-preset the agent waits for a batch unless it is one command that only reads",
  async () => {
    const space = workspace();
    await install(space, "typescript-preset", "--no-mod");
    const { env, started, release } = watch(space, "PostToolBatch --background");
    const seen: number[] = [];
    const note = () => seen.push(started(/Batch/).length);
    const steps = [
      [bash("touch a"), bash("ls")],
      () => (note(), bash("ls -a")),
      () => (note(), release(), "Done."),
    ];
    await runClaude(space, { env, steps });
    expect(seen).toEqual([1, 1]);
    expect(await logged(space, "--type", "command")).toHaveLength(3);
  },
);

test("a batch of one command that only reads is logged, and a hook that may speak of it is waited for", async () => {
  const hook = `import { defineHook, tellModel } from "hookpack";
export default defineHook({ name: "chatty", on: { PostToolBatch: () => tellModel("Heard.") } });`;
  const space = workspace({ ".claude/hooks/chatty.ts": hook });
  await install(space, "typescript-preset");
  await runClaude(space, { steps: [bash("ls")] });
  expect(await logged(space, "--type", "command")).toMatchObject([{ command: "ls" }]);
  await install(space, "./.claude/hooks/chatty.ts");
  expect((await runClaude(space, { steps: [bash("ls")] })).turns[1]).toContain("[chatty] Heard.");
});

test("the next call sees what a slow background entry has recorded", async () => {
  const space = workspace();
  await install(space, "safety-preset");
  const { env } = watch(space, "PostToolUse", 500);
  await runClaude(space, {
    env,
    steps: [bash("echo draft > notes.txt"), bash("rm notes.txt && touch gone")],
  });
  expect([space.exists("notes.txt"), space.exists("gone")]).toEqual([false, true]);
});

test("the last record of a session is not lost when the client exits", async () => {
  const space = workspace();
  await install(space, "activity-log");
  const { env } = watch(space, "PostToolBatch", 500);
  await runClaude(space, { env, steps: [bash("ls")] });
  expect(await logged(space, "--type", "command")).toMatchObject([{ command: "ls" }]);
});

entriesOnly("with --compat the agent waits for the entry that stands in for a batch", async () => {
  const space = workspace();
  await install(space, "typescript-preset", "--no-mod", "--compat");
  const { env, started } = watch(space, "PostToolBatch", 500);
  let atNextRequest;
  await runClaude(space, { env, steps: [bash("ls"), () => ((atNextRequest = started()), "Done.")] });
  expect(atNextRequest).toContain("PostToolBatch");
});

entriesOnly("background entries record in the order of their events", async () => {
  const space = workspace();
  await install(space, "activity-log", "--no-mod");
  const { env } = watch(space, "PostToolBatch", 700);
  const delegate = { tool: "Agent", input: { description: "x", prompt: "HELPER", run_in_background: false } };
  await runClaude(space, { env, steps: [bash("ls"), delegate], subagents: { HELPER: [] } });
  expect((await logged(space, "--type", "command,subagent"))[0]).toMatchObject({ command: "ls" });
});
