import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  bundledHooks,
  hookpackAsUser,
  pretendClient,
  runEntry,
  SETTINGS,
  snapshot,
  succeed,
  wiringsIn,
} from "../../support/installing.ts";
import { hookpack } from "../../support/run.ts";
import { workspace } from "../../support/workspace.ts";

const START = { hook_event_name: "SessionStart", source: "startup" };
const THEIRS = { model: "opus", hooks: { Stop: [{ hooks: [{ type: "command", command: "say done" }] }] } };
const eventsIn = (space, file?): string[] => wiringsIn(space, file).map(({ event }) => event);
const on = (space, event, file?) => wiringsIn(space, file).find((wiring) => wiring.event === event);

describe("install, install again, uninstall", () => {
  test.for([
    ["no settings", {}],
    ["an empty file", { [SETTINGS]: "" }],
    [
      "a BOM, CRLF and tabs",
      { [SETTINGS]: `\uFEFF${JSON.stringify(THEIRS, null, "\t").replaceAll("\n", "\r\n")}` },
    ],
    ["options of the user's", { ".claude/hookpack.json": '{"notify":{"enabled":false}}' }],
  ] as const)("with %s", async ([, files]) => {
    const space = workspace(files);
    const before = snapshot(space.root);
    await succeed(space, "install", "safety-preset");
    const installed = snapshot(space.root);
    expect(await succeed(space, "install", "safety-preset")).toContain("Nothing to change");
    expect(snapshot(space.root)).toEqual(installed);
    await succeed(space, "uninstall");
    expect(snapshot(space.root)).toEqual(before);
  });

  test.for(["project", "local", "user"])("in %s scope, under a path with odd characters", async (scope) => {
    const space = workspace({}, { name: `it's "$HOME" \`é\` [a]` });
    Object.assign(space.env, { CLAUDE_CONFIG_DIR: join(space.home, 'con fig "$x"') });
    mkdirSync(space.path(".claude"));
    const before = snapshot(space.root);
    await succeed(space, "install", "session-context", "--scope", scope);
    const file =
      { project: SETTINGS, local: ".claude/settings.local.json" }[scope] ?? '../con fig "$x"/settings.json';
    const elsewhere = scope === "project" ? {} : { CLAUDE_PROJECT_DIR: space.path(".claude") };
    const state = { HOOKPACK_STATE_DIR: join(workspace().root, "state") };
    expect(
      (await runEntry(space, on(space, "SessionStart", file), START, { ...elsewhere, ...state })).stdout,
    ).toContain("First");
    expect(space.git("status", "--porcelain") === "").toBe(scope !== "project");
    await succeed(space, "uninstall", "--scope", scope);
    expect(snapshot(space.root)).toEqual(before);
  });

  test("a symlink and a file mode survive", async () => {
    const space = workspace({ "dotfiles/settings.json": THEIRS, ".claude/keep": "" });
    symlinkSync("../dotfiles/settings.json", space.path(SETTINGS));
    chmodSync(space.path(SETTINGS), 0o600);
    const before = snapshot(space.project);
    await succeed(space, "install", "session-context");
    expect(lstatSync(space.path(SETTINGS)).isSymbolicLink()).toBe(true);
    expect(statSync(space.path(SETTINGS)).mode & 0o777).toBe(0o600);
    await succeed(space, "uninstall");
    expect(snapshot(space.project)).toEqual(before);
  });
});

test("one entry an event, in running order, and only a guard's entries fail closed", async () => {
  const space = workspace();
  await succeed(space, "install", "typescript-preset");
  // Only the hiding of secrets has entries of its own, since the agent waits for it and not for the rest.
  const events = eventsIn(space);
  expect(events.filter((event, index) => events.indexOf(event) < index).sort()).toEqual([
    "PostToolUse",
    "PostToolUseFailure",
  ]);
  expect(on(space, "PostToolBatch").entry.command).toMatch(
    / PostToolBatch .*format lint typecheck activity-log; .*CLAUDE_PROJECT_DIR.*\/.claude\/hookpack"/,
  );
  const matcher = new RegExp(on(space, "PreToolUse").matcher);
  for (const tool of ["Bash", "Read", "Write", "mcp__db__query"]) expect(tool).toMatch(matcher);
  expect("WebFetch").not.toMatch(matcher);
  const failClosed = wiringsIn(space).filter(({ entry }) => entry.onFailure);
  expect(failClosed.map(({ event }) => event)).toEqual(["PreToolUse", "PreSkillShellCommand"]);
  await succeed(space, "uninstall", "shell-guard", "secret-guard", "protect-files");
  expect(space.read(SETTINGS)).not.toContain("onFailure");
});

test("a clone works with nothing but Node, whatever the project ignores or converts", async () => {
  const space = workspace({ ".gitignore": "lib/\n*.lock\n", ".gitattributes": "* text eol=crlf\n" });
  await succeed(space, "install", "session-context");
  space.commit();
  expect(() => space.git("grep", "-F", space.root)).toThrow();
  rmSync(space.path(".claude"), { recursive: true });
  space.git("checkout", ".");
  expect((await runEntry(space, on(space, "SessionStart"), START)).stdout).toContain("First");
  expect(await succeed(space, "update")).toContain("Nothing to change");
});

test("removing a preset keeps the hooks that something else needs", async () => {
  const space = workspace();
  await succeed(space, "install", "python-preset", "safety-preset", "notify");
  await succeed(space, "uninstall", "python-preset");
  expect(bundledHooks(space)).toEqual(["notify", "protect-files", "secret-guard", "shell-guard"]);
  expect(space.read(SETTINGS)).not.toContain("format");
});

test("options written after the install outlive it", async () => {
  const space = workspace();
  await succeed(space, "install", "session-context");
  const mine = { "session-context": { commits: 9 } };
  space.write({ ".claude/hookpack.json": { ...JSON.parse(space.read(".claude/hookpack.json")), ...mine } });
  await succeed(space, "uninstall");
  expect(JSON.parse(space.read(".claude/hookpack.json"))).toEqual(mine);
});

test("without its lock, an install is still found and removed", async () => {
  const space = workspace({ [SETTINGS]: THEIRS });
  await succeed(space, "install", "session-context");
  rmSync(space.path(".claude/hookpack/hookpack.lock"));
  await succeed(space, "uninstall");
  expect(space.git("status", "--porcelain")).toBe("");
});

test("update mends local entries after the project has moved", async () => {
  const space = workspace();
  await succeed(space, "install", "session-context", "--scope", "local");
  const moved = join(space.home, "moved");
  renameSync(space.project, moved);
  expect(await hookpack(space, ["update"], { cwd: moved })).toMatchObject({ code: 0 });
  expect(wiringsIn(space, "../moved/.claude/settings.local.json").map(({ entry }) => entry.command)).toEqual([
    expect.stringContaining(moved),
  ]);
});

test("a dry run prints the lines that a real one writes, and writes nothing", async () => {
  const space = workspace({ [SETTINGS]: THEIRS });
  const before = snapshot(space.root);
  const { stdout } = await hookpack(space, ["install", "safety-preset", "--dry-run"]);
  expect(snapshot(space.root)).toEqual(before);
  await succeed(space, "install", "safety-preset");
  const added = (diff) => diff.slice(diff.lastIndexOf("+++")).match(/^\+ .*"command".*/gm);
  expect(added(stdout)).toEqual(added(space.git("diff", SETTINGS)));
  expect(stdout).toMatch(/create .claude\/hookpack\/hooks \(\d+ KB\)/);
});

test.for([
  [{ [SETTINGS]: '{\n  "a": 1,\n}' }, [], 1, /settings.json:2: .*trailing comma/],
  [{ [SETTINGS]: Buffer.from("\uFEFF{}", "utf16le") }, [], 1, /settings.json:1: this is not UTF-8/],
  [{ ".claude/hookpack.json": "{ mine: 1 }" }, [], 1, /hookpack.json:1: .*double quotes/],
  [{ ".claude/hookpack/hookpack.lock": { format: 99 } }, [], 1, /newer hookpack/],
  [
    { ".claude/hookpack/hookpack.lock": { format: 1, version: "0.1.0", bundles: [], files: { "../a": "" } } },
    [],
    1,
    /lock:\d+: files/,
  ],
  [{ ".claude/settings.local.json": {} }, ["--scope", "local"], 1, /git rm --cached/],
  [{}, ["typscript-preset"], 2, /Did you mean "typescript-preset"/],
  [{}, ["--scope", "locl"], 2, /Did you mean "local"/],
  [{}, ["--scope", "global"], 2, /Did you mean "user"/],
  [{}, ["--project", ".."], 2, /--scope user/],
] as const)("refuses and writes nothing: %#", async ([files, args, code, message]) => {
  const space = workspace(files);
  const before = snapshot(space.root);
  const run = await hookpack(space, ["install", "session-context", ...args]);
  expect(run).toMatchObject({ code, stderr: expect.stringMatching(message) });
  expect(snapshot(space.root)).toEqual(before);
});

test("settings that link into a read-only folder, as under Nix, stop an install before it writes", async () => {
  const space = workspace({ "../store/settings.json": {}, ".claude/keep": "" });
  symlinkSync(space.path("../store/settings.json"), space.path(SETTINGS));
  chmodSync(space.path("../store"), 0o555);
  const before = snapshot(space.root);
  const run = await hookpackAsUser(space, "install", "notify");
  const after = snapshot(space.root);
  chmodSync(space.path("../store"), 0o755);
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining("settings.json is read-only") });
  expect(after).toEqual(before);
});

test("without a name or a terminal, it names the preset that fits", async () => {
  const run = await hookpack(workspace({ "pyproject.toml": "" }), ["install"]);
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining("hookpack install python-preset") });
});

test("the summary says what is missing, and how to mend it", async () => {
  const space = workspace({
    "package.json": {},
    "pnpm-lock.yaml": "",
    ".gitignore": ".claude/*\n!.claude/settings.json\n",
    [SETTINGS]: { disableAllHooks: true, hooks: { PreToolUse: [{ matcher: {}, hooks: [] }] } },
  });
  const summary = await succeed(space, "install", "format");
  for (const part of [
    "pnpm add -D prettier",
    "disableAllHooks",
    "until line 6",
    "git add --force",
    "subfolder",
  ]) {
    expect(summary).toContain(part);
  }
});

describe("other clients", () => {
  test("--compat puts PostToolUse in place of PostToolBatch, until --no-compat", async () => {
    const space = workspace();
    await succeed(space, "install", "format", "--compat");
    await succeed(space, "install", "shell-guard");
    expect(eventsIn(space)).toContain("PostToolUse");
    expect(eventsIn(space).join()).not.toContain("PostToolBatch");
    expect((await hookpack(space, ["doctor"])).stdout.replace(/\s+/g, " ")).toContain("loads the mod once");
    await succeed(space, "update", "--no-compat");
    expect(eventsIn(space)).toContain("PostToolBatch");
  });

  test.for([
    ["2.1.200", true],
    ["2.1.358", false],
  ] as const)("client %s gets the same entries, and is told what it lacks", async ([version, isTold]) => {
    const space = workspace();
    pretendClient(space, version);
    const summary = await succeed(space, "install", "typecheck", "protect-files");
    expect(eventsIn(space)).toEqual(expect.arrayContaining(["PostToolBatch", "PreSkillShellCommand"]));
    expect(summary.includes("too old for PreSkillShellCommand. claude update")).toBe(isTold);
  });

  test("a client that is too old is refused with the version that is needed, but can uninstall", async () => {
    const space = workspace();
    await succeed(space, "install", "notify");
    const before = snapshot(space.project);
    pretendClient(space, "2.1.100");
    expect(await hookpack(space, ["install", "format"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("needs Claude Code 2.1.118 or later, and yours is 2.1.100"),
    });
    expect(snapshot(space.project)).toEqual(before);
    await succeed(space, "uninstall");
    expect(space.exists(".claude")).toBe(false);
  });

  test.for([
    ["2.0.0", false],
    ["2.1.200", true],
  ] as const)(
    "a lock that 0.1.0 wrote for client %s keeps its kind of entries",
    async ([compat, hasBatches]) => {
      const space = workspace();
      await succeed(space, "install", "format");
      const lock = ".claude/hookpack/hookpack.lock";
      space.write({ [lock]: { ...JSON.parse(space.read(lock)), compat } });
      await succeed(space, "update");
      expect(eventsIn(space).includes("PostToolBatch")).toBe(hasBatches);
    },
  );
});

test("installs at the same moment lose nothing", async () => {
  const space = workspace({ [SETTINGS]: THEIRS });
  const hooks = ["notify", "session-context", "format", "protect-files"];
  await Promise.all(hooks.map((hook) => succeed(space, "install", hook)));
  for (const hook of hooks) expect(space.read(SETTINGS)).toContain(hook);
  await succeed(space, "uninstall");
  expect(space.git("status", "--porcelain")).toBe("");
});

test("running a command again clears the draft that its kill left", async () => {
  const space = workspace({ [SETTINGS]: "{}" });
  space.write({ [`${SETTINGS}.99999999-k3j9x0.hookpack.tmp`]: "{" });
  await succeed(space, "install", "notify");
  await succeed(space, "uninstall");
  expect(space.git("status", "--porcelain")).toBe("");
});

test("a local install beside the project's uses the project's Skills", async () => {
  const space = workspace();
  await succeed(space, "install", "wiki-preset");
  space.commit();
  await succeed(space, "install", "wiki-preset", "--scope", "local");
  expect(space.git("status", "--porcelain")).toBe("");
  await succeed(space, "uninstall", "--scope", "local");
  expect(space.git("status", "--porcelain", "--ignored")).toBe("");
});

test("permissions that the client adds to local settings stay, and stay out of git", async () => {
  const space = workspace();
  const file = ".claude/settings.local.json";
  await succeed(space, "install", "notify", "--scope", "local");
  space.write({ [file]: { ...JSON.parse(space.read(file)), permissions: {} } });
  await succeed(space, "uninstall");
  expect(JSON.parse(space.read(file))).toEqual({ permissions: {} });
  expect(space.git("status", "--porcelain")).toBe("");
});

test("an empty home folder outlives a user install", async () => {
  const space = workspace();
  space.env.HOME = space.env.USERPROFILE = join(space.root, "bare");
  mkdirSync(space.env.HOME);
  await succeed(space, "install", "notify", "--scope", "user");
  await succeed(space, "uninstall", "--scope", "user");
  expect(snapshot(space.env.HOME)).toEqual({});
});

test("a local install leaves git's exclude file, also after an editor has saved that with CRLF", async () => {
  const space = workspace();
  const exclude = ".git/info/exclude";
  space.write({ [exclude]: "mine\n" });
  await succeed(space, "install", "notify", "--scope", "local");
  space.write({ [exclude]: space.read(exclude).replaceAll("\n", "\r\n") });
  await succeed(space, "uninstall");
  expect(space.read(exclude)).toBe("mine\r\n");
});

test.for([
  ["a byte order mark", Buffer.from("\uFEFFmine.txt\r\n")],
  ["a line in Latin-1", Buffer.from("mine.txt\ncafé.txt\n", "latin1")],
] as const)("git's exclude file keeps working with %s", async ([, bytes]) => {
  const space = workspace({ "größe/.claude/.keep": "" });
  space.write({ ".git/info/exclude": bytes, "mine.txt": "private" });
  await succeed(space, "install", "notify", "--scope", "local", "--project", "größe");
  expect(space.git("status", "--porcelain")).toBe("");
  await succeed(space, "uninstall", "--project", "größe");
  expect(readFileSync(space.path(".git/info/exclude"))).toEqual(bytes);
});

test("an uninstall in one worktree leaves another's personal files hidden", async () => {
  const space = workspace({ "a.txt": "a" });
  const exclude = space.read(".git/info/exclude");
  space.git("worktree", "add", "../other");
  for (const folder of [".", "../other"])
    await succeed(space, "install", "notify", "--scope", "local", "--project", folder);
  await succeed(space, "uninstall", "--project", "../other");
  expect(space.git("status", "--porcelain")).toBe("");
  await succeed(space, "uninstall");
  expect(space.read(".git/info/exclude")).toBe(exclude);
});

test("a folder of agents that cannot be read, or a link that loops, stops no command", async () => {
  const hooks = "hooks:\n  Stop:\n    - hooks: [{ type: command, command: 'true' }]";
  const space = workspace({ "team/a.md": `---\n${hooks}\n---\n`, ".claude/agents/private/b.md": "" });
  symlinkSync("../../team", space.path(".claude/agents/team"));
  symlinkSync(".", space.path("team/again"));
  chmodSync(space.path(".claude/agents/private"), 0);
  const [disable, doctor] = [
    await hookpackAsUser(space, "disable", "notify"),
    await hookpackAsUser(space, "doctor", "--json"),
  ];
  chmodSync(space.path(".claude/agents/private"), 0o755);
  expect(disable).toMatchObject({ code: 0, stderr: "" });
  expect(JSON.parse(doctor.stdout).hooks).toMatchObject([{ file: ".claude/agents/team/a.md" }]);
});
