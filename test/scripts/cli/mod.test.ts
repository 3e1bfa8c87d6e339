import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pretendClient, SETTINGS, snapshot, succeed } from "../../support/installing.ts";
import { trust } from "../../support/mod.ts";
import { hookpack } from "../../support/run.ts";
import { workspace } from "../../support/workspace.ts";

const FOLDER = ".claude/skills/hookpack";

test("--no-mod holds through later commands, until --mod", async () => {
  const space = workspace();
  await succeed(space, "install", "shell-guard");
  const withMod = snapshot(space.path(".claude"));
  await succeed(space, "update", "--no-mod");
  await succeed(space, "install", "shell-guard");
  await succeed(space, "update");
  expect(space.exists(".claude/skills")).toBe(false);
  await succeed(space, "update", "--mod");
  expect(snapshot(space.path(".claude"))).toEqual(withMod);
  expect(await hookpack(space, ["update", "--mod", "--no-mod"])).toMatchObject({ code: 2 });
});

test.for([
  [false, ["--no-mod"], ".claude/hookpack/hookpack.lock"],
  [true, [], ".claude/hookpack/hookpack.lock"],
  // With the scripts gone too, nothing says that the mod was left out.
  [true, ["--no-mod"], ".claude/hookpack"],
] as const)(
  "without a lock, update gives a mod: %s, after install %j and the loss of %s",
  async ([hasMod, flags, lost]) => {
    const space = workspace();
    await succeed(space, "install", "shell-guard", ...flags);
    rmSync(space.path(lost), { recursive: true });
    await succeed(space, "update");
    expect(space.exists(FOLDER)).toBe(hasMod);
  },
);

test("a manifest that the project's formatter has rewritten is no edit", async () => {
  const space = workspace();
  await succeed(space, "install", "shell-guard");
  const manifest = `${FOLDER}/.claude-plugin/plugin.json`;
  const reformat = () => space.write({ [manifest]: space.read(manifest).replaceAll("  ", "\t") });
  reformat();
  expect((await hookpack(space, ["update"])).stdout).not.toContain("Kept");
  reformat();
  await succeed(space, "uninstall");
  expect(space.exists(".claude")).toBe(false);
});

test("a plugin can be made without the mod", async () => {
  const space = workspace();
  const folder = join(space.root, "plugin");
  await succeed(space, "plugin", "safety-preset", folder);
  expect(existsSync(join(folder, "hooks/mod.mjs"))).toBe(true);
  await succeed(space, "plugin", "safety-preset", folder, "--no-mod");
  expect(existsSync(join(folder, "hooks/mod.mjs"))).toBe(false);
  expect(space.read(join(folder, "hooks/hooks.json"))).not.toMatch(/modules|HOOKPACK_MOD/);
});

const setting = (more) => (space) => space.write({ ".claude/settings.local.json": more });

test.for<[string, string, (space) => unknown]>([
  ["mod", "no event here yet", () => {}],
  ["entries", "trusted", (space) => rmSync(join(space.home, ".claude/.claude.json"))],
  ["entries", "--mod", (space) => succeed(space, "update", "--no-mod")],
  ["entries", "is missing", (space) => rmSync(space.path(`${FOLDER}/node_modules`), { recursive: true })],
  ["entries", "managed", (space) => space.write({ "../managed/managed-settings.json": { model: "opus" } })],
  ["entries", "needs Claude Code", (space) => pretendClient(space, "2.1.300")],
  ["entries", "enabledPlugins", setting({ enabledPlugins: { "hookpack@skills-dir": false } })],
  [
    "entries",
    "None of these entries",
    (space) =>
      space.write({ [SETTINGS]: space.read(SETTINGS).replaceAll('"type"', '"statusMessage": "…", "type"') }),
  ],
])("doctor names the way (%s) and why (%s)", async ([through, why, change]) => {
  const space = workspace();
  Object.assign(space.env, { CLAUDE_CONFIG_DIR: join(space.home, ".claude") });
  trust(space);
  await succeed(space, "install", "auto-approve", "protect-files");
  await change(space);
  const { ways } = JSON.parse(
    (await hookpack(space, ["doctor", "--json", "--managed", join(space.home, "managed")])).stdout,
  );
  expect(ways).toEqual([{ file: SETTINGS, through, why: expect.stringContaining(why) }]);
});

test("a dry run gives the mod's built code one line", async () => {
  const output = await succeed(workspace(), "install", "notify", "--dry-run");
  expect(output).toMatch(/create \S+node_modules\/\.mjs \(\d+ KB\)/);
  expect(output).not.toContain("const install =");
});
