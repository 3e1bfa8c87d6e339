import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { repositoryRoot } from "../../../../hooks/lib/project/repository.ts";
import { workspace } from "../../../support/workspace.ts";

test("a working tree's top is where git finds it", () => {
  const space = workspace({ "a.txt": "" });
  mkdirSync(space.path("sub/.git"), { recursive: true });
  space.git("worktree", "add", "linked");
  for (const folder of ["sub", "linked"]) {
    const top = space.git("-C", folder, "rev-parse", "--show-toplevel").trim();
    expect(repositoryRoot(space.path(folder))).toBe(top);
  }
});
