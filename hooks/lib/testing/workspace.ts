import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { ignoringErrors } from "../system/errors.ts";

/** Contents by path. An object is written as JSON. */
export type Files = Record<string, string | Uint8Array | object>;

/** A throwaway project in a throwaway home. Relative paths start at the project. */
export interface Workspace {
  /** Holds all the rest. */
  root: string;
  home: string;
  project: string;
  /** hookpack's state folder. */
  state: string;
  /** The whole environment of anything that runs here. */
  env: NodeJS.ProcessEnv;
  path: (file: string) => string;
  write: (files: Files) => void;
  read: (file: string) => string;
  exists: (file: string) => boolean;
  git: (...args: string[]) => string;
  /** Commits everything. */
  commit: (message?: string) => void;
  remove: () => void;
}

export function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const file = resolve(folder, name);
    mkdirSync(dirname(file), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(file, isRaw ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
}

/** A project with `files` committed on the branch `main`. Call its `remove` when the test ends. */
export function workspace(files: Files = {}, { git = true, name = "project" } = {}): Workspace {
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
  const space: Workspace = {
    root,
    home,
    project,
    state: join(home, ".local/state/hookpack"),
    env,
    path: (file) => resolve(project, file),
    write: (more) => writeFiles(project, more),
    read: (file) => readFileSync(resolve(project, file), "utf8"),
    exists: (file) => existsSync(resolve(project, file)),
    git: (...args) => execFileSync("git", args, { cwd: project, env, encoding: "utf8", stdio: "pipe" }),
    commit(message = "Work") {
      space.git("add", "-A");
      space.git("commit", "--allow-empty", "-m", message);
    },
    remove() {
      const remove = (): void => rmSync(root, { recursive: true, force: true, maxRetries: 5 });
      // A worker that is starting may write meanwhile, and Node's own retries do not look for new files.
      ignoringErrors(remove);
      remove();
    },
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
