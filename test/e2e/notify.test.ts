import { expect, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { madeUp } from "../support/credentials.ts";
import { install } from "../support/packed.ts";
import { bash } from "../../hooks/lib/testing/payloads.ts";
import { startWebhook } from "../support/webhook.ts";
import { workspace } from "../support/workspace.ts";

async function notifying(notify) {
  const space = workspace({ ".claude/hookpack.local.json": { notify } });
  await install(space, "notify");
  const { url, request, received } = await startWebhook();
  async function notices() {
    await request("/");
    return received.map(({ body }) => JSON.parse(body));
  }
  return { space, env: { HOOKPACK_WEBHOOK_URL: url }, notices };
}

test("a turn with a subagent brings one notice, without the secret", async () => {
  const { space, env, notices } = await notifying({ minSeconds: 0 });
  const delegate = { tool: "Agent", input: { description: "x", prompt: "HELPER", run_in_background: true } };
  const finished = `Deployed with ${madeUp.github}.`;
  const steps = [delegate, "Waiting.", finished];
  const run = await runClaude(space, { env, steps, subagents: { HELPER: [bash("sleep 3"), "Helped."] } });
  expect(await notices()).toEqual([
    { kind: "done", title: "project (main)", body: "Deployed with [redacted]." },
  ]);
  expect(run.saw).not.toContain("[notify]");
});

test("a short turn is silent, and an API failure is not", async () => {
  const { space, env, notices } = await notifying({ minSeconds: 600 });
  const short = await runClaude(space, { env, steps: [bash("ls")] });
  expect(short.hookRuns.map(({ hook_event, stdout }) => hook_event + stdout)).toEqual([
    "UserPromptSubmit",
    "Stop",
  ]);
  await runClaude(space, {
    env,
    steps: [{ status: 429, error: { type: "rate_limit_error", message: "slow down" } }],
  });
  expect(await notices()).toMatchObject([{ kind: "failure", body: expect.stringContaining("slow down") }]);
});
