import { cpSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { install, packedHookpack } from "../support/packed.ts";
import { bash, write } from "../../hooks/lib/testing/payloads.ts";
import { workspace, writeFiles } from "../support/workspace.ts";

const SKILL = ".claude/skills/deploy/SKILL.md";
const AGENT = ".claude/agents/cleaner.md";
const DRAFTS = { "one/draft.txt": "Not committed", "two/draft.txt": "Not committed either" };
const invoke = { tool: "Skill", input: { skill: "deploy" } };
const allowedTools = ["Bash", "Skill", "Agent"];
const drafts = (space) => Object.keys(DRAFTS).filter(space.exists);

async function attach(space, ...args) {
  expect(await packedHookpack(space, ["attach", ...args])).toMatchObject({ code: 0 });
}

function trust(space) {
  writeFiles(space.home, {
    ".claude/.claude.json": { projects: { [space.project]: { hasTrustDialogAccepted: true } } },
  });
}

test("the example's guard is off before the Skill is invoked and on after, also in another project", async () => {
  const first = workspace();
  cpSync(join(inject("packedPackage" as never), "examples/deploy"), first.path(".claude/skills/deploy"), {
    recursive: true,
  });
  await attach(first, SKILL, "shell-guard", "secret-guard");
  const space = workspace({}, { name: `it's "$HOME" é` });
  renameSync(first.path(".claude"), space.path(".claude"));
  space.write(DRAFTS);
  const run = await runClaude(space, {
    allowedTools,
    steps: [bash("rm -rf one"), invoke, bash("rm -rf two"), bash("ls")],
  });
  expect(drafts(space)).toEqual(["two/draft.txt"]);
  expect(run.toolCalls.map(({ isError }) => isError)).toEqual([false, false, true, false]);
  expect(run.toolCalls[2].text).toContain("[shell-guard]");
});

test("--once runs a guard on one call only, beside a key that is not YAML", async () => {
  const space = workspace({
    [SKILL]: "---\nname: deploy\ndescription: Deploy\nargument-hint: [a] [b]\n---\nGo\n",
  });
  space.write(DRAFTS);
  await attach(space, SKILL, "shell-guard", "--once", "--status-message", "Checking: the command");
  await runClaude(space, {
    allowedTools,
    steps: [invoke, bash("rm -rf one"), bash("rm -rf two")],
  });
  expect(drafts(space)).toEqual(["one/draft.txt"]);
});

test("--once runs a formatter after one message only", async () => {
  const space = workspace({
    [SKILL]: "---\ndescription: Deploy\n---\nGo\n",
    ".prettierrc": {},
    ".gitignore": "node_modules\n",
  });
  space.link("prettier");
  await attach(space, SKILL, "format", "--once");
  const steps = ["a.ts", "b.ts"].map((file) => write(space.path(file), "let  a"));
  let beforeStop;
  await runClaude(space, {
    allowedTools,
    prompt: "/deploy",
    steps: [...steps, () => void (beforeStop = ["a.ts", "b.ts"].map(space.read))],
  });
  expect(beforeStop).toEqual(["let a;\n", "let  a"]);
});

test("hooks that prepare at SessionStart work without it", async () => {
  const space = workspace({
    [SKILL]: "---\ndescription: Deploy\n---\nGo\n",
    ".gitignore": "node_modules\n",
    ".prettierrc": {},
    "tsconfig.json": { compilerOptions: { strict: true, types: [] } },
    "old.ts": "export const old: string = 1;\n",
  });
  space.link("prettier");
  space.link("typescript5", "typescript");
  await attach(space, SKILL, "format", "typecheck");
  const run = await runClaude(space, {
    allowedTools,
    steps: [invoke, write(space.path("a.ts"), "export const  a:number='x'")],
  });
  expect(space.read("a.ts")).toBe('export const a: number = "x";\n');
  expect(run.saw).toMatch(/a\.ts.*TS2322/);
  expect(run.saw).not.toMatch(/old\.ts.*TS2322/);
});

test.for([".", "web"])("an agent's guard holds for that agent alone, started in %s", async (folder) => {
  const space = workspace({
    [AGENT]: "---\nname: cleaner\ndescription: Cleans\n---\nClean up.\n",
    "web/a.txt": "",
  });
  space.write(DRAFTS);
  trust(space);
  await attach(space, AGENT, "shell-guard");
  const remove = (name) => bash(`rm -rf ${space.path(name)}`);
  const input = { subagent_type: "cleaner", description: "Clean", prompt: "CLEAN", run_in_background: false };
  const run = await runClaude(space, {
    allowedTools,
    cwd: space.path(folder),
    steps: [{ tool: "Agent", input }, remove("two")],
    subagents: { CLEAN: [bash("ls"), remove("one")] },
  });
  expect(run.toolCalls.map(({ isError }) => isError)).toEqual([false, false, true, false]);
  expect(drafts(space)).toEqual(["one/draft.txt"]);
});

test("a forked Skill is guarded through its agent, as attach advises", async () => {
  const space = workspace({
    [SKILL]: "---\ndescription: Deploy\ncontext: fork\nagent: cleaner\n---\nFORKED\n",
    [AGENT]: "---\nname: cleaner\ndescription: Cleans\n---\nClean up.\n",
  });
  space.write(DRAFTS);
  trust(space);
  await attach(space, AGENT, "shell-guard");
  const run = await runClaude(space, {
    allowedTools,
    steps: [invoke],
    subagents: { FORKED: [bash("rm -rf one")] },
  });
  expect(run.toolCalls[1].text).toContain("[shell-guard]");
});

test("a preset's Skill runs a hook's script from a subfolder, without a prompt", async () => {
  const space = workspace(
    {
      "team.json": { hooks: { "shell-guard": {} }, skills: ["deploy"] },
      "skills/deploy/SKILL.md":
        "---\ndescription: Deploy\nallowed-tools:\n  - Bash({{script:shell-guard}} *)\n---\nRun <<{{script:shell-guard}} --help>>\n",
      "web/a.txt": "",
    },
    { name: "my project" },
  );
  await install(space, "team.json");
  const asTold = (request) => bash(JSON.parse(`"${/Run <<(.*?)>>/.exec(JSON.stringify(request))![1]}"`));
  const run = await runClaude(space, { allowedTools: ["Skill"], steps: [bash("cd web"), invoke, asTold] });
  expect(run.toolCalls[2].text).toContain("Usage: node hooks shell-guard");
});

test("a guard that is attached to a page in commands/ is on once that is invoked", async () => {
  const file = ".claude/commands/deploy.md";
  const space = workspace({ [file]: "---\ndescription: Deploys.\n---\nDeploy.\n" });
  await attach(space, file, "shell-guard");
  space.write(DRAFTS);
  const run = await runClaude(space, {
    allowedTools,
    steps: [bash("rm -rf one"), invoke, bash("rm -rf two")],
  });
  expect(drafts(space)).toEqual(["two/draft.txt"]);
  expect(run.toolCalls[2].text).not.toContain("missing or damaged");
});
