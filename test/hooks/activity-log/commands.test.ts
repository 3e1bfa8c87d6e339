import { spawn } from "node:child_process";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { append } from "../../../hooks/lib/log/store.ts";
import { logged } from "../../support/activity.ts";
import { inside } from "../../support/decide.ts";
import { hookpack, standalone } from "../../support/run.ts";
import { eventually } from "../../support/eventually.ts";
import { makeWorkspace, workspace } from "../../support/workspace.ts";

const OLD = "2020-03-04T05:06:07.000Z";
const entry = (fields) => ({ v: 1, time: new Date().toISOString(), session: "new", ...fields });
const run = (hook, ms, fields = {}) =>
  entry({ type: "hook", hook, event: "PreToolUse", decision: "pass", ms, ...fields });
const add = (target, ...entries) => inside(target, () => append(target.project, entries, 30));

let space;
beforeAll(async () => {
  space = makeWorkspace({}, { git: false });
  await add(space, entry({ time: OLD, session: "old", type: "edit", tool: "Edit", path: "a.ts" }));
  await add(
    space,
    entry({ type: "command", command: "npm Test" }),
    ...Array.from({ length: 19 }, (_, index) => run("guard", index + 1)),
    run("guard", 2500, { decision: "deny", command: "rm -rf src", detail: "Work would be lost." }),
    run("greeter", 4, { event: "SessionStart", decision: "context", detail: "Branch: main" }),
  );
});
afterAll(() => space.remove());

test.for([
  ["", "edit command deny context"],
  ["-n 2", "deny context"],
  ["-n 0", ""],
  ["--type edit,command", "edit command"],
  ["--since 1h", "command deny context"],
  ["--since yesterday", "command deny context"],
  ["--since 2020-03-04 --type edit", "edit"],
  ["--session ol", "edit"],
  ["--session last", "command deny context"],
  ["--hook guard", "deny"],
  ["--hook guard --all -n 2", "pass deny"],
  ["--grep test", "command"],
])("log %s", async ([flags, expected]) => {
  const entries = await logged(space, ...flags!.split(" ").filter(Boolean));
  expect(entries.map(({ decision, type }) => decision ?? type).join(" ")).toBe(expected);
});

test("today begins at the local midnight", async () => {
  const own = workspace({}, { git: false });
  const midnight = new Date().setUTCHours(0, 0, 0, 0);
  for (const offset of [-1, 0])
    await add(
      own,
      entry({ time: new Date(midnight + offset).toISOString(), type: "edit", path: `at${offset}` }),
    );
  const { stdout } = await hookpack(own, ["log", "--since", "today"], { env: { TZ: "UTC" } });
  expect(stdout.match(/at-?\d/g)).toEqual(["at0"]);
});

test("log shows local times under a heading", async () => {
  const { stdout } = await hookpack(space, ["log", "--type", "edit"], { env: { TZ: "America/Los_Angeles" } });
  expect(stdout).toBe("2020-03-03, session old\n21:06:07 edit         a.ts\n");
});

test.for([
  ["log --since lately", "--since takes an age"],
  ["log --type edits", 'Did you mean "edit"?'],
  ["log -n many", "--lines takes a whole number"],
  ["stats --since 2020-13-45", "--since takes an age"],
])("%s is a wrong call", async ([call, message]) => {
  expect(await hookpack(space, call!.split(" "))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message!),
  });
});

test.for([
  ["log --hook gaurd", 'The log has no hook "gaurd". Did you mean "guard"?\n'],
  ["stats --json --hook greter", 'The log has no hook "greter". Did you mean "greeter"?\n'],
  ["log --hook format", 'The log has no hook "format". It has greeter, guard.\n'],
  ["log --hook guard --session old", ""],
])("%s says whether the hook is unknown", async ([call, stderr]) => {
  expect(await hookpack(space, call!.split(" "))).toMatchObject({ code: 0, stderr });
});

test("stats counts catches and cost, and leaves idle runs out of the median and p95", async () => {
  expect(JSON.parse((await hookpack(space, ["stats", "--json"])).stdout)).toMatchObject({
    sessions: 2,
    activity: { edit: 1, command: 1 },
    hooks: [
      {
        hook: "guard",
        runs: 20,
        caught: 1,
        totalMs: 2690,
        busy: 16,
        medianMs: 12,
        p95Ms: 2500,
        top: [{ what: "rm -rf src", count: 1 }],
      },
      { hook: "greeter", runs: 1, caught: 0, medianMs: 4, p95Ms: 4 },
    ],
  });
  const { stdout } = await hookpack(space, ["stats"]);
  expect(stdout).toMatch(/^guard +20 +1 █{10} +2.7 s █{10} +16 +12 ms +2.5 s$/m);
  expect(stdout).toContain("guard: 1 deny\n   1× rm -rf src");
});

test.for(["log", "stats"])("%s says so when nothing is logged", async (command) => {
  const result = await hookpack(workspace({}, { git: false }), [command]);
  expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining("No matching activity") });
});

test("log --follow shows each new entry once, across files", async () => {
  const followed = workspace({}, { git: false });
  await add(followed, entry({ time: OLD, type: "command", command: "one" }));
  const child = spawn(process.execPath, [standalone("activity-log"), "log", "-f"], {
    cwd: followed.project,
    env: followed.env,
  });
  onTestFinished(() => void child.kill());
  let output = "";
  child.stdout.on("data", (text) => (output += text));
  const shown = (...commands) =>
    eventually(() => expect(output.match(/(?<=command +)\w+/g)).toEqual(commands));
  await shown("one");
  await add(followed, entry({ time: OLD, type: "command", command: "two" }));
  await add(followed, entry({ type: "command", command: "three" }));
  await shown("one", "two", "three");
});

test.for(["log", "stats"])("%s passes over entries with damaged fields", async (command) => {
  const own = workspace({}, { git: false });
  const damaged = [{ session: 5 }, { type: 7 }, { hook: 3 }, { ms: null }, { decision: 1 }, { time: "soon" }];
  await add(
    own,
    run("sound", 1, { decision: "deny" }),
    ...damaged.map((each) => run("damaged", 1, { decision: "deny", ...each })),
  );
  const { code, stdout } = await hookpack(own, [command]);
  expect([code, stdout.includes("sound"), stdout.includes("damaged")]).toEqual([0, true, false]);
});
