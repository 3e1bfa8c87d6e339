import { appendFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { otherRelease, SETTINGS, snapshot, succeed } from "../../support/installing.ts";
import { hookpack } from "../../support/run.ts";
import { workspace } from "../../support/workspace.ts";

const SCRIPT = ".claude/hookpack/hooks";
const NEWER = {
  "dist/bundles/session-context": (text) => `${text}// newer\n`,
  "dist/catalog.json": (text) => JSON.stringify({ ...JSON.parse(text), version: "99.0.0" }),
};

async function installed() {
  const space = workspace();
  await succeed(space, "install", "session-context");
  return { space, edit: () => appendFileSync(space.path(SCRIPT), "// mine\n") };
}

test("an untouched script is replaced without a question, and never by an older one", async () => {
  const { space } = await installed();
  expect(await otherRelease(space, NEWER)("update")).toMatchObject({ code: 0 });
  expect(space.read(SCRIPT)).toContain("// newer");
  expect(await hookpack(space, ["update"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("downgrade"),
  });
});

test("an edited script is shown and kept, until --yes", async () => {
  const { space, edit } = await installed();
  edit();
  const newer = otherRelease(space, NEWER);
  const before = snapshot(space.project);
  expect(await newer("update")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("-// mine\n+// newer"),
  });
  // Entries for notify would fail with the edited bundle.
  expect(await newer("install", "notify")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--yes"),
  });
  expect(snapshot(space.project)).toEqual(before);
  expect(await newer("update", "--yes")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("-// mine"),
  });
  expect(space.read(SCRIPT)).not.toContain("// mine");
});

test("an install that does not need the bundle changed leaves an edit alone, and so does uninstalling", async () => {
  const { space, edit } = await installed();
  edit();
  expect(await succeed(space, "install", "session-context", "--yes")).toContain("which you edited");
  await succeed(space, "uninstall");
  expect(space.git("status", "--porcelain", "-uall")).toBe(`?? ${SCRIPT}\n`);
  expect(space.read(SCRIPT)).toContain("// mine");
});

test("a lost script and a lost entry come back", async () => {
  const { space } = await installed();
  space.commit();
  for (const file of [SCRIPT, SETTINGS]) rmSync(space.path(file));
  await succeed(space, "update");
  expect(space.git("status", "--porcelain")).toBe("");
});

test("a preset's new hooks arrive, but one that was uninstalled stays away", async () => {
  const space = workspace();
  await succeed(space, "install", "safety-preset");
  await succeed(space, "uninstall", "protect-files");
  const grown = (text) => text.replace('"shell-guard"', '"notify": {}, "shell-guard"');
  await otherRelease(space, { "presets/safety-preset.json": grown })("update");
  expect(space.read(SETTINGS)).toContain("notify");
  expect(space.read(SETTINGS)).not.toContain("protect-files");
});
