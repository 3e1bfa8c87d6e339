import { expect, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { madeUp } from "../support/credentials.ts";
import { install } from "../support/packed.ts";
import { bash } from "../../hooks/lib/testing/payloads.ts";
import { workspace } from "../support/workspace.ts";

test("values reach Bash as text, secrets do not, and the model learns only names", async () => {
  const space = workspace({
    "package.json": { name: "shop", version: "1.2.3" },
    ".env": `\uFEFFODD="it's $(touch ran)\\n€"\r\nbroken ' line\r\nAPI_TOKEN=${madeUp.github}\r\nREGION=lisbon`,
  });
  await install(space, "env-loader");
  const show = bash('echo "$PROJECT_NAME $PROJECT_VERSION $GIT_BRANCH [$ODD] [$API_TOKEN]"');
  const delegate = { tool: "Agent", input: { description: "x", prompt: "HELPER", run_in_background: false } };
  const run = await runClaude(space, { steps: [show, delegate], subagents: { HELPER: [show] } });
  const expected = "shop 1.2.3 main [it's $(touch ran)\n€] []";
  expect(run.toolCalls.filter(({ tool }) => tool === "Bash").map(({ text }) => text)).toEqual([
    expected,
    expected,
  ]);
  expect(run.turns[0]).toMatch(/ODD, REGION\nNot exported \(secret\): API_TOKEN/);
  expect(run.turns[1]).not.toContain("[env-loader]");
  expect(JSON.stringify(run.requests)).not.toMatch(new RegExp(`lisbon|${madeUp.github}`));
  expect(space.exists("ran")).toBe(false);

  space.write({ ".env": "ODD=later" });
  const resumed = await runClaude(space, { steps: [show], flags: ["--resume", run.sessionId] });
  expect(resumed.toolCalls[0].text).toBe("shop 1.2.3 main [later] []");
});

test.for([[], ["sandbox"]])("the shell follows the files, the branch and the folder (%#)", async (others) => {
  const space = workspace({ ".env": "A=1\nGONE=1", "web/.env": "WEB=1" });
  await install(space, "env-loader", ...others);
  const stages = [
    ["true", "1 1 - - main"],
    // The sandbox's copy has the client watch anew, and it misses a change that comes in that moment.
    ["sleep 3", "1 1 - - main"],
    ["echo A=2 > .env", "2 - - - main"],
    ["echo NEW=1 > .env.local", "2 - 1 - main"],
    ["git checkout -qb next", "2 - 1 - next"],
    ["git checkout -qb third", "2 - 1 - third"],
    ["cd web", "2 - 1 1 third"],
    ["echo WEB=2 > .env", "2 - 1 2 third"],
    ["echo A=3 > ../.env", "3 - 1 2 third"],
    ["cd ..", "3 - 1 - third"],
    ["rm .env.local", "3 - - - third"],
  ];
  // The client reports a change in its own time, so each stage looks until it sees the result.
  const look = bash('sleep 0.2; echo "<${A--} ${GONE--} ${NEW--} ${WEB--} $GIT_BRANCH>"');
  let reached = 0;
  const next = ({ messages }) => {
    if (stages[reached] && !JSON.stringify(messages).includes(`<${stages[reached]![1]}>`)) return look;
    return stages[++reached] ? bash(stages[reached]![0]) : "done";
  };
  const run = await runClaude(space, { steps: Array.from({ length: 120 }, () => next) });
  expect(stages[reached], run.toolCalls.at(-1).text).toBeUndefined();
});

test("in a worktree that the agent enters, the branch is the worktree's", async () => {
  const space = workspace();
  await install(space, "env-loader");
  space.commit();
  const look = bash('echo "$GIT_BRANCH $PROJECT_NAME $(git branch --show-current)"');
  const steps = [
    { tool: "EnterWorktree", input: { name: "w" } },
    look,
    { tool: "ExitWorktree", input: { action: "keep" } },
    look,
  ];
  const { toolCalls } = await runClaude(space, {
    steps,
    allowedTools: ["Bash", "EnterWorktree", "ExitWorktree"],
  });
  expect([toolCalls[1].text, toolCalls[3].text]).toEqual([
    "worktree-w project worktree-w",
    "main project main",
  ]);
});
