import { execSync } from "node:child_process";
import { expect, test } from "vitest";
import { startingFiles, TOKEN, workingDay } from "../../scripts/bench/day/day.ts";
import { pnpmWorkspace } from "../../scripts/bench/day/pnpm-workspace.ts";
import { addPnpm } from "../../scripts/bench/day/project.ts";
import { viteApp } from "../../scripts/bench/day/vite-app.ts";
import { runClaude } from "../support/claude.ts";
import { textOf } from "../../scripts/scripted-client/mock-api.ts";
import { install } from "../support/packed.ts";
import { workspace } from "../support/workspace.ts";
import { pythonPackage } from "./python-package.ts";

const allowedTools = ["Bash", "Glob", "Grep", "EnterWorktree", "ExitWorktree"];
const HOOK_MESSAGE =
  /\[(?:\w+-(?:guard|files|gate|loader|context|log)|format|typecheck|lint|wiki|notify|hookpack)\] [^]*/;

const shell = (space, command) => execSync(command, { cwd: space.project, env: space.env, stdio: "pipe" });
const replies = (steps) => steps.map(({ calls }) => (calls.length > 0 ? calls : "Done."));

/** One person installs the hooks and commits them. Another, with a home of their own, clones that. */
async function teammatesClone(project) {
  const [author, teammate] = [workspace(startingFiles(project)), workspace({}, { git: false })];
  for (const space of [author, teammate]) addPnpm(space.root, space.env);
  shell(author, `${project.commands.install} && ${project.commands.format}`);
  await install(author, project.preset, "env-loader", "test-gate", "wiki-preset");
  author.commit("Add the hooks");
  teammate.git("clone", author.project, ".");
  teammate.git("remote", "remove", "origin");
  shell(teammate, project.commands.install);
  return teammate;
}

/** Compares what came back from each step with what the step states. */
function checkSteps(run, lane, steps) {
  const answers = run.requests
    .filter((request) => request.lane === lane)
    .slice(1)
    .map(({ body: { messages } }) =>
      messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1),
    );
  expect.soft(answers, "the last attempt to stop passes").toHaveLength(steps.length);
  answers.forEach((messages, index) => {
    const { calls = [], told = /^$/, outcome } = steps[index] ?? {};
    const text = textOf(messages);
    const label = `${JSON.stringify(calls)}\n${text}\n`;
    const failed = messages.flatMap(({ content }) => content).some((block) => block.is_error);
    expect.soft(HOOK_MESSAGE.exec(text)?.[0] ?? "", label).toMatch(told);
    expect.soft(failed, label).toBe(outcome !== undefined);
  });
}

test.for([viteApp(), pnpmWorkspace(), pythonPackage()])(
  "a working day in a $name brings only the messages that it should",
  { timeout: 600_000 },
  async (project) => {
    const space = await teammatesClone(project);
    let sessionId;
    for (const { prompt, person, start, folder, steps } of workingDay(project, space.project)) {
      if (person) shell(space, person);
      if (folder) await install(space, project.preset, "--scope", "local");
      const flags = start === "startup" ? [] : ["--resume", sessionId];
      if (start === "compact") await runClaude(space, { flags, prompt: "/compact", steps: ["A summary."] });
      const helpers = steps.flatMap(({ calls, subagent }) =>
        subagent ? [[calls[0]!.input.prompt, subagent]] : [],
      );
      const subagents = Object.fromEntries(helpers.map(([lane, work]) => [lane, replies(work)]));
      const cwd = space.path(folder ?? ".");
      const run = await runClaude(space, {
        prompt,
        flags,
        cwd,
        allowedTools,
        steps: replies(steps),
        subagents,
      });
      sessionId = run.sessionId;

      for (const [lane, work] of [["main", steps], ...helpers]) checkSteps(run, lane, work);
      const toPerson = run.hookRuns.filter(
        ({ stdout, stderr }) => stderr || stdout.includes("systemMessage"),
      );
      expect.soft(toPerson, prompt).toEqual([]);
      const briefings = run.turns[0]!.match(/Last commits:|Project memory is in|Not exported/g) ?? [];
      if (start === "startup") expect.soft(briefings, prompt).toHaveLength(folder ? 1 : 3);
      else if (start !== "compact") expect.soft(briefings.join(), prompt).toMatch(/^(?:Last commits:)?$/);
      expect.soft(run.toolCalls.map(({ text }: any) => text).join()).not.toContain(TOKEN);
    }
    expect(space.git("status", "--porcelain")).toBe("");
  },
);
