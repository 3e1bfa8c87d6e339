import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bash, before, event, prompt, sessionStart, write } from "../../../../hooks/lib/testing/payloads.ts";
import { guard, on, probePack } from "../../../support/probe-pack.ts";
import { fire } from "../../../support/run.ts";
import { workspace } from "../../../support/workspace.ts";

const decides = (decision) => on("PreToolUse", `({ decision: "${decision}", reason: "says ${decision}" })`);
const greets = on("SessionStart", `({ context: "hello" })`);
const pack = (hooks) => probePack(workspace({}, { git: false }), hooks);

describe("merging", () => {
  test.for([
    [["allow", "ask", "deny"], "deny", "[c] says deny"],
    [["ask", "allow", "ask"], "ask", "[a] says ask\n[c] says ask"],
    [["allow"], "allow", "[a] says allow"],
  ] as const)("%j gives %s", async ([decisions, decision, reason]) => {
    const hooks = Object.fromEntries(decisions.map((each, index) => ["abc"[index], decides(each)]));
    expect(await pack(hooks).fire(before(bash("ls")))).toMatchObject({ decision, reason });
  });

  test("hooks run in the order named, and see the decision so far", async () => {
    const tells = on("PreToolUse", `({ context: "after " + context.decision })`);
    const { context } = await pack({ c: tells, b: decides("ask"), a: tells }).fire(before(bash("ls")));
    expect(context).toBe("[c] after undefined\n[a] after ask");
  });

  test("a redirect keeps the rest of the input", async () => {
    const hooks = pack({ a: on("PreToolUse", `({ redirectTo: "/p/copy" })`) });
    const { output } = await hooks.fire(before(write("/p/a", "text")));
    expect(output.hookSpecificOutput.updatedInput).toEqual({ file_path: "/p/copy", content: "text" });
  });

  test("context stays within what the client shows", async () => {
    const { context } = await pack({ a: on("SessionStart", `({ context: "x".repeat(20000) })`) }).fire(
      sessionStart(),
    );
    expect(context).toHaveLength(10_000);
  });

  test("a hook's own matcher applies under a wider entry", async () => {
    const hooks = pack({ a: decides("deny").replace("timeout", `matcher: "Write|Edit", timeout`) });
    expect((await hooks.fire(before(bash("ls")))).silent).toBe(true);
    expect((await hooks.fire(before(write("a", "")))).decision).toBe("deny");
  });
});

describe("failures", () => {
  const faults = [
    ["throws", `{ throw new Error("boom") }`, "boom"],
    ["throws from a callback", `new Promise(() => setTimeout(() => { throw new Error("late") }))`, "late"],
    ["hangs", `new Promise(() => {})`, "no answer within 0.2 s"],
  ];

  test.for(faults)("a hook that %s loses no other answer and is reported once", async ([, body, cause]) => {
    const hooks = pack({ a: on("PreToolUse", body, 0.2), b: decides("ask") });
    expect(await hooks.fire(before(bash("ls")))).toMatchObject({
      decision: "ask",
      notice: `[a] Did not run on PreToolUse: ${cause}`,
    });
    expect(await hooks.fire(before(bash("ls")))).toMatchObject({ decision: "ask", notice: undefined });
  });

  test.for(faults)("a guard that %s stops the call", async ([, body, cause]) => {
    const answer = await pack({ a: guard(on("PreToolUse", body, 0.2)), b: decides("allow") }).fire(
      before(bash("ls")),
    );
    expect(answer).toMatchObject({ decision: "deny", reason: expect.stringContaining(cause!) });
  });

  test("a guard's failure never swallows a prompt", async () => {
    const hooks = pack({ a: guard(on("UserPromptSubmit", faults[0]![1])) });
    const passes = { code: 0, decision: undefined, notice: expect.stringContaining("Did not run") };
    expect(await hooks.fire(prompt("hi"))).toMatchObject(passes);
    expect(await hooks.fire("", { event: "UserPromptSubmit" })).toMatchObject(passes);
  });

  test("a script that does not load stops the call only if it is a guard's", async () => {
    const hooks = pack({ "shell-guard": "on: missing", format: "on: missing" });
    expect(await hooks.fire(before(bash("ls")), { names: ["format"] })).toMatchObject({
      decision: undefined,
      notice: expect.stringContaining("format does not load"),
    });
    expect((await hooks.fire(before(bash("ls")))).reason).toContain("shell-guard does not load");
  });

  test("a call without its command is stopped, with the field named", async () => {
    const answer = await pack({ a: guard(decides("allow")) }).fire(before(bash(5)));
    expect(answer.reason).toContain("tool_input.command must be of type string");
  });

  test("an unknown event passes in silence", async () => {
    expect((await pack({ a: guard(decides("deny")) }).fire(event("Novelty"))).silent).toBe(true);
  });
});

describe("one-time codes", () => {
  const unattended = (command) => before(bash(command), { permission_mode: "bypassPermissions" });

  test("the person's code lets that exact call pass once", async () => {
    const hooks = pack({ a: guard(decides("ask")) });
    const refused = await hooks.fire(unattended("one"));
    const [code] = /hp-\w+/.exec(refused.reason)!;
    expect(refused.decision).toBe("deny");
    expect((await hooks.fire(prompt(` ${code}\n`))).silent).toBe(true);
    expect((await hooks.fire(unattended("one more"))).decision).toBe("deny");
    expect((await hooks.fire(unattended("one"))).silent).toBe(true);
    await hooks.fire(prompt(code));
    expect((await hooks.fire(unattended("one"))).decision).toBe("deny");
  });

  test.for([
    [
      { tool: "mcp__db__drop", input: { table: "a", how: { x: 1, y: 2 } } },
      { table: "b" },
      { how: { y: 2, x: 1 } },
    ],
    [bash("one", { description: "First" }), { run_in_background: true }, { description: "Again" }],
  ] as const)("a grant covers the whole input of %j", async ([call, other, same]) => {
    const hooks = pack({ a: guard(decides("ask")) });
    const attempt = (more) =>
      hooks.fire(before({ ...call, input: { ...call.input, ...more } }, { permission_mode: "auto" }));
    const { reason } = await attempt({});
    expect(reason).toMatch(/^\[a\] Ask the person/);
    await hooks.fire(prompt(/hp-\w+/.exec(reason)![0]));
    expect((await attempt(other)).decision).toBe("deny");
    expect((await attempt(same)).silent).toBe(true);
  });

  test.for([
    (code) => prompt(`<task-notification>${code}</task-notification>`),
    (code) => prompt(`No! Do not use ${code}`),
    (code) => prompt(`${code}?`),
    (code) => prompt(`${code}\nis what it asked for. Why?`),
    (code) => ({ ...prompt(code), source: "loop_wakeup" }),
    (code) => ({ ...prompt(code), session_id: "another" }),
  ])("a code that the person did not send here counts for nothing (%#)", async (carrier) => {
    const hooks = pack({ a: guard(decides("ask")) });
    await hooks.fire(carrier(/hp-\w+/.exec((await hooks.fire(unattended("one"))).reason)![0]));
    expect((await hooks.fire(unattended("one"))).decision).toBe("deny");
  });
});

describe("a hook installed twice", () => {
  const twice = (fields) => {
    const space = workspace({}, { git: false });
    return ["user", "project"].map((folder) => probePack(space, { a: fields }, folder));
  };

  test("acts once on each event, even when two events look the same", async () => {
    const installs = twice(greets);
    for (let round = 0; round < 3; round++) {
      const answers = await Promise.all(installs.map((install) => install.fire(sessionStart())));
      expect(answers.filter((answer) => answer.context)).toHaveLength(1);
    }
  });

  test("still acts when the other install does not run", async () => {
    const [user] = twice(greets);
    expect((await user!.fire(sessionStart())).context).toBe("[a] hello");
    expect((await user!.fire(sessionStart())).context).toBe("[a] hello");
  });

  test.for([
    [{ CLAUDE_PID: "1" }, 1],
    [{}, 2],
  ] as const)("a guard stands down only under the client (%j)", async ([env, count]) => {
    const payload = before(bash("ls"));
    const answers = await Promise.all(
      twice(guard(decides("deny"))).map((each) => each.fire(payload, { env })),
    );
    expect(answers.filter((answer) => answer.decision)).toHaveLength(count);
  });
});

describe("the code cache", () => {
  test("is private, and never serves a script's old text", async () => {
    const space = workspace({}, { git: false });
    const hooks = probePack(space, { a: greets });
    await hooks.fire(sessionStart());
    expect(statSync(join(space.state, "code-cache")).mode & 0o077).toBe(0);
    hooks.define("a", greets.replace("hello", "howdy"));
    expect((await hooks.fire(sessionStart())).context).toBe("[a] howdy");
  });

  test.for([0.05, 0.2, 0.35, 0.7])("survives a zeroed block at %d of each file", async (share) => {
    const space = workspace();
    const check = () => fire(space, ["shell-guard"], before(bash("git push --force origin main")));
    const { decision, reason } = await check();
    const folder = join(space.state, "code-cache");
    for (const name of readdirSync(folder)) {
      const bytes = readFileSync(join(folder, name));
      const start = Math.floor(bytes.length * share);
      writeFileSync(join(folder, name), bytes.fill(0, start, Math.min(start + 4096, bytes.length)));
    }
    expect(decision).toBeDefined();
    expect(await check()).toMatchObject({ code: 0, decision, reason });
  });

  test.for(["", "rubbish".repeat(100)])("is made again after damage (%#)", async (content) => {
    const space = workspace({}, { git: false });
    const hooks = probePack(space, { a: greets });
    await hooks.fire(sessionStart());
    const folder = join(space.state, "code-cache");
    const files = readdirSync(folder).map((name) => join(folder, name));
    expect(files).toHaveLength(1);
    writeFileSync(files[0], content);
    expect((await hooks.fire(sessionStart())).context).toBe("[a] hello");
    expect(statSync(files[0]).size, "the cache is made again").toBeGreaterThan(10_000);
  });
});
