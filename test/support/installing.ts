/** For tests of the commands that change a project. */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, lstatSync, readdirSync, readFileSync, readlinkSync, symlinkSync, chmodSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { findWirings } from "../../scripts/cli/client/settings.ts";
import { hookpack, node, runProgram, withCommonFields } from "./run.ts";
import { repository, writeFiles } from "./workspace.ts";

export const SETTINGS = ".claude/settings.json";

/** Every file, link and folder below `folder`, with its mode and content. */
export function snapshot(folder) {
  const describe = (name) => {
    const path = join(folder, name);
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return `link to ${readlinkSync(path)}`;
    if (stats.isDirectory()) return "folder";
    return `${stats.mode.toString(8)} ${createHash("sha1").update(readFileSync(path)).digest("hex")}`;
  };
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return Object.fromEntries(
    names.filter((name) => !/\.git.index$/.test(name)).map((name) => [name, describe(name)]),
  );
}

/** Runs a call that must succeed, and returns its output with the wrapping undone. */
export async function succeed(space, ...args) {
  const run = await hookpack(space, args);
  expect(run).toMatchObject({ code: 0, stderr: "" });
  return run.stdout.replace(/\s+/g, " ");
}

export function wiringsIn(space, file = SETTINGS): any[] {
  return findWirings(JSON.parse(space.read(file).replace(/^\uFEFF/, "")));
}

/** The names of the hooks in an install's bundle. */
export function bundledHooks(space, folder = ".claude/hookpack") {
  const list = "console.log(Object.keys(require(process.argv[1]).hooks).join())";
  const output = execFileSync(process.execPath, ["-e", list, space.path(`${folder}/hooks`)], {
    env: space.env,
  });
  return output.toString().trim().split(",");
}

/** Runs an entry's command through a shell, as the client does. */
export function runEntry(space, { entry }, payload, env = {}) {
  return runProgram("sh", ["-c", entry.command], {
    cwd: space.project,
    env: { ...space.env, CLAUDE_PROJECT_DIR: space.project, ...env },
    input: JSON.stringify(withCommonFields(space, payload)),
  });
}

/** Puts a `claude` on the workspace's PATH, laid out as npm does it. */
export function pretendClient(space, version) {
  const folder = join(space.root, `client-${version}`);
  writeFiles(folder, { claude: "", "package.json": { name: "@anthropic-ai/claude-code", version } });
  chmodSync(join(folder, "claude"), 0o755);
  space.env.PATH = `${folder}:${space.env.PATH}`;
}

/** A copy of the built package with these files of it changed, to play another release. */
export function otherRelease(space, changes: Record<string, (text: string) => string>) {
  const folder = join(space.root, "release");
  for (const part of ["dist", "hooks", "presets", "package.json", "LICENSE"])
    cpSync(join(repository, part), join(folder, part), { recursive: true });
  symlinkSync(join(repository, "node_modules"), join(folder, "node_modules"), "junction");
  for (const [file, change] of Object.entries(changes)) {
    writeFiles(folder, { [file]: change(readFileSync(join(folder, file), "utf8")) });
  }
  return (...args) => node(space, [join(folder, "dist/hookpack.cjs"), ...args]);
}

/** Runs the CLI with file permissions in force, also when the tests run as root. */
export function hookpackAsUser(space, ...args) {
  const asUser = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
  const [program, ...rest] = [...asUser, process.execPath, join(repository, "dist/hookpack.cjs"), ...args];
  return runProgram(program, rest, { cwd: space.project, env: space.env });
}
