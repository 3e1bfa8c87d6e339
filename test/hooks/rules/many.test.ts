import childProcess from "node:child_process";
import { syncBuiltinESMExports } from "node:module";
import { expect, onTestFinished, test, vi } from "vitest";
import { bash, before } from "../../../hooks/lib/testing/payloads.ts";
import rules from "../../../hooks/rules.ts";
import { decide } from "../../support/decide.ts";
import { workspace } from "../../support/workspace.ts";

/** How often `program` is started before the command is refused. */
async function startsOf(program, options, command, files = {}) {
  const space = workspace({ ".claude/hookpack.json": { rules: options }, "a.ts": "old\n", ...files });
  for (const branch of "abcd") space.git("branch", branch);
  const spawn = vi.spyOn(childProcess, "spawnSync").mockClear();
  syncBuiltinESMExports();
  onTestFinished(() => (spawn.mockRestore(), syncBuiltinESMExports()));
  expect((await decide(space, rules, before(bash(command)))).decision).toBe("deny");
  return spawn.mock.calls.filter(([name]) => name === program).length;
}

test("a loop over branches asks git nothing twice", async () => {
  const starts = (branches) =>
    startsOf(
      "git",
      { protectedBranches: ["main"] },
      `for b in ${branches}; do git switch $b && git push; done`,
    );
  expect(await starts("a b c d main")).toBe(await starts("a main"));
});

test("what sed will leave is worked out once for all rules", async () => {
  const list = ["one", "two", "three"].map((text) => ({ files: "*.ts", text, deny: "No." }));
  expect(await startsOf("sed", { list }, "sed -i s/old/three/ a.ts")).toBe(1);
});

test.for(["sed -i s/old/banned/ src/*.ts", "for f in src/*.ts; do sed -i s/old/banned/ $f; done"])(
  "the last of many files is judged, with one start of sed: %s",
  async (command) => {
    const files = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`src/${n}.ts`, "text\n"]));
    const list = [{ files: "*.ts", text: "banned", deny: "No." }];
    expect(await startsOf("sed", { list }, command, { ...files, "src/z.ts": "old\n" })).toBe(1);
  },
);
