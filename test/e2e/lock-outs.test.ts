import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { succeed } from "../support/installing.ts";
import { pathWithOldNode, pathWithoutNode } from "../support/no-node.ts";
import { workspace } from "../support/workspace.ts";

const steps = [{ tool: "Bash", input: { command: "touch ran" } }];

async function guarded() {
  const space = workspace();
  await succeed(space, "install", "safety-preset");
  return space;
}

/** The client shows a hook's `systemMessage` to the person alone. */
const toldAtStart = ({ hookRuns }) =>
  hookRuns.filter(({ hook_event }) => hook_event === "SessionStart").map(({ stdout }) => stdout);

test.for([pathWithoutNode, pathWithOldNode])(
  "doctor --fix mends a PATH with no fit Node (%#)",
  async (pathOf) => {
    const space = await guarded();
    const env = { PATH: pathOf(space) };
    const locked = await runClaude(space, { steps, env, modIdles: true });
    expect(toldAtStart(locked)).toEqual([expect.stringMatching(/systemMessage.*doctor --fix/)]);
    expect(locked.toolCalls[0].text).toContain("no Node 20");
    expect(space.exists("ran")).toBe(false);

    await succeed(space, "doctor", "--fix");
    space.write({ ".env": "PASSWORD=not-for-the-model\n" });
    const read = { tool: "Read", input: { file_path: space.path(".env") } };
    const mended = await runClaude(space, { steps: [...steps, read], env });
    expect(space.exists("ran")).toBe(true);
    expect(mended.toolCalls[1].text).toMatch(/\[secret-guard\](?! Stopped)/);
  },
);

test("with no Node, switched-off guards let work go on", async () => {
  const space = await guarded();
  await succeed(space, "disable", "shell-guard");
  const env = { PATH: pathWithoutNode(space), HOOKPACK_DISABLE: "secret-guard,protect-files" };
  await runClaude(space, { steps, env, modIdles: true });
  expect(space.exists("ran")).toBe(true);
});

test("update mends missing scripts, as the refusal says", async () => {
  const space = await guarded();
  rmSync(space.path(".claude/hookpack"), { recursive: true });
  const locked = await runClaude(space, { steps, modIdles: true });
  expect(toldAtStart(locked)).toEqual([expect.stringContaining("hookpack update")]);
  expect(locked.toolCalls[0].text).toMatch(/^.*Run: hookpack update\. Or .* HOOKPACK_DISABLE=\S+\s*$/);
  expect(space.exists("ran")).toBe(false);
  await succeed(space, "update");
  await runClaude(space, { steps });
  expect(space.exists("ran")).toBe(true);
});
