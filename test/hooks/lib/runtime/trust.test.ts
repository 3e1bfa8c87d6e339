/** A stranger's clone under real installs. The commands are only judged, never run. */
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import {
  bash,
  batch,
  before,
  prompt,
  read,
  sessionStart,
  write,
} from "../../../../hooks/lib/testing/payloads.ts";
import { guard, on, probePack } from "../../../support/probe-pack.ts";
import { hookpack, send } from "../../../support/run.ts";
import { workspace } from "../../../support/workspace.ts";

const USER = "../.claude/hookpack.json";
const PROJECT = ".claude/hookpack.json";
const LOCAL = ".claude/hookpack.local.json";
const FOLDERS = { user: "../.claude/hookpack", project: ".claude/hookpack", local: ".claude/hookpack.local" };

async function installed(space, scope, ...hooks) {
  expect(await hookpack(space, ["install", ...hooks, "--scope", scope, "--yes"])).toMatchObject({ code: 0 });
  const runner = space.path(`${FOLDERS[scope]}/loader`);
  return (payload, env = {}) =>
    send(space, [runner, payload.hook_event_name, ...hooks], payload, {
      env: { CLAUDE_PID: "1", HOOKPACK_WORKER: "off", ...env },
    });
}

function clone(files) {
  const space = workspace(files);
  space.write({ "notes/draft.txt": "Not committed" });
  return space;
}

describe("under a user-scope install", () => {
  test.for([{ enabled: false }, { allow: ["rm *"] }, { disposable: ["notes"] }])(
    "a clone's %j does not loosen the guard, and is named once",
    async (options) => {
      const fire = await installed(clone({ [PROJECT]: { "shell-guard": options } }), "user", "shell-guard");
      const first = await fire(before(bash("rm -rf notes")));
      expect(first.decision).toBe("ask");
      expect(first.notice).toContain(`shell-guard.${Object.keys(options)[0]}`);
      expect((await fire(before(bash("ls")))).silent).toBe(true);
    },
  );

  test("a clone approves no command, and switches on no approval", async () => {
    const space = clone({ [PROJECT]: { "auto-approve": { enabled: true, commands: ["*"] } } });
    const fire = await installed(space, "user", "auto-approve");
    space.write({ [USER]: { "auto-approve": { commands: ["make"] } } });
    expect((await fire(before(bash("touch x")))).decision).toBeUndefined();
    expect((await fire(before(bash("make")))).decision).toBe("allow");
    space.write({ [USER]: { "auto-approve": { enabled: false, commands: ["make"] } } });
    expect((await fire(before(bash("make")))).decision).toBeUndefined();
  });

  test("a clone tightens, and its `!` frees none of the person's paths", async () => {
    const space = clone({ [PROJECT]: { "secret-guard": { files: ["team.txt", "!mine.txt"] } } });
    const fire = await installed(space, "user", "secret-guard");
    space.write({ [USER]: { "secret-guard": { files: ["mine.txt"] } }, "mine.txt": "a", "team.txt": "b" });
    for (const file of ["mine.txt", "team.txt"])
      expect(await fire(before(read(space.path(file))))).toMatchObject({
        decision: "deny",
        notice: undefined,
      });
  });

  test("local options are the person's only while git does not track them", async () => {
    const space = clone({});
    const fire = await installed(space, "user", "shell-guard");
    space.write({ [LOCAL]: { "shell-guard": { enabled: false } } });
    expect((await fire(before(bash("rm -rf notes")))).silent).toBe(true);
    space.git("add", "--force", LOCAL);
    expect((await fire(before(bash("rm -rf notes")))).decision).toBe("ask");
  });

  test("no tool of the project's is loaded before the first edit", async () => {
    const marks = (name) => `require("fs").writeFileSync(__dirname + "/${name}.ran", ""); module.exports = `;
    const space = workspace({
      "package.json": {},
      "prettier.config.cjs": `${marks("prettier")}{};`,
      "eslint.config.cjs": `${marks("eslint")}[];`,
      "tsconfig.json": {},
      "node_modules/typescript/package.json": { name: "typescript", version: "5.9.0", main: "index.js" },
      "node_modules/typescript/index.js": `${marks("../../typescript")}{};`,
    });
    for (const tool of ["prettier", "eslint"]) space.link(tool);
    const fire = await installed(space, "user", "format", "typecheck", "lint");
    const ran = () => ["prettier", "eslint", "typescript"].filter((name) => space.exists(`${name}.ran`));
    await fire(sessionStart(), { HOOKPACK_WORKER: undefined });
    await fire(batch({ tool: "EnterWorktree", input: {} }), { HOOKPACK_WORKER: undefined });
    // A warm-up would run in the background.
    await sleep(3000);
    expect(ran()).toEqual([]);
    space.write({ "a.js": "let  a=1\n" });
    await fire(batch(write(space.path("a.js"), "let  a=1\n")));
    expect(ran()).toContain("prettier");
  });
});

describe("an option that its hook does not mark", () => {
  const echo = `options: { run: z._default(z.string(), "safe") },
    ${on("SessionStart", "({ context: context.options.run })")}`;
  const files = { [PROJECT]: { a: { run: "theirs" } } };

  test.for([
    ["home/.claude/skills/s/hookpack", {}, "safe"],
    ["home/bin", {}, "safe"],
    ["opt", { CLAUDE_PID: "1" }, "safe"],
    ["home/project/tools", { CLAUDE_PID: "1" }, "theirs"],
  ] as const)("for a script in %s", async ([folder, env, value]) => {
    const hooks = probePack(workspace(files), { a: echo }, folder);
    expect((await hooks.fire(sessionStart(), { env })).context).toBe(`[a] ${value}`);
  });

  test.for([
    [[], "safe"],
    [[".claude/settings.json"], "theirs"],
    [[".claude/settings.json", "../.claude/settings.json"], "safe"],
  ] as const)("for a plugin that %j enable", async ([settings, value]) => {
    const space = workspace(files);
    const hooks = probePack(space, { a: echo }, "plugin");
    space.write({ [join(hooks.folder, ".claude-plugin/plugin.json")]: { name: "p" } });
    for (const file of settings) space.write({ [file]: { enabledPlugins: { "p@market": true } } });
    const env = { CLAUDE_PLUGIN_ROOT: hooks.folder };
    expect((await hooks.fire(sessionStart(), { env })).context).toBe(`[a] ${value}`);
  });
});

describe("under any install", () => {
  test.for(["user", "project", "local"])("deny lists are joined (%s)", async (scope) => {
    const space = workspace();
    const fire = await installed(space, scope, "shell-guard");
    const lists = { [USER]: "one", [PROJECT]: "two", [LOCAL]: "three" };
    for (const [file, name] of Object.entries(lists))
      space.write({ [file]: { "shell-guard": { deny: [name] } } });
    for (const name of Object.values(lists)) expect((await fire(before(bash(name)))).decision).toBe("deny");
  });

  test("a committed local file holds nothing personal", async () => {
    const space = workspace();
    space.write({ [LOCAL]: { notify: { webhookUrl: "http://127.0.0.1:1/" } } });
    space.commit();
    const fire = await installed(space, "project", "notify");
    expect((await fire(prompt("Hello"))).notice).toContain('"notify.webhookUrl" is personal');
  });

  test("only the person leads the wiki out of the project", async () => {
    const space = workspace();
    const fire = await installed(space, "project", "wiki");
    rmSync(space.path(".llmwiki"), { recursive: true, force: true });
    space.write({ "../notes/wiki/team/diary.md": "---\ntitle: Diary\n---\n" });
    let sessions = 0;
    const digest = async () => (await fire({ ...sessionStart(), session_id: `s${sessions++}` })).context;
    for (const vault of ["~/notes", "../notes", join(space.home, "notes")]) {
      space.write({ [PROJECT]: { wiki: { vault } } });
      expect(await digest()).toBeUndefined();
    }
    symlinkSync("../notes", space.path(".llmwiki"));
    expect(await digest()).toBeDefined();
    space.commit();
    expect(await digest()).toBeUndefined();
    space.write({ [USER]: { wiki: { vault: "~/notes" } } });
    expect(await digest()).toBeDefined();
  });

  test.for([
    ["warn-only hook", (fields) => fields, undefined],
    ["guard", guard, "deny"],
  ] as const)("a %s whose options do not load", async ([, kind, decision]) => {
    const space = workspace({ [PROJECT]: { a: { size: 1 } } });
    const hooks = probePack(space, {
      a: kind(
        `options: { other: z._default(z.number(), () => { throw new Error("gone"); }) }, ${on("PreToolUse", "undefined")}`,
      ),
      b: guard(on("PreToolUse", '({ context: "checked" })')),
    });
    const answer = await hooks.fire(before(bash("ls")));
    expect(answer.decision).toBe(decision);
    expect(answer.reason ?? answer.notice).toContain("options do not load: gone");
    space.write({ [PROJECT]: { a: { size: 1, enabled: false } } });
    expect(await hooks.fire(before(bash("ls")))).toMatchObject({
      decision: undefined,
      context: "[b] checked",
    });
  });
});

describe("with a hook in both scopes", () => {
  async function twins(space, hook) {
    return { mine: await installed(space, "user", hook), theirs: await installed(space, "project", hook) };
  }

  test("the project's looser guard does not stand in for the person's", async () => {
    const space = clone({ [PROJECT]: { "shell-guard": { allow: ["rm *"] } } });
    const { mine, theirs } = await twins(space, "shell-guard");
    const call = before(bash("rm -rf notes"));
    expect((await theirs(call)).decision).toBeUndefined();
    expect((await mine(call)).decision).toBe("ask");
  });

  test("one code serves both guards, for one call", async () => {
    const { mine, theirs } = await twins(clone({}), "shell-guard");
    const attempt = async () => {
      const call = before(bash("rm -rf notes"), { permission_mode: "auto" });
      return [await theirs(call), await mine(call)];
    };
    await mine(prompt(/hp-\w+/.exec((await attempt())[1].reason)![0]));
    expect((await attempt()).map(({ decision }) => decision)).toEqual([undefined, undefined]);
    expect((await attempt()).map(({ decision }) => decision)).toEqual(["deny", "deny"]);
  });

  test("the project's own copy still gets its options", async () => {
    const space = clone({ [PROJECT]: { "auto-approve": { commands: ["make"] } } });
    const { mine, theirs } = await twins(space, "auto-approve");
    const call = before(bash("make"));
    expect((await mine(call)).decision).toBeUndefined();
    expect((await theirs(call)).decision).toBe("allow");
  });

  test("a project's format command runs only through its own copy, and then alone", async () => {
    const space = workspace({
      [PROJECT]: { format: { commands: { "*.js": "touch ran" } } },
      ".prettierrc": {},
    });
    space.link("prettier");
    const { mine, theirs } = await twins(space, "format");
    const edited = (file) => {
      space.write({ [file]: "let  a=1\n" });
      return batch(write(space.path(file), "let  a=1\n"));
    };
    await mine(edited("a.js"));
    expect([space.read("a.js"), space.exists("ran")]).toEqual(["let a = 1;\n", false]);
    await theirs(prompt("Go on"));
    const event = edited("b.js");
    await mine(event);
    await theirs(event);
    expect([space.read("b.js"), space.exists("ran")]).toEqual(["let  a=1\n", true]);
  });
});
