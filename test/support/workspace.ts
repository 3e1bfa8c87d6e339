import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";

export const repository = resolve(import.meta.dirname, "../..");

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries<any>(files)) {
    const file = resolve(folder, name);
    mkdirSync(dirname(file), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(file, isRaw ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
}

/** A throwaway home and project. The caller removes it; `workspace` does that for one test. */
export function makeWorkspace(files = {}, { git = true, name = "project" } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "hookpack-test-")));
  const home = join(root, "home");
  const project = join(home, name);
  const temp = join(root, "tmp");
  for (const folder of [project, temp]) mkdirSync(folder, { recursive: true });
  writeFiles(home, { ".gitconfig": "[user]\n\tname = Test\n\temail = test@example.com\n" });
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    USERPROFILE: home,
    TMPDIR: temp,
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
  };
  const space = {
    root,
    home,
    project,
    /** The whole environment of anything started here. */
    env,
    state: join(home, ".local/state/hookpack"),
    path: (file) => resolve(project, file),
    write: (more) => writeFiles(project, more),
    read: (file) => readFileSync(resolve(project, file), "utf8"),
    exists: (file) => existsSync(resolve(project, file)),
    git: (...args) => execFileSync("git", args, { cwd: project, env, encoding: "utf8", stdio: "pipe" }),
    commit(message = "Work") {
      space.git("add", "-A");
      space.git("commit", "--allow-empty", "-m", message);
    },
    /** Makes a package of test/tools, or else of the repository, the project's own. */
    link(installedName, as = installedName, folder = ".") {
      const source = ["test/tools", "."]
        .map((base) => join(repository, base, "node_modules", installedName))
        .find(existsSync);
      if (!source) throw new Error(`${installedName} is not installed: run npm run test:tools`);
      const target = resolve(project, folder, "node_modules", as);
      mkdirSync(dirname(target), { recursive: true });
      symlinkSync(realpathSync(source), target, "junction");
    },
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  };
  space.write(files);
  if (git) {
    space.git("init", "-b", "main");
    const personal = ".claude/hookpack.local.json";
    if (personal in files) space.write({ ".git/info/exclude": `/${personal}\n` });
    space.commit("First");
  }
  return space;
}

/** A project with `files` committed (local options aside), removed when the running test ends. Objects are written as JSON. */
export function workspace(files = {}, options = {}) {
  const space = makeWorkspace(files, options);
  onTestFinished(space.remove);
  return space;
}
