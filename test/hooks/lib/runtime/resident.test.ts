import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { bash, before, read } from "../../../../hooks/lib/testing/payloads.ts";
import { succeed } from "../../../support/installing.ts";
import { hookpack, withCommonFields } from "../../../support/run.ts";
import { workspace } from "../../../support/workspace.ts";

const PROBE = `import { defineHook, tellModel } from "hookpack";
export default defineHook({
  name: "probe",
  status: ({ sessionId }) => "busy with " + sessionId,
  on: {
    PreToolUse({ call }) {
      if (call.kind !== "shell") return;
      console.log("not a message");
      if (call.command === "echo throw") throw new Error("thrown");
      if (call.command === "echo where") return tellModel([process.cwd(), process.env.PWD, process.env.COLOUR].join(" "));
      if (call.command !== "echo heap") return;
      (globalThis as unknown as { gc: () => void }).gc();
      return tellModel(String(process.memoryUsage().heapUsed));
    },
  },
});`;

/** Starts a resident process, and talks to it as the mod does. */
async function resident(launchedIn = ".") {
  const space = workspace({ ".claude/hooks/probe.ts": PROBE, "src/a.txt": "a" });
  await succeed(space, "install", "safety-preset", "./.claude/hooks/probe.ts");
  const child = spawn(process.execPath, ["--expose-gc", space.path(".claude/hookpack/loader"), "Resident"], {
    cwd: space.path(launchedIn),
    env: { ...space.env, CLAUDE_PROJECT_DIR: space.path(launchedIn) },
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
