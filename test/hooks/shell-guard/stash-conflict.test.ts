import { expect, test } from "vitest";
import { before, write } from "../../../hooks/lib/testing/payloads.ts";
import hook from "../../../hooks/shell-guard.ts";
import { decide } from "../../support/decide.ts";
import { workspace } from "../../support/workspace.ts";
import { verdict } from "./verdict.ts";

/** A project in which `git stash pop` has just stopped at a conflict in a.txt, and has applied b.txt. */
function conflicted() {
  const space = workspace({ "a.txt": "base\n", "b.txt": "base\n" });
  space.write({ "a.txt": "stashed\n", "b.txt": "stashed\n" });
  space.git("stash");
  space.write({ "a.txt": "ours\n" });
  space.commit();
  expect(() => space.git("stash", "pop")).toThrow();
  return space;
}

test("the stash that a conflict has left behind may go once the conflict is resolved", async () => {
  const space = conflicted();
  expect(await verdict(space, "git checkout --ours a.txt; git stash drop")).toBe("ask");
  space.write({ "a.txt": "ours and stashed\n" });
  expect(await verdict(space, "git add a.txt && git stash drop")).toBe("pass");
  space.git("add", "a.txt");
  expect(await verdict(space, "git stash drop")).toBe("pass");
  expect(await verdict(space, "git reset --hard && git stash drop")).toBe("ask");
  space.commit();
  expect(await verdict(space, "git stash drop")).toBe("pass");
});

test.for([
  ["our side alone was kept", { "a.txt": "ours\n" }],
  ["another of its files was put back", { "a.txt": "ours and stashed\n", "b.txt": "base\n" }],
])("it stays if %s", async ([, files]) => {
  const space = conflicted();
  space.write(files);
  space.git("add", "-A");
  expect(await verdict(space, "git stash drop")).toBe("ask");
});

test("a conflict may be written over, unless the person has begun to resolve it", async () => {
  const space = conflicted();
  const resolve = async () =>
    (await decide(space, hook, before(write(space.path("a.txt"), "ours\n")))).decision;
  expect(await resolve()).toBeUndefined();
  space.write({ "a.txt": `${space.read("a.txt")}the best of both\n` });
  expect(await resolve()).toBe("ask");
});

test("a conflict that holds the person's uncommitted work may not be written over", async () => {
  const space = workspace({ "a.txt": "base\n" });
  space.git("branch", "other");
  space.write({ "a.txt": "ours\n" });
  space.commit();
  space.write({ "a.txt": "the person's\n" });
  space.git("checkout", "--merge", "other");
  expect(space.read("a.txt")).toContain("<<<<<<<");
  expect((await decide(space, hook, before(write(space.path("a.txt"), "base\n")))).decision).toBe("ask");
});

test("a later stash of the same file is not taken for it", async () => {
  const space = conflicted();
  space.write({ "a.txt": "ours and stashed\n" });
  space.commit();
  space.write({ "a.txt": "later\n" });
  space.git("stash", "store", space.git("stash", "create").trim());
  space.write({ "a.txt": "ours and stashed\n" });
  expect(await verdict(space, "git stash drop")).toBe("ask");
});
