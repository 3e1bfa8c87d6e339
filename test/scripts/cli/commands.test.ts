import { readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { findWirings } from "../../../scripts/cli/client/settings.ts";
import { VERBS } from "../../../scripts/cli/verbs.ts";
import { runEntry, snapshot, succeed, wiringsIn } from "../../support/installing.ts";
import { hookpack, standalone } from "../../support/run.ts";
import { workspace } from "../../support/workspace.ts";

const START = { hook_event_name: "SessionStart", source: "startup" };

test("help lists the CLI's verbs and the hooks', and a slip gets a suggestion", async () => {
  const space = workspace({}, { git: false });
  const help = await succeed(space, "--help");
  for (const name of [...VERBS.map((verb) => verb.name), "undo", "sandbox"])
    expect(help).toContain(` ${name} `);
  expect(await succeed(space, "copy", "--help")).toContain("Example: hookpack copy shell-guard");
  for (const [typed, meant] of [
    ["instal", "install"],
    ["explian", "explain"],
  ]) {
    expect(await hookpack(space, [typed])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`"${meant}"?`),
    });
  }
});

test("disable silences one hook for one person, and enable leaves no trace", async () => {
  const space = workspace();
  await succeed(space, "install", "session-context");
  space.commit();
  const before = snapshot(space.project);
  await succeed(space, "disable", "session-context");
  expect(await runEntry(space, wiringsIn(space)[0], START)).toMatchObject({ code: 0, stdout: "" });
  expect(space.git("status", "--porcelain")).toBe("");
  await succeed(space, "enable", "session-context");
  expect(snapshot(space.project)).toEqual(before);
});

test.for([
  "// Later.\n",
  "// Later.",
  "\uFEFF/* a */\r\n// b\r\n\r\n",
  "\uFEFF// a\r\n// b",
  "// Ours.\n{}\n",
  "\uFEFF// Ours.\r\n\r\n{}\r\n",
])("disable, then enable, gives back options that hold only comments: %j", async (text) => {
  const file = ".claude/hookpack.json";
  const space = workspace({ [file]: text });
  expect(await succeed(space, "disable", "notify", "lint", "--scope", "project")).toContain("lint is off");
  for (const hook of ["notify", "lint"]) await succeed(space, "enable", hook, "--scope", "project");
  expect(readFileSync(space.path(file), "utf8")).toBe(text);
});

test("enable overrules the project, and says when the environment overrules it", async () => {
  const space = workspace({ ".claude/hookpack.json": { notify: { enabled: false } } });
  await succeed(space, "enable", "notify");
  expect(JSON.parse(space.read(".claude/hookpack.local.json"))).toEqual({ notify: { enabled: true } });
  const run = await hookpack(space, ["enable", "notify"], { env: { HOOKPACK_DISABLE: "notify" } });
  expect(run).toMatchObject({ code: 1, stdout: expect.stringContaining("HOOKPACK_DISABLE") });
});

test("enable does not call a hook on that is not installed", async () => {
  const { stdout } = await hookpack(workspace(), ["enable", "auto-approve"]);
  expect(stdout).toMatch(/hookpack\s+install\s+auto-approve/);
});

test("list gives sizes, scopes and switches", async () => {
  const space = workspace();
  await succeed(space, "install", "safety-preset");
  await succeed(space, "install", "shell-guard", "--scope", "user");
  await succeed(space, "disable", "shell-guard");
  const { presets, hooks } = JSON.parse(await succeed(space, "list", "--json"));
  expect(presets.filter(({ installed }) => installed.length > 0)).toMatchObject([{ name: "safety-preset" }]);
  expect(hooks.find(({ name }) => name === "shell-guard")).toMatchObject({
    installed: ["project", "user"],
    enabled: false,
    bytes: statSync(standalone("shell-guard")).size,
  });
  expect(await succeed(space, "list")).toMatch(
    /shell-guard .*? \(\d+ KB; installed: project, user; switched off\)/,
  );
});

test("a user-scope hook that only the project switches off is reported as on", async () => {
  const space = workspace({ ".claude/hookpack.json": { "protect-files": { enabled: false } } });
  const off = /switched off/i;
  expect(await succeed(space, "install", "protect-files", "--scope", "user")).not.toMatch(off);
  expect(await succeed(space, "list")).not.toMatch(off);
  const { hooks } = JSON.parse((await hookpack(space, ["doctor", "--json"])).stdout);
  expect(hooks[0].switchedOff).toEqual([]);
  expect(await hookpack(space, ["disable", "protect-files", "--scope", "project"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("still on for you"),
  });
  await succeed(space, "disable", "protect-files");
  expect(await succeed(space, "list")).toMatch(off);
});

test("update mends a bundle that was emptied, as the refusal says it will", async () => {
  const space = workspace();
  await succeed(space, "install", "protect-files");
  const bundle = space.read(".claude/hookpack/hooks");
  space.write({ ".claude/hookpack/hooks": "" });
  await succeed(space, "update");
  expect(space.read(".claude/hookpack/hooks") === bundle).toBe(true);
});

test("copy prints an entry that runs, and never replaces a changed file unasked", async () => {
  const space = workspace();
  const [wiring] = findWirings(
    JSON.parse(await succeed(space, "copy", "session-context", "my $hooks", "--json")),
  );
  expect((await runEntry(space, wiring!, START)).stdout).toContain("First");
  space.write({ "my $hooks/session-context.cjs": "mine" });
  expect(await hookpack(space, ["copy", "session-context", "my $hooks"])).toMatchObject({ code: 1 });
  expect(space.read("my $hooks/session-context.cjs")).toBe("mine");
});

test("copy --json prints only the entry in a dry run too", async () => {
  const space = workspace();
  const { stdout } = await hookpack(space, ["copy", "notify", "tools", "--json", "--dry-run"]);
  expect(findWirings(JSON.parse(stdout)).length).toBeGreaterThan(0);
  expect(space.exists("tools")).toBe(false);
});

test("no entry has two backslashes in a row, of which Git Bash would make one", async () => {
  const space = workspace();
  await succeed(space, "install", "typescript-preset");
  const wirings = findWirings(JSON.parse(space.read(".claude/settings.json")));
  expect(wirings.map(({ entry }: any) => entry.command).join()).toMatch(/^(?![^]*\\\\)[^]*\\/);
});

test.for([
  ["linux", "subfolders included"],
  ["win32", "in the project's root only"],
])("on %s, local scope is said to hold %s", async ([platform, reach]) => {
  const space = workspace({
    "../as.cjs": `Object.defineProperty(process, "platform", { value: "${platform}" });`,
  });
  const env = { NODE_OPTIONS: `--require ${space.path("../as.cjs")}`, TEMP: space.env.TMPDIR };
  const { stdout } = await hookpack(space, ["install", "session-context", "--scope", "local"], { env });
  expect(stdout.replaceAll("\n", " ")).toContain(reach);
});

test("copy --source gives the hook's TypeScript", async () => {
  const space = workspace();
  await succeed(space, "copy", "protect-files", ".", "--source");
  expect(space.exists("protect-files.cjs")).toBe(false);
  expect(space.read("protect-files.ts")).toContain('name: "protect-files"');
});

test("a preset in a hook's place is named as one", async () => {
  const run = await hookpack(workspace(), ["disable", "safety-preset"]);
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining("safety-preset is a preset") });
});

test("plugin says that it keeps a file which you edited", async () => {
  const space = workspace({}, { git: false });
  await succeed(space, "plugin", "protect-files", "out");
  space.write({ "out/hookpack.json": { mine: {} } });
  expect(await succeed(space, "plugin", "protect-files", "out")).toContain("Kept out/hookpack.json");
});
