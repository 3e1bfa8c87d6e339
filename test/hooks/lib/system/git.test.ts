import { readdirSync, statSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { git } from "../../../../hooks/lib/system/git.ts";
import { inside } from "../../../support/decide.ts";
import { workspace } from "../../../support/workspace.ts";

test.for([
  ["diff", "--name-only"],
  ["--literal-pathspecs", "diff", "--name-only", "HEAD"],
  ["-c", "core.quotePath=false", "diff", "--name-only"],
])("git %s %s leaves the index alone, and lists only real changes", async (args) => {
  const space = workspace({ "sub/touched": "1", "sub/changed": "1" });
  utimesSync(space.path("sub/touched"), 1, 1);
  space.write({ "sub/changed": "2" });
  // Taking index.lock would change the folder's time.
  const times = () => [".git", ".git/index"].map((name) => statSync(space.path(name)).mtimeMs);
  const earlier = times();
  expect(await inside(space, () => git(space.path("sub"), args))).toBe("sub/changed\n");
  expect(times()).toEqual(earlier);
  expect(readdirSync(space.env.TMPDIR)).toEqual([]);
});

test("git diff --cached needs no copy to leave the index alone", async () => {
  const space = workspace({ touched: "1", changed: "1" });
  space.write({ changed: "2" });
  space.git("add", "changed");
  utimesSync(space.path("touched"), 1, 1);
  const earlier = statSync(space.path(".git")).mtimeMs;
  expect(await inside(space, () => git(space.project, ["diff", "--cached", "--name-only"]))).toBe(
    "changed\n",
  );
  expect(statSync(space.path(".git")).mtimeMs).toBe(earlier);
});
