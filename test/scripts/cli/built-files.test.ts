import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { SETTINGS, succeed } from "../../support/installing.ts";
import { hookpack } from "../../support/run.ts";
import { workspace } from "../../support/workspace.ts";

const LOCK = ".claude/hookpack/hookpack.lock";
const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const doctor = async (space) => JSON.parse((await hookpack(space, ["doctor", "--json"])).stdout);

test("doctor confirms an install, an attachment and a copy", async () => {
  const space = workspace({ ".claude/skills/a/SKILL.md": "---\nname: a\n---\n" });
  space.write({ [SETTINGS]: await succeed(space, "copy", "secret-guard", "tools", "--json") });
  await succeed(space, "install", "protect-files", "activity-log");
  await succeed(space, "attach", ".claude/skills/a", "shell-guard");
  expect((await doctor(space)).verified.sort()).toEqual([
    ".claude/hookpack/hooks",
    ".claude/skills/a/hookpack/hooks",
    "tools/secret-guard.cjs",
  ]);
});

test.for(["hooks", "loader", "launch"])(
  "doctor finds a changed %s, even if the lock agrees with it",
  async (name) => {
    const space = workspace();
    await succeed(space, "install", "protect-files");
    const file = `.claude/hookpack/${name}`;
    const changed = `${space.read(file)}\n`;
    space.write({
      [LOCK]: space.read(LOCK).replace(sha256(space.read(file)), sha256(changed)),
      [file]: changed,
    });
    expect(await doctor(space)).toMatchObject({
      ok: false,
      verified: [],
      findings: [{ problem: expect.stringContaining(`${file} is not what`) }],
    });
    await succeed(space, "update");
    expect((await doctor(space)).ok).toBe(true);
  },
);

test("doctor finds a damaged lock, and its advice works", async () => {
  const space = workspace();
  await succeed(space, "install", "protect-files");
  space.write({ [LOCK]: '{ "format": 1' });
  const { code, stdout } = await hookpack(space, ["doctor"]);
  expect(stdout.replace(/\s+/g, " ")).toMatch(
    /hookpack.lock is damaged at line 1.* delete it. Run: hookpack update/,
  );
  expect(code).toBe(1);
  rmSync(space.path(LOCK));
  await succeed(space, "update");
  await succeed(space, "doctor");
});

test("a plugin from a hookpack with a newer format of lock is only a note", async () => {
  const space = workspace({ "../.claude/settings.json": { enabledPlugins: { "a@m": true } } });
  await succeed(space, "plugin", "protect-files", "../plugin");
  space.write({
    "../plugin/hookpack/hookpack.lock": { format: 99, version: "9.0.0" },
    "../.claude/plugins/installed_plugins.json": {
      plugins: { "a@m": [{ installPath: space.path("../plugin") }] },
    },
  });
  expect(await succeed(space, "doctor")).toContain("was built by another version");
});
