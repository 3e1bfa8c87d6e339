import { mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findWirings } from "../../../scripts/cli/client/settings.ts";
import { runEntry, SETTINGS, snapshot, succeed, wiringsIn } from "../../support/installing.ts";
import { pathWithOldNode, pathWithoutNode } from "../../support/no-node.ts";
import { bash, before, prompt, read, sessionStart } from "../../../hooks/lib/testing/payloads.ts";
import { hookpack, runProgram, withCommonFields } from "../../support/run.ts";
import { workspace } from "../../support/workspace.ts";

const SCRIPTS = ".claude/hookpack";
const USER_SETTINGS = "../.claude/settings.json";
const OFF = { "shell-guard": { enabled: false } };
const QUIET = { code: 0, stdout: "", stderr: "" };
const HARMLESS = before(bash("ls"));
const HARMFUL = before(bash("git push --force origin main"));

function sender(space, wirings: () => any[]) {
  return (payload, env = {}) => {
    const wiring = wirings().find(({ event }) => event === payload.hook_event_name);
    return runEntry(space, wiring, payload, env);
  };
}

async function installed(scope = "project") {
  const space = workspace({ "src/a.txt": "" });
  await succeed(space, "install", "shell-guard", "--scope", scope);
  const file = { project: SETTINGS, local: ".claude/settings.local.json", user: USER_SETTINGS }[scope];
  return { ...space, send: sender(space, () => wiringsIn(space, file)) };
}

async function expectWorking(send, env = {}) {
  expect(await send(HARMLESS, env)).toEqual(QUIET);
  expect((await send(HARMFUL, env)).stdout).toContain("[shell-guard]");
}

function expectOneLine(run, remedy) {
  expect(run).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(remedy) });
  expect(run.stderr.trim()).not.toContain("\n");
}

describe.for([
  ["no Node", pathWithoutNode],
  ["an old Node", pathWithOldNode],
] as const)("with %s on PATH", ([, pathOf]) => {
  test("the person is told, calls are stopped, and HOOKPACK_NODE mends it", async () => {
    const space = await installed();
    const env = { PATH: pathOf(space) };
    const start = await space.send(sessionStart(), env);
    expect(start).toMatchObject({ code: 0, stderr: "" });
    expect(JSON.parse(start.stdout).systemMessage).toMatch(/^.*Node 20.*doctor --fix.*$/);
    expectOneLine(await space.send(HARMLESS, env), "hookpack doctor --fix");
    expect(await space.send(prompt("hi"), env)).toEqual(QUIET);
    await expectWorking(space.send, { ...env, HOOKPACK_NODE: process.execPath });
  });

  test("only switching off each guard lifts the block", async () => {
    const space = await installed();
    await succeed(space, "install", "secret-guard");
    const code = async (HOOKPACK_DISABLE) =>
      (await space.send(HARMLESS, { PATH: pathOf(space), HOOKPACK_DISABLE })).code;
    expect([await code("shell-guard"), await code("secret-guard, shell-guard")]).toEqual([2, 0]);
    const decoy = { rules: [{ match: 'a\\"}', enabled: false }] };
    space.write({ ".claude/hookpack.json": { "shell-guard": decoy, notify: { enabled: false } } });
    expect(await code("secret-guard")).toBe(2);
    const options = JSON.stringify({ "shell-guard": { ...decoy, enabled: false } }, null, "\t");
    space.write({ ".claude/hookpack.json": `\uFEFF${options.replaceAll("\n", "\r\n")}` });
    expect(await code("secret-guard")).toBe(0);
    space.write({ ".claude/hookpack.local.json": { "shell-guard": { enabled: true } } });
    expect(await code("secret-guard")).toBe(2);
    for (const comment of ['// "enabled": false\n', '/*\n"enabled": false\n*/']) {
      space.write({ ".claude/hookpack.local.json": `{ "shell-guard": { "enabled": true ${comment} } }` });
      expect(await code("secret-guard"), comment).toBe(2);
    }
  });

  test("a copied script says so too", async () => {
    const space = workspace();
    const { stdout } = await hookpack(space, ["copy", "shell-guard", "hooks", "--json"]);
    const send = sender(space, () => findWirings(JSON.parse(stdout)));
    const env = { PATH: pathOf(space) };
    expect((await send(sessionStart(), env)).stdout).toContain("Node 20");
    expect(await send(HARMLESS, env)).toMatchObject({ code: 2, stderr: expect.stringContaining("--fix") });
    expect((await send(HARMLESS, { ...env, HOOKPACK_DISABLE: "shell-guard" })).code).toBe(0);
    await expectWorking(send, { ...env, HOOKPACK_NODE: process.execPath });
    await expectWorking(send, { HOOKPACK_NODE: "/gone/node", CLAUDE_PROJECT_DIR: undefined });
    space.write({ ".claude/hookpack.json": OFF });
    expect((await send(HARMLESS, env)).code).toBe(0);
  });
});

test("a recorded Node that has gone gives way to the one on PATH", async () => {
  await expectWorking((await installed()).send, { HOOKPACK_NODE: "/gone/node" });
});

test("doctor --fix records the Node for the person, once", async () => {
  const space = await installed();
  const project = snapshot(space.path(".claude"));
  await succeed(space, "doctor", "--fix");
  expect(JSON.parse(space.read(USER_SETTINGS))).toEqual({ env: { HOOKPACK_NODE: process.execPath } });
  expect(snapshot(space.path(".claude"))).toEqual(project);
  expect(await succeed(space, "doctor", "--fix")).not.toContain("HOOKPACK_NODE");
});

describe.for([
  ["Node is missing", (space) => ({ PATH: pathWithoutNode(space) })],
  ["the guard's script is damaged", (space) => space.write({ "../.claude/hookpack/hooks": "(" })],
  ["the scripts are gone", (space) => rmSync(space.path("../.claude/hookpack"), { recursive: true })],
] as const)("when %s", ([, damage]) => {
  test("the person's options switch off a user-scope guard, and committed ones do not", async () => {
    const space = await installed("user");
    const env = damage(space) ?? {};
    space.write({ ".claude/hookpack.json": OFF, ".claude/hookpack.local.json": OFF });
    space.commit();
    expect(JSON.stringify(await space.send(HARMLESS, env))).toContain("Stopped");
    space.write({ "../.claude/hookpack.json": OFF });
    expect(JSON.stringify(await space.send(HARMLESS, env))).not.toContain("Stopped");
  });
});

describe("missing scripts", () => {
  test.for(["project", "local", "user"])(
    "in %s scope are named in one line, and update mends them",
    async (scope) => {
      const space = await installed(scope);
      const folder = { project: SCRIPTS, local: `${SCRIPTS}.local`, user: `../${SCRIPTS}` }[scope];
      rmSync(space.path(folder), { recursive: true });
      expectOneLine(await space.send(HARMLESS), "hookpack update");
      expect(JSON.parse((await space.send(sessionStart())).stdout).systemMessage).toContain(
        "hookpack update",
      );
      expect(await space.send(prompt("hi"))).toEqual(QUIET);
      expect((await space.send(HARMLESS, { HOOKPACK_DISABLE: "notify" })).code).toBe(2);
      expect(await space.send(HARMLESS, { HOOKPACK_DISABLE: "notify,shell-guard" })).toEqual(QUIET);
      space.write({ ".claude/hookpack.local.json": OFF });
      expect(await space.send(HARMLESS)).toEqual(QUIET);
      rmSync(space.path(".claude/hookpack.local.json"));
      expect((await hookpack(space, ["doctor"])).stdout).toContain("hookpack update");
      await succeed(space, "update");
      await expectWorking(space.send);
    },
  );

  test("whichever one is gone, no harm passes and options lift the block", { timeout: 120_000 }, async () => {
    const space = await installed();
    for (const name of ["hooks", "loader", "launch"]) {
      const file = space.path(join(SCRIPTS, name));
      renameSync(file, `${file}.away`);
      space.write({ ".claude/hookpack.json": {} });
      const { stdout, stderr } = await space.send(HARMFUL);
      expect.soft(stdout + stderr, name).toMatch(/^.*(hookpack update|"permissionDecision").*\n$/);
      if (/Stopped/.test(stdout + stderr)) expect.soft(stdout + stderr, name).toContain("hookpack update");
      space.write({ ".claude/hookpack.json": OFF });
      expect.soft(await space.send(HARMFUL), name).toEqual(QUIET);
      renameSync(`${file}.away`, file);
    }
  });

  test("in a plugin are named in one line", async () => {
    const space = workspace();
    await succeed(space, "plugin", "shell-guard", "plugin");
    const send = sender(space, () => wiringsIn(space, "plugin/hooks/hooks.json"));
    const env = { CLAUDE_PLUGIN_ROOT: space.path("plugin") };
    await expectWorking(send, env);
    expectOneLine(await send(HARMLESS, { ...env, PATH: pathWithoutNode(space) }), "doctor --fix");
    rmSync(space.path("plugin/hookpack"), { recursive: true });
    expectOneLine(await send(HARMLESS, env), "Install the plugin again");
  });
});

describe("a merge conflict", () => {
  test.for(["merge", "diff3"])("in the lock is mended with both sides' hooks (%s)", async (style) => {
    const space = await installed();
    space.commit();
    space.git("switch", "-c", "topic");
    await succeed(space, "install", "secret-guard");
    space.commit();
    space.git("switch", "main");
    await succeed(space, "install", "protect-files");
    space.commit();
    expect(() => space.git("-c", `merge.conflictStyle=${style}`, "merge", "topic")).toThrow();
    expect(space.read(`${SCRIPTS}/hookpack.lock`)).toContain("<<<<<<<");
    expect((await hookpack(space, ["update"])).stderr).toMatch(/settings.json:\d+: a merge conflict/);
    space.git("checkout", "--ours", SETTINGS);
    await succeed(space, "update");
    expect(space.read(`${SCRIPTS}/hookpack.lock`)).not.toContain("<<<<<<<");
    space.write({ ".env": "PASSWORD=not-for-the-model\n" });
    expect((await space.send(before(read(space.path(".env"))))).stdout).toContain("[secret-guard]");
    expect(space.read(SETTINGS)).toContain("protect-files");
    await expectWorking(space.send);
  });

  test("in the scripts never swallows a prompt, and update mends it unasked", async () => {
    const space = await installed();
    for (const name of ["hooks", "loader", "launch"]) {
      const file = join(SCRIPTS, name);
      space.write({ [file]: `<<<<<<< HEAD\n${space.read(file)}=======\n>>>>>>> topic\n` });
      expect((await space.send(prompt("hi"))).code).toBe(0);
      expect(await space.send(HARMLESS)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("update"),
      });
      await succeed(space, "update");
      await expectWorking(space.send);
    }
  });
});

describe("entries find their scripts", () => {
  test.for(["user", "local"])("in %s scope under another home", async (scope) => {
    const space = await installed(scope);
    const wirings = wiringsIn(space, scope === "user" ? USER_SETTINGS : ".claude/settings.local.json");
    const home = join(space.root, "other $home");
    renameSync(space.home, home);
    const moved = { ...space, project: join(home, "project"), env: { ...space.env, HOME: home } };
    await expectWorking(sender(moved, () => wirings));
  });

  test.for([
    ["sh", "."],
    ["bash", "src/deep"],
  ])("without CLAUDE_PROJECT_DIR, under %s in %s", async ([shell, folder]) => {
    const space = await installed();
    const cwd = space.path(folder);
    mkdirSync(cwd, { recursive: true });
    const { entry } = wiringsIn(space).find(({ event }) => event === "PreToolUse");
    await expectWorking((payload) => {
      const input = JSON.stringify(withCommonFields(space, { ...payload, cwd }));
      return runProgram(shell, ["-c", entry.command], { cwd, env: space.env, input });
    });
  });
});

describe("entries that 0.1.0 wrote", () => {
  const withOldEntries = async () => {
    const space = await installed();
    const current = space.read(SETTINGS);
    const settings = JSON.parse(current);
    delete settings.hooks.SessionStart;
    for (const [event, [group]] of Object.entries<any>(settings.hooks)) {
      const warning = event === "PreToolUse" ? "HOOKPACK_OLD_CLIENT=1 " : "";
      group.hooks[0].command = `${warning}node "$CLAUDE_PROJECT_DIR/${SCRIPTS}/run.cjs" ${event} shell-guard`;
    }
    space.write({ [SETTINGS]: settings });
    return { space, current };
  };

  test("are replaced by update", async () => {
    const { space, current } = await withOldEntries();
    await succeed(space, "update");
    expect(JSON.parse(space.read(SETTINGS))).toEqual(JSON.parse(current));
    await expectWorking(space.send);
  });

  test("are removed by uninstall", async () => {
    const { space } = await withOldEntries();
    await succeed(space, "uninstall");
    expect(space.exists(".claude")).toBe(false);
  });
});
