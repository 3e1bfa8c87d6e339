import { join } from "node:path";
import { expect, test } from "vitest";
import { claudeProgram, clientEnv, runClaude } from "../support/claude.ts";
import { bundledHooks } from "../support/installing.ts";
import { throughMod } from "../support/mod.ts";
import { install, packedHookpack } from "../support/packed.ts";
import { bash } from "../../hooks/lib/testing/payloads.ts";
import { runProgram } from "../support/run.ts";
import { workspace } from "../support/workspace.ts";

const TEAM = { extends: ["safety-preset"], hooks: { "session-context": { commits: 1 } } };

async function withPlugin(preset) {
  const space = workspace({ "team.json": TEAM });
  for (const subject of ["Wombat", "Quokka"]) space.commit(subject);
  const folder = join(space.home, `the "$plugin"`);
  const way = throughMod ? [] : ["--no-mod"];
  expect(await packedHookpack(space, ["plugin", preset, folder, ...way])).toMatchObject({ code: 0 });
  const env = clientEnv(space, "http://127.0.0.1:1");
  const client = (...args) => runProgram(claudeProgram, ["plugin", ...args], { cwd: space.project, env });
  return { space, folder, client };
}

test.for(["typescript-preset", "wiki-preset"])("%s passes the client's validation", async (preset) => {
  const { folder, client } = await withPlugin(preset);
  for (const manifest of ["marketplace.json", "plugin.json"]) {
    const run = await client("validate", join(folder, ".claude-plugin", manifest));
    expect(run).toMatchObject({ code: 0, stdout: expect.stringMatching(/Validation passed$/m) });
  }
});

test("under --plugin-dir it guards, with the preset's options", async () => {
  const { space, folder } = await withPlugin("team.json");
  space.write({ "notes/draft.txt": "Not committed" });
  const run = await runClaude(space, { flags: ["--plugin-dir", folder], steps: [bash("rm -rf notes")] });
  expect(space.exists("notes/draft.txt")).toBe(true);
  expect(run.saw).toContain("[shell-guard]");
  expect(run.hookRuns[0].stdout).toContain("Quokka");
  expect(run.hookRuns[0].stdout).not.toContain("Wombat");
});

test("installed from its marketplace, beside the same hooks in settings, it does not act twice", async () => {
  const { space, folder, client } = await withPlugin("team.json");
  expect(await client("marketplace", "add", folder)).toMatchObject({ code: 0 });
  expect(await client("install", "hookpack-team@hookpack-team")).toMatchObject({ code: 0 });
  await install(space, "session-context");
  const starts = (await runClaude(space, {})).hookRuns.filter(
    ({ hook_event }) => hook_event === "SessionStart",
  );
  expect(starts).toHaveLength(2);
  expect(starts.filter(({ stdout }) => stdout.includes("Quokka"))).toHaveLength(1);
});

test("the plugin's version changes with its content, and what it no longer needs goes", async () => {
  const { space, folder } = await withPlugin("team.json");
  const version = () => JSON.parse(space.read(join(folder, ".claude-plugin/plugin.json"))).version;
  const first = version();
  space.write({ "team.json": { hooks: TEAM.hooks } });
  await packedHookpack(space, ["plugin", "team.json", folder]);
  expect(version()).not.toBe(first);
  expect(bundledHooks(space, join(folder, "hookpack"))).toEqual(Object.keys(TEAM.hooks).sort());
});
