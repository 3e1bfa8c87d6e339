/** The three ways to get hookpack. Two of them fetch its build tools, from npm's cache where they can. */
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, inject, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { bash } from "../../hooks/lib/testing/payloads.ts";
import { runProgram } from "../support/run.ts";
import { repository, workspace } from "../support/workspace.ts";

const SLOW = { timeout: 600_000 };
const output = (program, ...args) =>
  execFileSync(program, args, { cwd: repository, encoding: "utf8" }).trim();
const [cache, userconfig] = ["cache", "userconfig"].map((key) => output("npm", "config", "get", key));

function newcomer() {
  const space = workspace({ "package.json": { name: "app" }, ".gitignore": "node_modules\n" });
  // Downloads are shared with the real cache. What npx installs stays in the workspace.
  mkdirSync(space.path("../npm"));
  symlinkSync(join(cache, "_cacache"), space.path("../npm/_cacache"), "junction");
  const env = {
    ...process.env,
    ...space.env,
    npm_config_userconfig: userconfig,
    npm_config_cache: space.path("../npm"),
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
  };
  async function shell(cwd, program, ...args) {
    const run = await runProgram(program, args, { cwd, env });
    expect(run.code, run.stderr).toBe(0);
  }
  return { space, shell };
}

/** A throwaway repository with the working tree as its one commit. */
function origin() {
  const copy = workspace();
  const files = output("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((each) => each && existsSync(join(repository, each)))) {
    cpSync(join(repository, file), copy.path(file));
  }
  copy.commit();
  return copy.project;
}

async function expectGuarded(space) {
  space.write({ "notes/draft.txt": "Not committed" });
  const run = await runClaude(space, { steps: [bash("rm -rf notes")] });
  expect(run.saw).toContain("[shell-guard]");
  expect(space.exists("notes/draft.txt")).toBe(true);
}

test("from a clone", SLOW, async () => {
  const { space, shell } = newcomer();
  const clone = join(space.home, "hookpack");
  await shell(space.home, "git", "clone", origin(), clone);
  await shell(clone, "npm", "install");
  await shell(clone, "npx", "--no", "hookpack", "install", "typescript-preset", "--project", space.project);
  await expectGuarded(space);
});

test("from the packed tarball", SLOW, async () => {
  const { space, shell } = newcomer();
  await shell(space.project, "npm", "install", "--save-dev", inject("tarball" as never));
  await shell(space.project, "npx", "--no", "hookpack", "install", "typescript-preset");
  await expectGuarded(space);
});

test("from a git URL", SLOW, async () => {
  const { space, shell } = newcomer();
  await shell(
    space.project,
    "npx",
    "--yes",
    `git+${pathToFileURL(origin()).href}`,
    "install",
    "typescript-preset",
  );
  await expectGuarded(space);
});
