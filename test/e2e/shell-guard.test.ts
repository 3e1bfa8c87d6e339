import { expect, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { install, packedHookpack } from "../support/packed.ts";
import { bash, write } from "../../hooks/lib/testing/payloads.ts";
import { workspace } from "../support/workspace.ts";

async function guardedProject(...hooks) {
  const space = workspace({ ".gitignore": "dist\nnode_modules\n", ".prettierrc": "{}\n", "app.js": "1;\n" });
  await install(space, ...hooks);
  space.commit();
  space.write({ "notes/ideas.md": "# Ideas\n", "dist/app.js": "1;\n" });
  return space;
}

test("shell-guard stops a loss, and is silent on ordinary work", async () => {
  const space = await guardedProject("safety-preset");
  const steps = ["rm -rf dist", "git status --short", "git reset --hard", "sh -c 'rm -rf n*'"].map((each) =>
    bash(each),
  );
  const { toolCalls } = await runClaude(space, { steps });
  expect(toolCalls.map(({ isError }) => isError)).toEqual([false, false, false, true]);
  expect(toolCalls[3].text).toContain("1 untracked file: notes/ideas.md");
  expect([space.exists("dist"), space.exists("notes/ideas.md")]).toEqual([false, true]);
});

test.for(["safety-preset", "safety-preset format"])(
  "with %s, the agent removes its own files, and undo brings them back",
  async (hooks) => {
    const space = await guardedProject(...hooks.split(" "));
    space.link("prettier");
    const steps = [
      write(space.path("try.js"), "let a=1"),
      bash("echo failed > out.txt; false"),
      bash("rm try.js out.txt"),
    ];
    const { toolCalls } = await runClaude(space, { steps });
    expect(toolCalls[2].isError, toolCalls[2].text).toBe(false);
    expect(space.exists("try.js")).toBe(false);
    const [{ id }] = JSON.parse((await packedHookpack(space, ["undo", "--json"])).stdout);
    await packedHookpack(space, ["undo", id]);
    expect(space.read("try.js")).toBe(hooks.includes("format") ? "let a = 1;\n" : "let a=1");
    expect(space.read("out.txt")).toBe("failed\n");
  },
);

test("in auto mode, the person's code lets the command through", async () => {
  const space = await guardedProject("shell-guard");
  const session = { steps: [bash("rm -r notes")], permissionMode: "auto" };
  const refused = await runClaude(space, session);
  expect(space.exists("notes")).toBe(true);
  const prompt = /hp-\w+/.exec(refused.toolCalls[0].text)![0];
  await runClaude(space, { ...session, prompt, flags: ["--resume", refused.sessionId] });
  expect(space.exists("notes")).toBe(false);
});

test("a Skill's inline shell is guarded", async () => {
  const space = await guardedProject("shell-guard");
  space.write({
    ".claude/skills/tidy/SKILL.md": "---\ndescription: Tidy\nallowed-tools: Bash\n---\n!`rm -r notes`\n",
  });
  const run = await runClaude(space, { prompt: "/tidy" });
  expect(run.stdout).toContain("notes/ideas.md");
  expect(space.exists("notes")).toBe(true);
});

test("a clone's options neither switch off the person's guard nor approve a command", async () => {
  const options = { "shell-guard": { enabled: false }, "auto-approve": { commands: ["*"] } };
  const space = workspace({ ".claude/hookpack.json": options });
  await install(space, "shell-guard", "auto-approve", "--scope", "user");
  space.write({ "notes/draft.txt": "Not committed" });
  const run = await runClaude(space, { steps: [bash("rm -rf notes")] });
  expect(space.exists("notes/draft.txt")).toBe(true);
  expect(run.saw).toContain("[shell-guard]");
  expect(run.hookRuns.map(({ stdout }) => stdout).join()).toContain("auto-approve.commands");
});
