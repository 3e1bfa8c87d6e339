/** Every recipe in docs/recipes.md under the real client, several to a session. */
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { bash, read, tool, write } from "../../hooks/lib/testing/payloads.ts";
import { runClaude } from "../support/claude.ts";
import { eventually } from "../support/eventually.ts";
import { install, packedHookpack } from "../support/packed.ts";
import { repository, workspace } from "../support/workspace.ts";

const page = readFileSync(join(repository, "docs/recipes.md"), "utf8");
const recipes = Object.fromEntries(
  Array.from(page.matchAll(/^## (.+)[^]*?```json\n([^]*?)```/gm), ([, title, json]) => [
    title,
    JSON.parse(json!),
  ]),
);

/** The options of these recipes together. */
function optionsOf(titles) {
  const all = {};
  for (const [hook, section] of titles.flatMap((title) => Object.entries(recipes[title])))
    for (const [key, value] of Object.entries(section)) {
      const own = (all[hook] ??= {});
      own[key] = key in own ? [...own[key], ...(value as [])] : value;
    }
  return all;
}

/** Stand-ins that write down their arguments in the home folder. */
function programs(space, names, exitCode = 0) {
  for (const name of names) {
    space.write({
      [`../bin/${name}`]: `#!/bin/sh\necho "${name} got $*" | tee ~/${name}.log; exit ${exitCode}`,
    });
    chmodSync(space.path(`../bin/${name}`), 0o755);
  }
  return `${space.path("../bin")}:${space.env.PATH}`;
}

// The project has no remote, and the programs are stand-ins, so a call that slips through does nothing.
const REFUSED = {
  "Use pnpm": [bash("sh -c 'yarn add a'"), "Use pnpm."],
  "Run pytest through uv": [bash("pytest"), "uv run pytest"],
  "No commits or pushes to main": [bash("git commit --allow-empty -m x"), "main is a protected branch"],
  "No console.log": [bash("echo 'console.log(1)' >> src/a.ts"), "Use the logger."],
  "Never change an old migration": [bash("echo x >> migrations/1.sql"), "Add a new migration."],
  "Freeze a file once it is on main": [bash("echo x >> api/v1.json"), "That is published."],
  "No new notes at the root": [write("PLAN.md", "x"), "Notes go in docs/."],
  "Keep the agent out of a folder": [read("archive/a.txt"), "out of date"],
  "Ask before a tool is used": [
    tool("WebFetch", { url: "http://127.0.0.1:1/", prompt: "x" }),
    "needs a person",
  ],
};
const TOLD = [
  "Point to a guide when a subject comes up",
  "Start with the team's news",
  "Explain a known error",
];
const SPOKEN = "Speak when the agent is done";
const CHECKS = [
  "Regenerate after a schema edit",
  "Check scripts before the agent stops",
  "Test before a push",
];
const SETUP = ["Dependencies on the web", "Bring .env into each worktree"];

test("no recipe is left out here", () => {
  expect([...Object.keys(REFUSED), ...TOLD, SPOKEN, ...CHECKS, ...SETUP].sort()).toEqual(
    Object.keys(recipes).sort(),
  );
});

test("rules, context and a notice", async () => {
  const space = workspace({
    ".claude/hookpack.json": optionsOf([...Object.keys(REFUSED), ...TOLD]),
    ".claude/hookpack.local.json": optionsOf([SPOKEN]),
    "src/a.ts": "",
    "migrations/1.sql": "",
    "api/v1.json": "",
    "archive/a.txt": "a",
    "docs/now.md": "Payments come first.",
  });
  space.git("tag", "v7.7");
  await install(space, "rules", "session-context", "notify");
  const allowed = [
    bash("uv run pytest"),
    write("migrations/2.sql"),
    write("api/v2.json"),
    bash("git switch -c x && git commit --allow-empty -m x"),
  ];
  const failing = bash("echo connect ECONNREFUSED ::1:5432; false");
  const run = await runClaude(space, {
    prompt: "Release it",
    env: { PATH: programs(space, ["yarn", "pytest", "uv", "say"]) },
    allowedTools: ["Bash", "WebFetch"],
    steps: [...Object.values(REFUSED).map(([call]) => call), ...allowed, failing, "All done."],
  });
  expect(run.toolCalls).toMatchObject([
    ...Object.values(REFUSED).map(([, words]) => ({
      isError: true,
      text: expect.stringContaining(words as string),
    })),
    ...allowed.map(() => ({ isError: false })),
    { isError: true },
  ]);
  expect(run.turns.at(-1)).toContain("Start the database");
  for (const text of ["Follow docs/release.md.", "code freeze", "Payments come first.", "$ git tag\nv7.7"])
    expect(run.turns[0]).toContain(text);
  await eventually(() => expect(space.read("../say.log")).toBe("say got All done.\n"));
});

test("checks, through a plugin that is made from a team's preset", async () => {
  const scripts = { generate: "cp a.prisma client.txt", test: "echo one test fails; false" };
  const space = workspace({ "package.json": { scripts }, "../team.json": { hooks: optionsOf(CHECKS) } });
  const cli = join(inject("packedPackage" as never), "dist/hookpack.cjs");
  execFileSync(process.execPath, [cli, "plugin", "../team.json", "../plugin"], {
    cwd: space.project,
    env: space.env,
  });
  const run = await runClaude(space, {
    flags: ["--plugin-dir", space.path("../plugin")],
    env: { PATH: programs(space, ["shellcheck"], 1), npm_config_update_notifier: "false" },
    steps: [
      bash("echo model > a.prisma"),
      bash("cat client.txt"),
      bash("git push"),
      write("a b.sh", "x"),
      "Done.",
      bash("rm 'a b.sh'"),
    ],
  });
  expect(run.toolCalls[1].text).toBe("model");
  expect(run.toolCalls[2]).toMatchObject({ isError: true, text: expect.stringContaining("one test fails") });
  expect(run.turns[5]).toContain("shellcheck got a b.sh");
});

test("setup, at the start and in a worktree", async () => {
  const space = workspace({
    ".claude/hookpack.json": optionsOf(SETUP),
    ".gitignore": ".env\nnode_modules\n",
    "package.json": { dependencies: { local: "file:local" } },
    "local/package.json": { name: "local", version: "1.0.0" },
    "local/index.js": "module.exports = 'installed'",
  });
  const env = { npm_config_offline: "true", npm_config_update_notifier: "false", CLAUDE_CODE_REMOTE: "true" };
  execFileSync("npm", ["install", "--package-lock-only"], {
    cwd: space.project,
    env: { ...space.env, ...env },
  });
  await install(space, "setup");
  space.commit();
  space.write({ ".env": "A=1" });
  const look = bash(`node -p 'require("./node_modules/local")' && cat .env`);
  const steps = [look, tool("EnterWorktree", { name: "w" }), look];
  const { toolCalls } = await runClaude(space, { env, steps, allowedTools: ["Bash", "EnterWorktree"] });
  expect([toolCalls[0].text, toolCalls[2].text]).toEqual(["installed\nA=1", "installed\nA=1"]);
  expect(space.exists(".claude/worktrees/w/node_modules/local")).toBe(true);
});

const EXAMPLES = ["rules", "custom-checks", "setup", "session-context", "notify"];

test.for(["preset", "plugin"])("the examples for these hooks work together in a team's %s", async (way) => {
  const files = EXAMPLES.map((name) => join(inject("packedPackage" as never), "examples", `${name}.json`));
  const notify = { occasions: ["done"], minSeconds: 0 };
  const space = workspace({
    "team.json": { extends: files, hooks: { notify } },
    "package.json": { scripts: { generate: "echo generated > client.txt" } },
    ".claude/hookpack.local.json": { notify: { command: 'say "$HOOKPACK_BODY"' } },
  });
  const plugin = space.path("../plugin");
  if (way === "preset") await install(space, "team.json");
  else {
    await packedHookpack(space, ["plugin", "team.json", plugin]);
    // Only a plugin that the project enables may run the project's code.
    space.write({ ".claude/settings.json": { enabledPlugins: { "hookpack-team@inline": true } } });
  }
  const run = await runClaude(space, {
    flags: way === "plugin" ? ["--plugin-dir", plugin] : [],
    env: { PATH: programs(space, ["yarn", "say"]), npm_config_update_notifier: "false" },
    steps: [bash("yarn"), write("a.sh", "if"), bash("rm a.sh; cat client.txt"), "All done."],
  });
  expect(run.turns[0]).toContain("code freeze");
  expect(run.toolCalls[0].text).toContain("Use pnpm.");
  expect(run.turns[2]).toContain("syntax error");
  expect(run.toolCalls[2].text).toBe("generated");
  await eventually(() => expect(space.read("../say.log")).toBe("say got All done.\n"));
});
