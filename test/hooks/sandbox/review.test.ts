import { chmodSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import sandbox from "../../../hooks/sandbox.ts";
import { decide } from "../../support/decide.ts";
import { before, read, write } from "../../../hooks/lib/testing/payloads.ts";
import { hookpack, node, standalone } from "../../support/run.ts";
import { workspace } from "../../support/workspace.ts";

const COPY = ".hookpack/sandbox";
// No process has so high an id.
const DRAFT = "99999999-k3j9x0q1zp.hookpack.tmp";
const lines = (text, end = "\n") => `${text.split("").join(end)}${end}`;

async function withChanges(real, changed) {
  const space = workspace(real, { git: false });
  for (const [name, content] of Object.entries(changed)) {
    await decide(space, sandbox, before(write(name, "")));
    space.write({ [`${COPY}/${name}`]: content });
  }
  return { ...space, run: (...args) => node(space, [standalone("sandbox"), ...args]) };
}

test("status and diff show what apply then does", async () => {
  const space = await withChanges({ a: "1\n", same: "s" }, { a: "2\n", "dir/nëw": "n\n", same: "s" });
  expect(JSON.parse((await hookpack(space, ["sandbox", "status", "--json"])).stdout).files).toEqual([
    { path: "a", state: "modified" },
    { path: "dir/nëw", state: "new" },
  ]);
  expect((await space.run("diff", "a")).stdout).toBe("--- a/a\n+++ b/a\n@@ -1,1 +1,1 @@\n-1\n+2\n");
  expect((await space.run("apply", "dir")).code).toBe(0);
  expect([space.read("a"), space.read("dir/nëw")]).toEqual(["1\n", "n\n"]);
  await space.run("apply");
  expect(space.read("a")).toBe("2\n");
  expect((await space.run("status")).stdout).toBe("The sandbox holds no changes.\n");
});

test.for(["\n", "\r\n"])("both sides' changes are merged, with line end %j", async (end) => {
  const space = await withChanges({ a: lines("abcdefg", end) }, { a: lines("Abcdefg", end) });
  space.write({ a: lines("abcdefG", end) });
  await space.run("apply");
  expect(space.read("a")).toBe(lines("AbcdefG", end));
});

test("an apply that was cut off after its write can be run again", async () => {
  const space = await withChanges({ a: lines("abcdefg") }, { a: lines("AAbcdefg") });
  space.write({ a: lines("AAbcdefG") });
  expect((await space.run("apply")).code).toBe(0);
  expect(space.read("a")).toBe(lines("AAbcdefG"));
});

test.for([
  ["both sides changed line 3", (space) => space.write({ z: lines("abYde") })],
  ["binary file", (space) => space.write({ z: "\0" })],
  ["has been deleted", (space) => rmSync(space.path("z"))],
  ["not a file", (space) => (rmSync(space.path("z")), mkdirSync(space.path("z")))],
  ["leads out", (space) => (rmSync(space.path("z")), symlinkSync("../.gitconfig", space.path("z")))],
] as const)("a conflict changes nothing: %s", async ([reason, meddle]) => {
  const space = await withChanges({ a: "1", z: lines("abcde") }, { a: "2", z: lines("abXde") });
  meddle(space);
  expect(await space.run("apply")).toMatchObject({ code: 1, stdout: expect.stringContaining(reason) });
  expect([space.read("a"), space.read(`${COPY}/z`)]).toEqual(["1", lines("abXde")]);
});

test("what --force overwrites can be got back", async () => {
  const space = await withChanges({ a: "base" }, { a: "agent" });
  space.write({ a: "person" });
  await space.run("apply", "--force");
  expect(space.read("a")).toBe("agent");
  await space.run("restore");
  await space.run("apply");
  expect(space.read("a")).toBe("person");
});

test("modes and binary content survive, and chmod +x on a copy is a change", async () => {
  const bytes = Buffer.from([0, 255, 13, 10, 128]);
  const space = await withChanges({ tool: "1", key: "1", plain: "1" }, { tool: "2", key: bytes });
  chmodSync(space.path("tool"), 0o755);
  chmodSync(space.path("key"), 0o600);
  await decide(space, sandbox, before(read(`${COPY}/plain`)));
  chmodSync(space.path(`${COPY}/plain`), 0o755);
  expect((await space.run("diff")).stdout).toContain("Binary file key differs");
  await space.run("apply");
  expect(["tool", "key", "plain"].map((name) => statSync(space.path(name)).mode & 0o777)).toEqual([
    0o755, 0o600, 0o755,
  ]);
  expect(readFileSync(space.path("key"))).toEqual(bytes);
});

test("a discard is undone with its base, but never over newer work", async () => {
  const space = await withChanges({ a: lines("abcde") }, { a: lines("Abcde") });
  const [, id] = /restore (\w+)/.exec((await space.run("discard")).stdout)!;
  expect(space.exists(`${COPY}/a`)).toBe(false);
  space.write({ a: lines("abcdE"), [`${COPY}/a`]: "newer" });
  expect(await space.run("restore", id)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("newer changes"),
  });
  await space.run("discard", "a");
  await space.run("restore", id);
  await space.run("apply");
  expect(space.read("a")).toBe(lines("AbcdE"));
});

test.for([
  [["aply"], 'Did you mean "apply"?'],
  [["apply", "src/indx.ts"], 'Did you mean "src/index.ts"?'],
  [["status", "--jsn"], 'Did you mean "--json"?'],
  [["restore", "a", "b"], 'Unexpected argument "b"'],
] as const)("%j is a wrong call", async ([args, message]) => {
  const space = await withChanges({}, { "src/index.ts": "x" });
  expect(await space.run(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test("a sandbox of a later format is left alone", async () => {
  const space = await withChanges({}, { a: "x" });
  space.write({ ".hookpack/sandbox-format": "2\n" });
  expect(await space.run("discard")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Update hookpack"),
  });
  expect(space.read(`${COPY}/a`)).toBe("x");
});

test("what a killed write left is no change, and the next apply clears it", async () => {
  const space = await withChanges({ "a.txt": "old" }, { "a.txt": "new" });
  space.write({ [`${COPY}/a.txt.${DRAFT}`]: "ne", [`a.txt.${DRAFT}`]: "ne" });
  expect(JSON.parse((await space.run("status", "--json")).stdout).files).toMatchObject([{ path: "a.txt" }]);
  await space.run("apply");
  expect([`${COPY}/a.txt.${DRAFT}`, `a.txt.${DRAFT}`].filter(space.exists)).toEqual([]);
});

test("of an apply and a discard at once, one takes all the changes", async () => {
  const each = (text) => Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`${index}.txt`, text]));
  const space = await withChanges(each("old"), each("new"));
  const runs = await Promise.all([space.run("apply"), space.run("discard"), space.run("apply")]);
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(runs.filter(({ stdout }) => stdout.includes("40 changes"))).toHaveLength(1);
  expect(new Set(Object.keys(each("")).map(space.read)).size).toBe(1);
});
