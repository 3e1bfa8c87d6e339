import { spawn, spawnSync } from "node:child_process";
import { appendFileSync, existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { bundleHooks } from "../../../../../scripts/build/bundle.ts";
import { prompt } from "../../../../../hooks/lib/testing/payloads.ts";
import { hookpack, send } from "../../../../support/run.ts";
import { isAlive, workerOf } from "../../../../support/worker.ts";
import { workspace } from "../../../../support/workspace.ts";

let built;
beforeAll(async () => {
  built = await bundleHooks([{ name: "probe", file: join(import.meta.dirname, "probe.ts") }], []);
});

/** A hook of its own in the workspace, with a method for each of the client's. */
function probe(space, { name = "probe", env = {}, limitMs = undefined as number | undefined } = {}) {
  const script = join(space.root, `${name}.cjs`);
  if (!existsSync(script)) writeFileSync(script, built);
  const use =
    (how) =>
    async (...args) => {
      const run = await send(space, [script], prompt(JSON.stringify({ how, args, limitMs, name })), { env });
      expect(run.stderr).toBe("");
      return JSON.parse(run.context.replace("[probe] ", ""));
    };
  return {
    script,
    call: use("call"),
    callWithin: use("callWithin"),
    collect: use("collect"),
    warm: use("warm"),
  };
}

const setUp = () => workspace({}, { git: false });
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });
const running = async (space) => JSON.parse((await hookpack(space, ["status", "--json"])).stdout).processes;
const allEnd = (...pids) => eventually(() => expect(pids.filter(isAlive)).toEqual([]));

test("two hooks share one worker, and a busy service does not hold up the other", async () => {
  const space = setUp();
  const [slow, quick] = [probe(space), probe(space, { name: "other" })];
  const first = await slow.call("who");
  expect(first).toMatchObject({ parent: workerOf(space).pid, cwd: space.project });
  expect(await slow.call("who")).toEqual(first);
  expect(await slow.callWithin("spin", null, { budgetMs: 10 })).toBeNull();
  expect(await quick.call("who")).toMatchObject({ parent: first.parent });
});

test("twenty hooks at once are served by one worker", async () => {
  const hook = probe(setUp());
  const answers = await Promise.all(Array.from({ length: 20 }, (_, index) => hook.call("echo", index)));
  expect(answers).toEqual([...answers.keys()]);
  const workers = () =>
    spawnSync("ps", ["-A", "-ww", "-o", "args="]).stdout.toString().split(`${hook.script} worker`).length - 1;
  await eventually(() => expect(workers()).toBe(1));
});

test("a text with Unicode's line separators reaches the same warm service", async () => {
  const hook = probe(setUp());
  const first = await hook.call("who");
  expect(await hook.call("who", "a\u2028b\u2029c")).toEqual(first);
});

test("a late answer is kept, and handed out once", async () => {
  const hook = probe(setUp());
  expect(await hook.collect("job")).toEqual([]);
  expect(await hook.callWithin("echo", "é\n", { budgetMs: 60_000, keepAs: "job" })).toEqual({ value: "é\n" });
  expect(await hook.callWithin("sleep", 300, { budgetMs: 1, keepAs: "job" })).toBeNull();
  await hook.call("echo", "calls run in order");
  expect(await hook.collect("another job")).toEqual([]);
  expect(await hook.collect("job")).toEqual(["slept 300"]);
  expect(await hook.collect("job")).toEqual([]);
});

test("warming up does not wait for the call", async () => {
  const space = setUp();
  await probe(space).warm("spin", null);
  await eventually(() => expect(workerOf(space)).toBeDefined());
});

test("each of several warm-ups reaches a worker that was not running", async () => {
  const space = setUp();
  const hook = probe(space);
  for (const name of ["one", "two"]) await hook.warm("touch", space.path(name));
  await eventually(() => expect(["one", "two"].filter(space.exists)).toHaveLength(2));
});

test.for(["SIGKILL", "SIGSTOP"])("a worker that got %s is replaced, and leaves nothing", async (signal) => {
  const space = setUp();
  const hook = probe(space);
  const { parent, service } = await hook.call("who");
  const child = await hook.call("startChild");
  const { address } = workerOf(space);
  process.kill(parent, signal);
  expect((await hook.call("who")).parent).toBe(workerOf(space).pid);
  await allEnd(parent, service, child);
  expect(existsSync(dirname(address))).toBe(false);
});

test.for(["SIGKILL", "SIGSTOP"])("a service that got %s is replaced", async (signal) => {
  const hook = probe(setUp(), { limitMs: 4000 });
  const { service } = await hook.call("who");
  process.kill(service, signal);
  expect(await hook.call("echo", 1)).toBe(1);
  await allEnd(service);
});

test("a service restarts when its tool or its script changes", async () => {
  const space = setUp();
  const hook = probe(space);
  for (const version of ["one", "two"]) {
    space.write({ tool: version });
    expect(await hook.call("readTool", space.path("tool"))).toBe(version);
  }
  const { service, parent } = await hook.call("who");
  space.write({ tool: "two" });
  expect((await hook.call("who")).service).toBe(service);
  appendFileSync(hook.script, "// updated\n");
  expect((await hook.call("who")).service).not.toBe(service);
  await allEnd(service, parent);
});

test("a call can see that another waits for it", async () => {
  const hook = probe(setUp());
  await hook.callWithin("untilAwaited", null, { budgetMs: 0 });
  expect(await hook.call("echo", "my turn")).toBe("my turn");
  expect(await hook.callWithin("untilAwaited", null, { budgetMs: 200 })).toBeNull();
});

test("everything ends once the project is gone, even a service that spins", async () => {
  const space = setUp();
  const hook = probe(space);
  const { parent, service } = await hook.call("who");
  const child = await hook.call("startChild");
  await hook.warm("spin", null);
  rmSync(space.project, { recursive: true });
  await allEnd(parent, service, child);
  expect(workerOf(space)).toBeUndefined();
});

test("a service that spins does not outlive a killed worker", async () => {
  const hook = probe(setUp());
  const { parent, service } = await hook.call("who");
  await hook.callWithin("spin", null, { budgetMs: 200 });
  process.kill(parent, "SIGKILL");
  await allEnd(service);
});

test("an idle worker exits", async () => {
  const { parent, service } = await probe(setUp(), { env: { HOOKPACK_WORKER_IDLE_SECONDS: "1" } }).call(
    "who",
  );
  await allEnd(parent, service);
});

test("the worker outlives one of two sessions, and ends soon after the last is killed", async () => {
  const space = setUp();
  const clients = [0, 1].map(() => spawn("sleep", ["60"]));
  onTestFinished(() => clients.forEach((client) => client.kill()));
  const [first, second] = clients.map(({ pid }) =>
    probe(space, { env: { CLAUDE_PID: `${pid}`, HOOKPACK_WORKER_IDLE_SECONDS: "2" } }),
  );
  // A call that is under way keeps the worker from being idle.
  await first.callWithin("sleep", 50_000, { budgetMs: 1 });
  await second.callWithin("who", null, { budgetMs: 1 });
  const { pid } = workerOf(space);
  clients[0].kill("SIGKILL");
  await new Promise((resolve) => setTimeout(resolve, 3000));
  expect(isAlive(pid)).toBe(true);
  clients[1].kill("SIGKILL");
  await allEnd(pid);
  await eventually(async () => expect(await running(space)).toEqual([]));
});

test("past the bound, the least recently used service of any project goes, and comes back when called", async () => {
  const [old, recent] = [setUp(), setUp()];
  const env = { HOOKPACK_STATE_DIR: old.state };
  const dropped = await probe(old, { env }).call("who");
  const kept = await probe(recent, { env }).call("who");
  const total = (await running(old)).reduce((sum, { bytes }) => sum + bytes, 0) / 2 ** 20;
  recent.write({ [`${recent.home}/.claude/hookpack.json`]: { worker: { memoryMb: total - 15 } } });
  await probe(recent, { env }).call("who");
  await allEnd(dropped.service);
  expect(isAlive(kept.service)).toBe(true);
  expect(await probe(old, { env }).call("echo", 1)).toBe(1);
  await hookpack(old, ["stop"]);
});

test("status lists the processes, and stop ends those of one project or of all", async () => {
  const [one, other] = [setUp(), setUp()];
  const first = await probe(one).call("who");
  const second = await probe(other, { env: { HOOKPACK_STATE_DIR: one.state } }).call("who");
  const { stdout } = await hookpack(one, ["status"]);
  expect(stdout).toContain(other.project);
  expect(stdout).toMatch(new RegExp(`probe.cjs +[1-9]\\d+ MB  process ${first.service}, idle`));
  expect(stdout).toMatch(/^4 processes, \d+ MB/m);
  await probe(one).callWithin("spin", null, { budgetMs: 10 });
  expect((await hookpack(one, ["stop", "--project", "."])).stdout).toContain("Stopped 2 processes");
  const all = [first.parent, first.service, second.parent, second.service];
  expect(all.map(isAlive)).toEqual([false, false, true, true]);
  await hookpack(one, ["stop"]);
  expect(all.filter(isAlive)).toEqual([]);
});

test("stop leaves alone a process that has taken over a recorded id", async () => {
  const space = setUp();
  const stranger = spawn("sleep", ["60"]);
  onTestFinished(() => void stranger.kill());
  space.write({ [`${space.state}/processes/${stranger.pid}`]: { role: "worker", project: space.project } });
  expect((await hookpack(space, ["stop"])).stdout).toContain("No hookpack process");
  expect(isAlive(stranger.pid)).toBe(true);
});

test("the socket is private, and fits however long the state folder's path is", async () => {
  const space = setUp();
  space.state = join(space.root, "é".repeat(60));
  const { parent } = await probe(space, { env: { HOOKPACK_STATE_DIR: space.state } }).call("who");
  const { pid, address } = workerOf(space);
  expect(parent).toBe(pid);
  expect(Buffer.byteLength(address)).toBeLessThan(104);
  expect(statSync(dirname(address)).mode & 0o777).toBe(0o700);
});

test.for([
  { way: "with a worker", env: () => ({}), hasWorker: true },
  { way: "switched off", env: () => ({ HOOKPACK_WORKER: "off" }), hasWorker: false },
  {
    way: "with no state folder",
    env: (space) => ({ HOOKPACK_STATE_DIR: space.path("file/x") }),
    hasWorker: false,
  },
])("the answers are the same $way", async ({ env, hasWorker }) => {
  const space = workspace({ file: "" }, { git: false });
  const hook = probe(space, { env: env(space) });
  expect(await hook.call("print")).toBe("printed");
  expect(await hook.call("fail")).toEqual({ thrown: "no such luck" });
  expect(await hook.call("crash")).toEqual({ thrown: "the tool's process ended with code 3" });
  expect(await probe(space, { env: env(space), limitMs: 500 }).call("spin")).toEqual({
    thrown: "the tool gave no answer within 0.5 s",
  });
  expect(workerOf(space) !== undefined).toBe(hasWorker);
});
