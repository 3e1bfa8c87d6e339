import { expect, test } from "vitest";
import { QUIET, toolProject } from "../../support/tool-project.ts";

const MARKERS = ["<<<<<<< HEAD\n", ">>>>>>> topic\n", "=======\n"];

async function inConflict() {
  const files = {
    ".claude/hookpack.json": { lint: { budgetMs: 100_000 } },
    ".oxlintrc.json": {},
    ".prettierrc": {},
    "a.js": "start();\n",
  };
  const { space, agent } = toolProject(["format", "lint"], files, ["oxlint", "prettier"]);
  space.git("switch", "-c", "topic");
  space.write({ "a.js": "start();\ntheirs();\n" });
  space.commit();
  space.git("switch", "main");
  space.write({ "a.js": "start();\nours();\n" });
  space.commit();
  await agent.start();
  await agent.shell("git merge topic || true");
  return agent;
}

test("a conflict can be resolved one marker at a time in silence", async () => {
  const agent = await inConflict();
  for (const marker of MARKERS) expect(await agent.edit("a.js", marker, "")).toMatchObject(QUIET);
  expect(await agent.stop()).toMatchObject(QUIET);
});

test("markers that stay in a file which the agent has changed hold it", async () => {
  const agent = await inConflict();
  expect(await agent.edit("a.js", "start", "begin")).toMatchObject(QUIET);
  expect((await agent.stop()).reason).toContain("a.js:2:1 syntax: A merge conflict marker is left here.");
});
