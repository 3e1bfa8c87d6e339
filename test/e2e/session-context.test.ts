import { expect, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { install } from "../support/packed.ts";
import { bash } from "../../hooks/lib/testing/payloads.ts";
import { workspace } from "../support/workspace.ts";

test("the model starts with the project's state, and gets it again after compaction", async () => {
  const space = workspace({ "package.json": { scripts: { verify: "true" } }, "pnpm-lock.yaml": "" });
  await install(space, "session-context");
  const first = await runClaude(space, { steps: [bash("ls")] });
  expect(first.turns[0]).toMatch(/\[session-context\] Branch: main[^]*pnpm run <name>\): verify/);
  expect(first.turns[1]).not.toContain("[session-context]");

  const flags = ["--resume", first.sessionId];
  expect((await runClaude(space, { flags })).turns[0]).not.toContain("[session-context]");
  await runClaude(space, { flags, prompt: "/compact", steps: ["A summary."] });
  const conversation = JSON.stringify((await runClaude(space, { flags })).requests.at(-1));
  expect(conversation).toContain("A summary.");
  expect(conversation.match(/\[session-context\] Branch: main/g)).toHaveLength(1);
});
