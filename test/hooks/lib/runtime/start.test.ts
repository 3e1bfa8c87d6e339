import { join } from "node:path";
import { expect, test } from "vitest";
import { node } from "../../../support/run.ts";
import { repository, workspace } from "../../../support/workspace.ts";

test("a command that has another hook's name runs as a command", async () => {
  const space = workspace({ ".llmwiki/wiki/team/concepts/a.md": "See [[Nowhere]].\n" });
  const { stdout } = await node(space, [join(repository, "dist/pack/hooks"), "wiki", "lint"]);
  expect(stdout).toContain("Nowhere");
});
