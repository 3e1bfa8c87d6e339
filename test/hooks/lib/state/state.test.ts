import { mkdirSync, readdirSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeAtomic } from "../../../../hooks/lib/system/files.ts";
import { ancestors, isInside, realPath } from "../../../../hooks/lib/system/paths.ts";
import { prune, sessionState, tidyState } from "../../../../hooks/lib/state/state.ts";
import { inside } from "../../../support/decide.ts";
import { workspace } from "../../../support/workspace.ts";

const age = (path, days) => utimesSync(path, new Date(), new Date(Date.now() - days * 86_400_000));

test("a session's folder is private and inside the state folder, whatever its id", async () => {
  const space = workspace({}, { git: false });
  const folder = await inside(space, () => sessionState("../../../escape"));
  expect(isInside(join(space.state, "sessions"), folder)).toBe(true);
  expect(statSync(folder).mode & 0o077).toBe(0);
});

test("pruning drops what is too old, then the oldest of too many", () => {
  const space = workspace({ a: "", b: "", c: "", d: "" }, { git: false });
  Object.entries({ b: 1, c: 2, d: 9 }).forEach(([name, days]) => age(space.path(name), days));
  prune(space.project, { days: 5, entries: 9 });
  expect(readdirSync(space.project)).toEqual(["a", "b", "c"]);
  prune(space.project, { days: 5, entries: 2 });
  expect(readdirSync(space.project)).toEqual(["a", "b"]);
});

test("tidying removes old sessions only", async () => {
  const space = workspace({}, { git: false });
  await inside(space, () => {
    age(sessionState("old"), 40);
    sessionState("new");
    tidyState(space.project);
  });
  expect(readdirSync(join(space.state, "sessions"))).toEqual([expect.stringMatching(/^new-/)]);
});

test("a path that no system takes does not have each of its folders tried", () => {
  const space = workspace({}, { git: false });
  expect(realPath(space.path(`${"a/".repeat(1000)}b`))).toBe(space.path(`${"a/".repeat(1000)}b`));
  expect(() => realPath(space.path(`${"a/".repeat(2100)}b`))).toThrow(/^EN/);
  expect(ancestors(`/${"a/".repeat(100_000)}b`)).toHaveLength(2049);
});

test("a write goes through a link, even a dangling one, and keeps the mode", () => {
  const space = workspace({}, { git: false });
  mkdirSync(space.path("real"));
  symlinkSync("real/file", space.path("link"));
  expect(realPath(space.path("link"))).toBe(space.path("real/file"));
  writeAtomic(space.path("link"), "one", 0o640);
  writeAtomic(space.path("link"), "two");
  expect(space.read("real/file")).toBe("two");
  expect(statSync(space.path("real/file")).mode & 0o777).toBe(0o640);
  expect(readdirSync(space.path("real"))).toEqual(["file"]);
});
