import { join } from "node:path";
import { expect, test } from "vitest";
import { claudeProgram, clientEnv, runClaude } from "../support/claude.ts";
import { SETTINGS, snapshot } from "../support/installing.ts";
import { install, packedHookpack } from "../support/packed.ts";
import { bash, write } from "../../hooks/lib/testing/payloads.ts";
import { runProgram } from "../support/run.ts";
import { repository, workspace } from "../support/workspace.ts";

const ODD_NAME = `it's "$HOME" \`é\``;
const timesHeard = (run) => run.saw.split("[session-context]").length - 1;

test.for(["project", "local", "user", "project local user"])(
  "installed in %s, a hook acts once",
  async (list) => {
    const scopes = list.split(" ");
    const space = workspace({}, { name: ODD_NAME });
    for (const scope of scopes) await install(space, "session-context", "--scope", scope);
    const run = await runClaude(space, {});
    expect(run.hookRuns.filter(({ hook_event }) => hook_event === "SessionStart")).toHaveLength(
      scopes.length,
    );
    expect(timesHeard(run)).toBe(1);
  },
);

test("from a subfolder, project entries do not load and local ones do", async () => {
  const space = workspace({ "web/a.txt": "" });
  await install(space, "session-context");
  expect(timesHeard(await runClaude(space, { cwd: space.path("web") }))).toBe(0);
  await install(space, "session-context", "--scope", "local");
  expect(timesHeard(await runClaude(space, { cwd: space.path("web") }))).toBe(1);
});

test("after a session with the whole preset, uninstall restores the project byte for byte", async () => {
  const space = workspace({ [SETTINGS]: '{\r\n\t"env": {}\r\n}' });
  const before = snapshot(space.project);
  await install(space, "typescript-preset");
  const run = await runClaude(space, { steps: [bash("ls")] });
  expect(new Set(run.hookRuns.map(({ outcome }) => outcome))).toEqual(new Set(["success"]));
  await packedHookpack(space, ["uninstall"]);
  expect(snapshot(space.project)).toEqual(before);
});

test("entries are found after the client itself has rewritten the settings", async () => {
  const space = workspace({ [SETTINGS]: '{"env":{"A":"1"}}' });
  await install(space, "safety-preset", join(repository, "examples/audit-webhook.json"));
  const ours = space.read(SETTINGS);
  await packedHookpack(space, ["plugin", "notify", "../market"]);
  const env = clientEnv(space, "http://127.0.0.1:1");
  await runProgram(claudeProgram, ["plugin", "marketplace", "add", "../market", "--scope", "project"], {
    cwd: space.project,
    env,
  });
  expect(space.read(SETTINGS)).not.toBe(ours);
  expect((await packedHookpack(space, ["update"])).stdout).toContain("Nothing to change");
  await packedHookpack(space, ["uninstall"]);
  expect(Object.keys(JSON.parse(space.read(SETTINGS))).sort()).toEqual(["env", "extraKnownMarketplaces"]);
});

test("with --compat, an edit is formatted after its own call", async () => {
  const space = workspace({ "package.json": {}, ".prettierrc": {}, ".gitignore": "node_modules\n" });
  space.link("prettier");
  await install(space, "typescript-preset", "--compat");
  const run = await runClaude(space, { steps: [write(space.path("a.ts"), "const  a=1"), bash("cat a.ts")] });
  expect(run.toolCalls[1].text).toContain("const a = 1;");
});
