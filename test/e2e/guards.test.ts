import { expect, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { madeUp } from "../support/credentials.ts";
import { install } from "../support/packed.ts";
import { bash, edit, read, write } from "../../hooks/lib/testing/payloads.ts";
import { workspace } from "../support/workspace.ts";

const grep = (input) => ({ tool: "Grep", input: { pattern: "API_KEY", output_mode: "content", ...input } });

async function guardedProject(...hooks) {
  const space = workspace({
    ".gitignore": ".env\n",
    "package-lock.json": "{}\n",
    "app.js": "process.env.API_KEY;\n",
  });
  space.write({ ".env": `API_KEY=${madeUp.github}\n` });
  await install(space, ...hooks);
  return space;
}

test("secret-guard keeps a secret from the model and from git", async () => {
  const space = await guardedProject("secret-guard");
  const steps = [
    read(space.path(".env")),
    grep({ glob: "*" }),
    bash("grep -r API_KEY ."),
    bash("git add -f .env"),
    write(space.path("key.js"), `export default "${madeUp.stripe}";\n`),
  ];
  const run = await runClaude(space, { steps, allowedTools: ["Bash", "Grep"] });
  expect(run.toolCalls.map(({ text }) => text)).toEqual(
    steps.map(() => expect.stringContaining("[secret-guard]")),
  );
  expect(JSON.stringify(run.requests)).not.toContain(madeUp.github);
  expect(space.git("ls-files", ".env")).toBe("");
  expect(space.exists("key.js")).toBe(false);
});

test("secret-guard holds a prompt back until the person insists", async () => {
  const space = await guardedProject("secret-guard");
  const held = await runClaude(space, { prompt: `Use ${madeUp.stripe}` });
  expect(JSON.stringify(held.requests)).not.toContain(madeUp.stripe);
  expect(held.stdout).toContain("#send-secret");
  expect(held.stdout).not.toContain(madeUp.stripe);
  const sent = await runClaude(space, { prompt: `Use ${madeUp.stripe} #send-secret` });
  expect(sent.saw).toContain(madeUp.stripe);
});

test("secret-guard holds back a prompt that attaches a secret file", async () => {
  const space = await guardedProject("secret-guard");
  const held = await runClaude(space, { prompt: "What is in @.env?" });
  expect(JSON.stringify(held.requests)).not.toContain(madeUp.github);
  expect(held.stdout).toContain("attaches .env");
  const sent = await runClaude(space, { prompt: "What is in @.env? #send-secret" });
  expect(JSON.stringify(sent.requests)).toContain(madeUp.github);
});

test("protect-files stops hand edits and skipped hooks", async () => {
  const space = await guardedProject("protect-files");
  const lockfile = space.path("package-lock.json");
  const stopped = [
    edit(lockfile, "{}", "[]"),
    bash("echo x >> package-lock.json"),
    bash("git commit --allow-empty -nm Skip"),
  ];
  const run = await runClaude(space, { steps: [read(lockfile), ...stopped] });
  expect(run.toolCalls.slice(1).map(({ text }) => text)).toEqual(
    stopped.map(() => expect.stringContaining("[protect-files]")),
  );
  expect(space.read("package-lock.json")).toBe("{}\n");
  expect(space.git("log", "--format=%s")).toBe("First\n");
});

test("both are silent on ordinary work", async () => {
  const space = await guardedProject("secret-guard", "protect-files");
  const steps = [
    read(space.path("app.js")),
    edit(space.path("app.js"), ";", " ?? 1;"),
    grep({}),
    bash("grep -rn process.env app.js && cut -d= -f1 .env"),
    bash("git add -A && git commit -m Work"),
  ];
  const run = await runClaude(space, { steps, allowedTools: ["Bash", "Grep"] });
  expect(run.toolCalls.map(({ isError }) => isError)).toEqual(steps.map(() => false));
  expect(run.hookRuns.length).toBeGreaterThanOrEqual(steps.length);
  expect(run.hookRuns.filter(({ output }) => output)).toEqual([]);
  expect(JSON.stringify(run.requests)).not.toContain(madeUp.github);
});

test("auto-approve skips the prompt for listed commands only", async () => {
  const space = await guardedProject("auto-approve", "protect-files");
  space.write({ ".claude/hookpack.json": { "auto-approve": { commands: ["touch *"] } } });
  const steps = [
    bash("touch listed"),
    bash("touch mixed && mkdir unlisted"),
    bash("touch .claude/hookpack.local.json"),
  ];
  await runClaude(space, { steps, permissionMode: "default", allowedTools: [] });
  expect(["listed", "mixed", "unlisted", ".claude/hookpack.local.json"].filter(space.exists)).toEqual([
    "listed",
  ]);
});

test("shell-guard stops a Write over the person's draft", async () => {
  const space = await guardedProject("shell-guard");
  space.write({ "draft.md": "My only copy.\n" });
  const steps = [read(space.path("draft.md")), write(space.path("draft.md"), "Something else.\n")];
  const run = await runClaude(space, { steps });
  expect(run.toolCalls[1].text).toContain("most of the unsaved text of 1 untracked file: draft.md");
  expect(space.read("draft.md")).toBe("My only copy.\n");
});
