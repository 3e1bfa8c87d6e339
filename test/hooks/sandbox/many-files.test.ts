import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { expect, onTestFinished, test, vi } from "vitest";
import { prompt, stop } from "../../../hooks/lib/testing/payloads.ts";
import { sandboxed } from "../../support/sandbox.ts";

const files = (count, name, text) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [name(index), text]));

test("git is asked about a conflict once, until one of its texts changes", async () => {
  const space = await sandboxed(files(6, (n) => `f${n}`, "a\nb\nc\n"));
  space.write(files(6, (n) => `f${n}`, "real\nb\nc\n"));
  space.write(files(6, (n) => space.copy(`f${n}`), "copy\nb\nc\n"));
  space.env.GIT_TRACE = space.path("../trace");
  const calls = (verb) => space.read("../trace").split(`git ${verb} `).length - 1;
  await space.send(stop());
  expect([calls("check-attr"), calls("merge-file")]).toEqual([1, 6]);
  await space.send(prompt("Go on."));
  expect((await space.run("status")).stdout).toContain("f5: both sides changed line 1");
  expect(calls("merge-file")).toBe(6);

  space.write({
    f0: "a\nb\nreal\n",
    [space.copy("f1")]: "a\nb\ncopy\n",
    ".gitattributes": "f2 merge=union\n",
  });
  expect(await space.states()).toMatchObject({ f0: "merged", f1: "merged", f2: "merged", f3: "conflict" });
});

test("a build beside the sources is followed with a few looks at each file", async () => {
  const looks: number[] = [];
  const lstat = vi.spyOn(fs, "lstatSync");
  syncBuiltinESMExports();
  onTestFinished(() => (lstat.mockRestore(), syncBuiltinESMExports()));
  for (const count of [20, 80]) {
    const space = await sandboxed({ ".gitignore": "*.js\n", ...files(count, (n) => `f${n}.ts`, "old") });
    space.write(files(count, (n) => space.copy(`f${n}.ts`), "new"));
    space.write(files(count, (n) => `f${n}.js`, "built"));
    lstat.mockClear();
    await space.send(prompt("Go on."));
    looks.push(lstat.mock.calls.length);
    expect(space.read(space.copy("f0.js"))).toBe("built");
  }
  expect(looks[1]).toBeLessThan(4 * looks[0]);
});
