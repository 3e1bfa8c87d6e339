import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { dueSteps } from "../../../hooks/lib/environment/setup/steps.ts";
import { bash, before, sessionStart } from "../../../hooks/lib/testing/payloads.ts";
import sandbox from "../../../hooks/sandbox.ts";
import setup from "../../../hooks/setup.ts";
import { madeUp } from "../../support/credentials.ts";
import { decide, inside } from "../../support/decide.ts";
import { eventually } from "../../support/eventually.ts";
import { succeed } from "../../support/installing.ts";
import { copyIn } from "../../support/sandbox.ts";
import { send, standalone } from "../../support/run.ts";
import { workspace } from "../../support/workspace.ts";

const withOptions = (options, files = {}) =>
  workspace({ ".claude/hookpack.json": { setup: options }, ...files });
const lines = (space, file = "../runs") => (space.exists(file) ? space.read(file).trimEnd().split("\n") : []);
const commandsDue = (space) =>
  inside(space, () => dueSteps(space.project, [space.project], []).map((step) => step.command));

/** A session's start and its first command, which waits. */
async function ready(space, fields = {}, env = {}) {
  const start = await decide(space, setup, { ...sessionStart(), ...fields }, env);
  return { start, command: await decide(space, setup, before(bash("make"), fields), env) };
}

test("in a project's first sandboxed session, the commands run once, and only in the copy", async () => {
  const space = withOptions({ run: ["pwd >> ~/runs"] });
  for (const payload of [sessionStart(), before(bash("make"))])
    await decide(space, [setup, sandbox], payload);
  expect(lines(space)).toEqual([copyIn(space)]);
});

test("npm installs when packages are missing or the lockfile has changed, and `run` follows", async () => {
  const space = withOptions(
    { run: ["node -p 'require(\"local\")' >> ../runs"] },
    {
      "package.json": { dependencies: { local: "file:local" } },
      "local/package.json": { name: "local", version: "1.0.0" },
      "local/index.js": "module.exports = 'ran'",
    },
  );
  const env = { npm_config_offline: "true", npm_config_update_notifier: "false" };
  execFileSync("npm", ["install", "--package-lock-only"], {
    cwd: space.project,
    env: { ...space.env, ...env },
  });
  const { start, command } = await ready(space, {}, env);
  expect([start.notice, command.notice]).toEqual([
    expect.stringContaining("`npm ci"),
    expect.stringContaining("Ready"),
  ]);
  space.write({ "package-lock.json": space.read("package-lock.json") });
  expect((await ready(space, {}, env)).start.notice).toBeUndefined();
  expect(lines(space)).toEqual(["ran"]);
  space.write({ "package-lock.json": `${space.read("package-lock.json")}\n` });
  await ready(space, {}, env);
  expect(lines(space)).toEqual(["ran", "ran"]);
  rmSync(space.path("node_modules"), { recursive: true });
  expect(await commandsDue(space)).toHaveLength(1);
});

test.for<any>([
  [{ "pnpm-lock.yaml": "", "package-lock.json": "" }, ["pnpm install --frozen-lockfile"]],
  [{ "yarn.lock": "" }, ["yarn install --frozen-lockfile"]],
  [{ "yarn.lock": "__metadata:\n" }, ["yarn install --immutable"]],
  [{ "bun.lock": "", "go.sum": "" }, ["bun install --frozen-lockfile", "go mod download"]],
  [{ "bun.lock": "", "node_modules/.cache/a": "" }, ["bun install --frozen-lockfile"]],
  [{ "uv.lock": "" }, ["uv sync --frozen --inexact"]],
  [{ "package.json": {} }, []],
  [{ "package-lock.json": "", "node_modules/.package-lock.json": "" }, []],
])("%j needs %j", async ([files, commands]) => {
  expect(await commandsDue(workspace(files, { git: false }))).toEqual(commands);
});

test("someone else's install is made again only if the lockfile is newer", async () => {
  const space = workspace({ "package-lock.json": "", "node_modules/.package-lock.json": "" }, { git: false });
  utimesSync(space.path("node_modules/.package-lock.json"), 1000, 1000);
  expect(await commandsDue(space)).toHaveLength(1);
});

test("packages that are linked from another checkout are left alone", async () => {
  const space = workspace({ "package-lock.json": "", "../shared/.package-lock.json": "" }, { git: false });
  utimesSync(space.path("../shared/.package-lock.json"), 1000, 1000);
  symlinkSync(space.path("../shared"), space.path("node_modules"));
  expect(await commandsDue(space)).toEqual([]);
});

test("two sessions share one job, for which `ls` does not wait", async () => {
  const space = withOptions({
    run: [
      "echo start >> ../runs; for i in $(seq 600); do [ -e go ] && break; sleep 0.05; done; echo end >> ../runs",
    ],
  });
  for (const session_id of ["a", "b"])
    expect((await decide(space, setup, { ...sessionStart(), session_id })).notice).toContain(
      "in the background",
    );
  await decide(space, setup, before(bash("ls"), { session_id: "b" }));
  expect(lines(space)).not.toContain("end");
  space.write({ go: "" });
  await decide(space, setup, before(bash("make"), { session_id: "b" }));
  expect(lines(space)).toEqual(["start", "end"]);
});

test("a failure is told once with its output, blocks nothing, and is tried again next time", async () => {
  const space = withOptions({ run: ["echo no database; false", "touch ran"] });
  const failure = "[setup] `echo no database; false` failed.\nno database";
  expect((await ready(space)).command).toMatchObject({
    decision: undefined,
    context: failure,
    notice: failure,
  });
  expect((await decide(space, setup, before(bash("make")))).context).toBeUndefined();
  expect((await ready(space)).command.context).toBe(failure);
  expect(space.exists("ran")).toBe(false);
});

test("a token in a command is not told", async () => {
  const { start, command } = await ready(withOptions({ run: [`GH_TOKEN=${madeUp.github} false`] }));
  expect(start.context).toContain("`GH_TOKEN=[redacted] false`");
  expect(command.context).toContain("`GH_TOKEN=[redacted] false` failed.");
});

test("a job that is killed keeps nobody waiting", async () => {
  const space = withOptions({ run: ["echo $PPID > ../pid; sleep 2"] });
  await decide(space, setup, sessionStart());
  process.kill(await eventually(() => Number(/\d+/.exec(space.read("../pid"))![0])), "SIGKILL");
  expect((await decide(space, setup, before(bash("make")))).context).toContain("was interrupted");
});

test("a new worktree gets the ignored files that are named, and then `run`", async () => {
  const space = withOptions(
    { copy: [".env", "certs", "**/*.local"], run: ["cat .env >> $HOME/runs"] },
    { ".gitignore": ".env\ncerts/\n*.local\nother\n.claude/worktrees\n" },
  );
  space.write({ ".env": "A=1\n", "certs/a": "", "web/b.local": "", other: "" });
  const cwd = space.path(".claude/worktrees/w");
  for (const expected of [["A=1"], ["A=1", "A=1"]]) {
    space.git("worktree", "add", "--detach", cwd);
    await ready(space, { cwd });
    expect(["certs/a", "web/b.local", "other"].map((name) => space.exists(join(cwd, name)))).toEqual([
      true,
      true,
      false,
    ]);
    expect(lines(space)).toEqual(expected);
    space.git("worktree", "remove", "--force", cwd);
  }
});

test.for(["../shared.env", "~/.npmrc", ".env.{local,test}"])(
  "%s cannot be copied, which is told",
  async (entry) => {
    const { notice } = await decide(withOptions({ copy: [".env", entry] }), setup, sessionStart());
    expect(notice).toContain('"setup.copy" at 1 must be in the project');
  },
);

test("`run` finds the programs of its own checkout's .venv, and not those of the main one", async () => {
  const space = withOptions({ run: ["migrate-here"] }, { ".gitignore": ".venv" });
  space.write({ ".venv/bin/migrate-here": "#!/bin/sh\n" });
  chmodSync(space.path(".venv/bin/migrate-here"), 0o755);
  expect((await ready(space)).command.notice).toContain("Ready");
  const cwd = space.path(".claude/worktrees/w");
  space.git("worktree", "add", "--detach", cwd);
  expect((await ready(space, { cwd })).command.notice).toContain("command not found");
});

test("the pinned Node leads the agent's PATH, and one that is missing is told", async () => {
  const space = workspace({ ".nvmrc": "\uFEFFv8\r\n" });
  for (const version of ["v8.9.0", "v8.10.0", "v80.0.0"]) {
    const program = `../.nvm/versions/node/${version}/bin/node`;
    space.write({ [program]: `#!/bin/sh\necho ${version}` });
    chmodSync(space.path(program), 0o755);
  }
  const env = { CLAUDE_ENV_FILE: space.path("../env.sh") };
  await decide(space, setup, sessionStart(), env);
  expect(execFileSync("sh", ["-c", ". ~/env.sh; node"], { env: space.env, encoding: "utf8" })).toBe(
    "v8.10.0\n",
  );
  space.write({ ".nvmrc": "9" });
  expect((await decide(space, setup, sessionStart(), env)).notice).toContain("pins Node 9");
});

test("webOnly waits for a session on the web", async () => {
  const space = withOptions({ webOnly: true, run: ["echo ran >> ../runs"] });
  await ready(space);
  expect(lines(space)).toEqual([]);
  await ready(space, {}, { CLAUDE_CODE_REMOTE: "true" });
  expect(lines(space)).toEqual(["ran"]);
});

test("the person's install runs nothing in a clone", async () => {
  const space = withOptions(
    { run: ["touch ran"] },
    {
      "package.json": { scripts: { preinstall: "touch ran" } },
      "package-lock.json": { lockfileVersion: 3, packages: {} },
    },
  );
  space.write({ "../.claude/own.cjs": readFileSync(standalone("setup")) });
  const fire = (payload) => send(space, [space.path("../.claude/own.cjs")], payload);
  expect((await fire(sessionStart())).notice).toMatch(/Not run[^]*`npm ci[^]*Ignored there: "setup.run"/);
  expect((await fire(before(bash("make")))).silent).toBe(true);
  expect(space.exists("ran")).toBe(false);
});

test("an install names the folders from which nothing can be installed", async () => {
  const space = withOptions({ folders: ["web", "packages/*"] }, { "web/package.json": {} });
  const summary = await succeed(space, "install", "setup");
  expect(summary.match(/no folder \S+/g)).toEqual(["no folder packages/*."]);
});

test.for([
  [".mise.toml", '[tools]\r\n  node = "9"\r\n'],
  ["mise.toml", '[tools]\nnode = [\n  "9",\n  "8",\n]\n'],
  [".config/mise.toml", '[tools]\nnode = { version = "9" }\n'],
] as const)("mise's pin is found in %s: %j", async ([file, text]) => {
  expect((await decide(workspace({ [file]: text }), setup, sessionStart())).notice).toContain("pins Node 9");
});
