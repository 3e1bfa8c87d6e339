import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { runEntry, snapshot, succeed, wiringsIn } from "../../support/installing.ts";
import { hookpack } from "../../support/run.ts";
import { workspace } from "../../support/workspace.ts";

const [CODEX, GEMINI] = [".codex/hooks.json", ".gemini/settings.json"];
const BOTH = ["--agents", "codex,gemini"];
const THEIRS = { hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "their-hook" }] }] } };
const shell = (command) => ({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } });

test("the person's settings survive, twice changes nothing, and uninstall restores the bytes", async () => {
  const space = workspace({ [CODEX]: THEIRS, [GEMINI]: '{\r\n\t// Ours\r\n\t"ui": {} // too\r\n}\r\n' });
  mkdirSync(space.path(".agents"));
  const before = snapshot(space.project);
  const preview = await succeed(space, "install", "wiki-preset", ...BOTH, "--dry-run");
  for (const file of [CODEX, GEMINI, ".agents/skills/wiki-query/SKILL.md"]) expect(preview).toContain(file);
  expect(snapshot(space.project)).toEqual(before);

  expect(await succeed(space, "install", "wiki-preset", ...BOTH)).toContain("/hooks");
  expect(wiringsIn(space, CODEX)[0].entry.command).toBe("their-hook");
  expect(space.read(GEMINI)).toMatch(/\/\/ Ours[^]*"timeout": 3600000/);
  expect(space.read(".agents/skills/wiki-query/SKILL.md")).not.toMatch(/CLAUDE_SKILL_DIR|\$ARGUMENTS/);
  const installed = snapshot(space.project);
  await succeed(space, "install", "wiki-preset", ...BOTH);
  await succeed(space, "update");
  expect(snapshot(space.project)).toEqual(installed);

  await succeed(space, "uninstall");
  rmSync(space.path(".llmwiki"), { recursive: true });
  expect(snapshot(space.project)).toEqual(before);
});

test("Codex's entries stay as they were reviewed, and follow what is installed and switched on", async () => {
  const space = workspace({ ".env": "PASSWORD=not-for-the-model\n" });
  await succeed(space, "install", "session-context", "--agents", "codex");
  const reviewed = space.read(CODEX);
  const guarding = wiringsIn(space, CODEX).find(({ event }) => event === "PreToolUse");
  // A change here makes Codex skip the entry for everyone who has reviewed it.
  expect(guarding.entry).toEqual({
    type: "command",
    command: [
      `sh -c 'hp_root=\${PWD%/}; until [ -z "$hp_root" ] || grep -qs "hookpack $1" "$hp_root/.codex/hooks.json"; do hp_root=\${hp_root%/*}; done`,
      `hookpack=$hp_root/.claude/hookpack; [ -r "$hookpack/agents" ] && . "$hookpack/agents"; cd "$hp_root/.claude" 2>/dev/null`,
      `grep -s "set -- PreToolUse .*for guard in " "\${hookpack%/*}/settings.json" | { read hp_entry || exit 0`,
      `hp_entry=\${hp_entry#*set -- PreToolUse *for guard in }; eval "for guard in \${hp_entry%%; done*}; done"; }' hookpack PreToolUse --codex`,
    ].join("; "),
    timeout: 3600,
    onFailure: "block",
  });
  const answer = () => runEntry(space, guarding, shell("cat .env"));

  await succeed(space, "install", "secret-guard");
  expect(space.read(CODEX)).toBe(reviewed);
  expect((await answer()).stdout).toContain("[secret-guard]");
  rmSync(space.path(".claude/hookpack/hooks"));
  expect(await answer()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("[secret-guard] Stopped"),
  });
  await succeed(space, "disable", "secret-guard");
  expect(await answer()).toMatchObject({ code: 0, stdout: "" });

  rmSync(space.path(".claude/hookpack"), { recursive: true });
  await succeed(space, "update");
  expect(await answer()).toMatchObject({ code: 0, stdout: "{}\n" });
  expect(space.read(CODEX)).toBe(reviewed);
});

test.for([
  ["project", CODEX, "PreToolUse"],
  ["user", `../${GEMINI}`, "BeforeTool"],
] as const)(
  "without Node or scripts, only a guard that is on stops a call: %s",
  async ([scope, file, name]) => {
    const space = workspace({ "src/a": "" });
    const base = scope === "user" ? "../.claude" : ".claude";
    const answer = (env = {}, event: string = name) => {
      const { entry } = wiringsIn(space, file).find((each) => each.event === event);
      // The client may have been started below the root.
      const command = scope === "user" ? entry.command : `cd src; ${entry.command}`;
      return runEntry(space, { entry: { command } }, shell("ls"), env);
    };
    const faults = {
      "no Node": () => space.write({ [`${base}/hookpack/loader`]: "process.exit(127)" }),
      "scripts are missing": () => rmSync(space.path(`${base}/hookpack`), { recursive: true }),
    };
    // The person's own install lies above the project, and must not be taken for the project's.
    if (scope === "project") await succeed(space, "install", "notify", "--scope", "user", ...BOTH);
    for (const guards of [[], ["shell-guard", "rules"]]) {
      await succeed(space, "install", "notify", ...guards, "--scope", scope, ...BOTH);
      for (const [cause, breakIt] of Object.entries(faults)) {
        breakIt();
        expect(JSON.parse((await answer({}, "SessionStart")).stdout).systemMessage).toContain(cause);
        const { code, stderr } = await answer();
        expect(code).toBe(guards.length > 0 ? 2 : 0);
        if (guards.length === 0) continue;
        expect(stderr).toContain(cause);
        const [, names] = /HOOKPACK_DISABLE=(\S+)/.exec(stderr)!;
        expect(await answer({ HOOKPACK_DISABLE: names })).toEqual({ code: 0, stdout: "", stderr: "" });
        space.write({ ".claude/hookpack.local.json": { rules: { enabled: false } } });
        expect((await answer()).stderr).toContain("[shell-guard] Stopped");
        expect((await answer({ HOOKPACK_DISABLE: "shell-guard" })).code).toBe(0);
        rmSync(space.path(".claude/hookpack.local.json"));
      }
    }
  },
);

test("a client is added to and taken from a user's install, and doctor checks it", async () => {
  const space = workspace();
  space.env.GEMINI_CLI_HOME = space.path("../elsewhere");
  const file = "../elsewhere/.gemini/settings.json";
  await succeed(space, "install", "wiki-preset", "--scope", "user");
  const before = snapshot(space.home);
  await succeed(space, "update", "--agents", "gemini");
  expect(space.read("../.agents/skills/wiki-status/SKILL.md")).toContain("$HOME/.claude}/hookpack/hooks");
  const settings = space.read(file);

  space.write({ [file]: settings.replace("BeforeTool", "BeforeModel") });
  expect((await hookpack(space, ["doctor"])).stdout).toContain("The entries for BeforeTool are missing");
  space.write({ [file]: settings });
  await succeed(space, "uninstall", "--scope", "user", "--agents", "gemini");
  const withoutState = (files) => Object.entries(files).filter(([name]) => !name.startsWith(".local"));
  expect(withoutState(snapshot(space.home))).toEqual(withoutState(before));
});

test.for([
  [{ disabled: ["hookpack"] }, {}, "hooksConfig.disabled names hookpack"],
  [{}, { disabled: ["hookpack"] }, "hooksConfig.disabled names hookpack"],
  [{}, { enabled: false }, "hooksConfig.enabled is false"],
  [{ enabled: true }, { enabled: false, disabled: ["other"] }, undefined],
] as const)(
  "doctor sees Gemini CLI's hooks switched off: %j, and the user's %j",
  async ([own, users, problem]) => {
    const space = workspace({ [GEMINI]: { hooksConfig: own } });
    space.write({ [`../${GEMINI}`]: { hooksConfig: users } });
    await succeed(space, "install", "notify", "--agents", "gemini");
    expect(/hooksConfig\.[\w ]+/.exec((await hookpack(space, ["doctor"])).stdout)?.[0]).toBe(problem);
  },
);

test.for([
  [["notify", "--agents", "cursor"], "Cursor and Copilot CLI run Claude Code's entries"],
  [["notify", "--agents", "codex", "--scope", "local"], "no local settings"],
  [["notify", "--agents", "gemini"], "settings.json:1: not valid JSON"],
  [[], "hookpack install safety-preset --agents gemini"],
] as const)("install %j writes nothing, and says why", async ([args, cause]) => {
  const space = workspace({ [GEMINI]: "{" });
  const { code, stderr } = await hookpack(space, ["install", ...args]);
  expect([code === 0, space.exists(".claude")]).toEqual([false, false]);
  expect(stderr.replace(/\s+/g, " ")).toContain(cause);
});

test("where the clients share a folder of Skills through a link, Claude Code's Skills stay as they are", async () => {
  const space = workspace({ ".claude/skills/.keep": "", ".agents/.keep": "" });
  symlinkSync("../.claude/skills", space.path(".agents/skills"));
  const skill = ".claude/skills/wiki-query/SKILL.md";
  expect(await succeed(space, "install", "wiki-preset", ...BOTH)).toContain("variables are not filled in");
  expect(space.read(skill)).toContain("CLAUDE_SKILL_DIR");
  expect(await succeed(space, "update")).toContain("Nothing to change");
  await succeed(space, "uninstall", ...BOTH, "--yes");
  expect(space.read(skill)).toContain("CLAUDE_SKILL_DIR");
  await succeed(space, "uninstall");
  expect(space.exists(skill)).toBe(false);
});

test("a client whose settings are a link to Claude Code's is refused", async () => {
  const space = workspace({ ".claude/settings.json": {}, ".codex/.keep": "" });
  symlinkSync("../.claude/settings.json", space.path(CODEX));
  const before = snapshot(space.project);
  const run = await hookpack(space, ["install", "shell-guard", ...BOTH]);
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining("are one file, through a link") });
  expect(snapshot(space.project)).toEqual(before);
});
