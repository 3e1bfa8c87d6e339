import { spawnSync } from "node:child_process";
import { utimesSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { withLock } from "../../../../hooks/lib/system/lock.ts";
import { workspace } from "../../../support/workspace.ts";

function setUp() {
  const space = workspace({}, { git: false });
  const then = new Date(Date.now() - 60_000);
  return { space, file: space.path("data"), age: () => utimesSync(space.path("data.lock"), then, then) };
}

test("a live holder keeps its lock however long it takes, and the waiter is told who has it", async () => {
  const { space, file, age } = setUp();
  await withLock(file, async () => {
    age();
    await expect(withLock(file, async () => {})).rejects.toThrow(`Process ${process.pid} has held`);
    expect(space.exists("data.lock")).toBe(true);
  });
  expect(await withLock(file, async () => "free")).toBe("free");
});

test.for([
  ["has ended", () => String(spawnSync("true").pid)],
  ["left no id", () => ""],
  ["has had its id reused", () => `${process.pid} 1`],
] as const)("waiters take turns after a holder that %s", async ([, signature]) => {
  const { space, file, age } = setUp();
  space.write({ "data.lock": signature() });
  age();
  let count = 0;
  async function increment() {
    const seen = count;
    await sleep(5);
    count = seen + 1;
  }
  await Promise.all(Array.from({ length: 8 }, () => withLock(file, increment)));
  expect(count).toBe(8);
});
