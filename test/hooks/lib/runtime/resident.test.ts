import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { bash, before, edit, prompt, read, write } from "../../../../hooks/lib/testing/payloads.ts";
import { succeed } from "../../../support/installing.ts";
import { hookpack, withCommonFields } from "../../../support/run.ts";
import { workspace } from "../../../support/workspace.ts";

const PROBE = `import { defineHook, tellModel } from "hookpack";
process.env.LOADED = "yes";
process.env.HOOKPACK_DISABLE = process.env.DISABLE_ON_LOAD ?? "";
export default defineHook({
  name: "probe",
  status: ({ sessionId }) => "busy with " + sessionId,
  on: {
    PreToolUse({ call }) {
      if (call.kind !== "shell") return;
      console.log("not a message");
      if (call.command === "echo throw") throw new Error("thrown");
      if (call.command === "echo where") return tellModel([process.cwd(), process.env.PWD, process.env.COLOUR].join(" "));
      if (call.command === "echo dye") process.env.COLOUR = "dyed";
      if (call.command === "echo move") process.chdir("src");
      if (call.command === "echo loaded") return tellModel(String(process.env.LOADED));
      if (call.command !== "echo heap") return;
      (globalThis as unknown as { gc: () => void }).gc();
      return tellModel(String(process.memoryUsage().heapUsed));
    },
  },
});`;

/** Starts a resident process, and talks to it as the mod does. */
async function resident(launchedIn = ".", env = {}) {
  const space = workspace({ ".claude/hooks/probe.ts": PROBE, "src/a.txt": "a" });
  await succeed(space, "install", "safety-preset", "./.claude/hooks/probe.ts");
  return residentIn(space, space.path(".claude/hookpack/loader"), launchedIn, env);
}

function residentIn(space, loader, launchedIn = ".", env = {}) {
  const child = spawn(process.execPath, ["--expose-gc", loader, "Resident"], {
    cwd: space.path(launchedIn),
    env: { ...space.env, CLAUDE_PROJECT_DIR: space.path(launchedIn), ...env },
    stdio: ["ignore", "ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  const ended = once(child, "exit");
  onTestFinished(() => (child.kill(), ended.then(() => {})));
  const [requests, reports] = (child.stdio as any[]).slice(4);
  const lines = createInterface({ input: reports })[Symbol.asyncIterator]();
  const receive = async () => JSON.parse((await lines.next()).value);
  const send = (message) => (requests.write(`${JSON.stringify(message)}\n`), receive());
  async function request(job) {
    expect(await send({ cwd: space.project, env: {}, ...job })).toEqual({ taken: true });
    return receive();
  }
  const args = ["PreToolUse", "probe", "protect-files", "secret-guard", "shell-guard"];
  const event = (payload, more = {}) =>
    request({ kind: "event", args, input: JSON.stringify(withCommonFields(space, payload)), ...more });
  return { space, event, request, send, ended };
}

test("its memory stays flat over 10,000 events", { timeout: 600_000 }, async () => {
  const { event, space } = await resident();
  async function heapAfter(from, to) {
    for (let n = from; n < to; n++) {
      const call = n % 2 ? bash(`grep -n word${n} src/a.txt | head -${n}`) : read(space.path(`src/${n}.txt`));
      expect(await event({ ...before(call), tool_use_id: `call-${n}` })).toEqual({
        result: { exitCode: 0, forecast: { needless: ["--follow-up"] } },
      });
    }
    return Number(/\[probe\] (\d+)/.exec((await event(before(bash("echo heap")))).result.stdout)![1]);
  }
  const warm = await heapAfter(0, 2000);
  expect((await heapAfter(2000, 10_000)) - warm).toBeLessThan(1 << 20);
});

test("each event has its own folder and variables, and sees the disk as it is", async () => {
  const { event, space } = await resident();
  for (const [cwd, COLOUR, folder = cwd] of [
    [space.project, "blue"],
    [space.path("src"), "red"],
    [space.path("removed"), "green", space.project],
  ])
    expect((await event(before(bash("echo where")), { cwd, env: { COLOUR } })).result.stdout).toContain(
      `${folder} ${folder} ${COLOUR}`,
    );
  const discard = () => event(before(bash("git checkout -- src/a.txt")));
  expect((await discard()).result.stdout).toBeUndefined();
  space.write({ "src/a.txt": "the person's work" });
  expect((await discard()).result.stdout).toContain('"ask"');
  space.commit();
  expect((await discard()).result.stdout).toBeUndefined();
});

test("it retires after a hook has failed", async () => {
  const { event, ended } = await resident();
  expect(await event(before(bash("echo throw")))).toMatchObject({
    result: { stdout: expect.stringContaining("thrown") },
  });
  await ended;
});

test.for(["echo dye", "echo move"])(
  "it retires after a hook has changed its surroundings: %s",
  async (command) => {
    const { event, ended } = await resident();
    await event(before(bash(command)));
    await ended;
  },
);

test("what an own hook does to the variables as it loads holds only on its own events", async () => {
  const { event, space } = await resident(".", { DISABLE_ON_LOAD: "shell-guard" });
  space.write({ "src/a.txt": "the person's work" });
  for (let round = 0; round < 2; round++) {
    const guarded = await event(before(bash("git reset --hard")), { args: ["PreToolUse", "shell-guard"] });
    expect(guarded.result.stdout).toContain('"ask"');
    expect((await event(before(bash("echo loaded")))).result.stdout).toContain("[probe] yes");
  }
});

test("it stays when the state folder is unusable", async () => {
  const space = workspace({ "a.ts": "" });
  await succeed(space, "install", "typescript-preset");
  const env = { HOOKPACK_STATE_DIR: space.path("a.ts") };
  const { event } = residentIn(space, space.path(".claude/hookpack/loader"), ".", env);
  const send = () => event(prompt("go"), { args: ["UserPromptSubmit", "format"] });
  expect((await send()).result.stdout).toContain("Did not run");
  expect(await send()).toMatchObject({ result: { exitCode: 0 } });
});

test("calls whose ids look alike are not taken for the parts of one patch", async () => {
  const { event, space } = await resident();
  const judge = async (call, tool_use_id) => (await event({ ...before(call), tool_use_id })).result.stdout;
  const path = space.path("new.txt");
  await judge(write(path, "one\n"), "call-1");
  space.write({ "new.txt": "one\n" });
  // The person refuses this one.
  await judge(edit(path, "one", "one, refused"), "call-2");
  await judge(edit(path, "one", "two"), "call-3");
  space.write({ "new.txt": "two\n" });
  expect(await judge(bash("rm new.txt"), "call-4")).toBeUndefined();
});

test("two installs with the same reason to ask open one dialog for each call", async () => {
  const space = workspace({ "a.txt": "a" });
  await succeed(space, "install", "shell-guard");
  await succeed(space, "install", "shell-guard", "--scope", "user");
  space.write({ "a.txt": "the person's work" });
  const [project, person] = [space.project, space.home].map((root) =>
    residentIn(space, `${root}/.claude/hookpack/loader`, ".", { CLAUDE_PID: "1" }),
  );
  const judge = ({ event }, tool_use_id) =>
    event(
      { ...before(bash("git reset --hard")), permission_mode: "auto", tool_use_id },
      { args: ["PreToolUse", "shell-guard"] },
    );
  // The second is a repeat by the install that asked, as after a failure of the mod.
  for (const id of ["one", "one", "two"]) {
    expect(await judge(project, id)).toHaveProperty("question");
    expect((await judge(person, id)).result).not.toHaveProperty("stdout");
    expect((await project!.send({ approved: false })).result.stdout).toContain('"deny"');
  }
});

test.for<[boolean | undefined, RegExp]>([
  [true, /^(?!.*permissionDecision)/],
  [false, /"deny".*did not allow it/],
  [undefined, /"deny".*hp-[0-9a-f]{8}/],
])("in auto mode it has the person asked (answer: %s)", async ([approved, answer]) => {
  const { event, send, space } = await resident();
  space.write({ "src/a.txt": "the person's work" });
  const { question } = await event({ ...before(bash("git reset --hard")), permission_mode: "auto" });
  expect(question).toMatch(/\[shell-guard\].*src\/a\.txt.*Bash: git reset --hard/s);
  expect((await send({ approved })).result.stdout ?? "").toMatch(answer);
});

test("the overview has the status and slash commands of the hooks that are on", async () => {
  const { request, space } = await resident();
  const overview = async () => (await request({ kind: "overview", sessionId: "one" })).result;
  expect(await overview()).toMatchObject({ status: "busy with one", commands: [{ name: "hookpack-undo" }] });
  space.write({ ".claude/hookpack.json": { probe: { enabled: false }, "shell-guard": { enabled: false } } });
  expect(await overview()).toEqual({ commands: [] });
});

test("status shows the resident process of a session in a subfolder, and stop ends it", async () => {
  const { space, event, ended } = await resident("src");
  await event(before(bash("ls")));
  expect((await hookpack(space, ["status", "--project", "."])).stdout).toMatch(/resident +[1-9]\d+ MB/);
  await hookpack(space, ["stop"]);
  await ended;
});
