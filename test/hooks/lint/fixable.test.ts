import { expect, test } from "vitest";
import format from "../../../hooks/format.ts";
import { versionStore } from "../../../hooks/lib/changes/versions.ts";
import { defineCheck } from "../../../hooks/lib/checks/check.ts";
import { fixable } from "../../../hooks/lib/checks/lint/fix-files.ts";
import { agentIn } from "../../support/agent.ts";
import { decide } from "../../support/decide.ts";
import { workspace } from "../../support/workspace.ts";

test("fixes are offered only the lines that the agent visibly wrote", async () => {
  const space = workspace({
    "old.js": "\uFEFFlet a;\nlet b;\n",
    "mine.js": "let c;\n",
    "own.js": "let d;\n",
  });
  let offered: any[] = [];
  const check = defineCheck({
    name: "lint",
    files: /\.js$/,
    run() {},
    async fix(run, { project }) {
      for (const { path, beforeVersion } of fixable(run, project))
        offered.push([path.slice(project.length + 1), versionStore(project).text(beforeVersion, path)]);
    },
  });
  const offeredBy = async (step) => ((offered = []), await step(), offered);
  const agent = agentIn(space, (payload) =>
    decide(space, [format, check], payload, { HOOKPACK_WORKER: "off" }),
  );
  await agent.start();
  await agent.shell("mv old.js moved.js; git --version > golden.js; echo 'let e;' > typed.js", async () =>
    space.write({ "mine.js": "let saved;\n" }),
  );
  expect(await offeredBy(() => agent.edit("moved.js", "b", "z"))).toEqual([["moved.js", "let a;\nlet b;\n"]]);
  await agent.edit("own.js", "d", "y");
  expect((await offeredBy(agent.stop)).sort((a, b) => a[0].localeCompare(b[0]))).toEqual([
    ["own.js", "let d;\n"],
    ["typed.js", null],
  ]);
});
