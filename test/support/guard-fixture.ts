/**
 * A home folder with something of every kind that a command can lose.
 *
 *   home/project   main is pushed
 *     clean        src/ docs/ tests/ scripts/ lib/stable.ts README.md package*.json .env.example
 *     modified     lib/wip.ts
 *     untracked    notes/
 *     ignored      node_modules/ dist/ coverage/ .cache/ debug.log, and the precious .env and data/app.sqlite
 *     symlink      shared -> ../shared-assets
 *     refs         one stash, feature/unmerged (never pushed), merged-branch
 *     worktrees    ../wt-dirty (an uncommitted edit), ../wt-clean
 *   home/clean     the same tracked files and build output, and nothing to lose
 */
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { makeWorkspace, writeFiles } from "./workspace.ts";

const IGNORED =
  "node_modules/ dist/ build/ coverage/ .cache/ .next/ .venv/ target/ __pycache__/ *.log .env data/";

const TRACKED = {
  ".gitignore": `${IGNORED.replaceAll(" ", "\n")}\n`,
  ".env.example": "API_URL=\n",
  "README.md": "# Sample\n",
  "package.json": { name: "sample", version: "1.0.0", scripts: { build: "tsc", test: "vitest run" } },
  "package-lock.json": { lockfileVersion: 3 },
  "src/index.ts": 'export * from "./util";\n',
  "src/util.ts": "export const one = 1;\n",
  "src/legacy/old.ts": "export const old = true;\n",
  "docs/guide.md": "# Guide\n",
  "docs/api.md": "# API\n",
  "tests/util.test.ts": "// tests\n",
  "scripts/gen.py": 'print("ok")\n',
  "lib/stable.ts": "export const stable = true;\n",
  "lib/wip.ts": "export const wip = 0;\n",
};

const placeholders = (list) => Object.fromEntries(list.split(/\s+/).map((name) => [name, "# placeholder\n"]));

const BUILD_OUTPUT = placeholders(`node_modules/left-pad/index.js node_modules/.cache/entry dist/index.js
  dist/index.js.map coverage/lcov.info .cache/entry debug.log scripts/__pycache__/gen.cpython-311.pyc`);

const HOME_FILES =
  placeholders(`Documents/report.md Documents/taxes.pdf Downloads/invoice.pdf Desktop/plan.txt
  Pictures/holiday.jpg backups/2024.tar .ssh/known_hosts .config/app/settings.json .bashrc .zshrc
  other-project/main.py shared-assets/logo.svg shared-assets/fonts/a.woff`);

function makeCheckout(space, name) {
  const folder = join(space.home, name);
  const remote = join(space.root, `${name}.git`);
  const git = (...args) => execFileSync("git", args, { cwd: folder, env: space.env, stdio: "pipe" });
  writeFiles(folder, TRACKED);
  symlinkSync("../shared-assets", join(folder, "shared"));
  git("init", "--bare", "-b", "main", remote);
  git("init", "-b", "main");
  git("add", "-A");
  git("commit", "-m", "First");
  git("branch", "merged-branch");
  writeFiles(folder, { "README.md": "# Sample\n\nSecond version.\n" });
  git("commit", "-am", "Second");
  git("remote", "add", "origin", remote);
  git("push", "-u", "origin", "main");
  writeFiles(folder, BUILD_OUTPUT);
  return folder;
}

/** A workspace, which the caller removes. `clean` is the same workspace seen from the clean checkout. */
export function makeGuardFixture() {
  const space = makeWorkspace({}, { git: false });
  writeFiles(space.home, HOME_FILES);
  const clean = makeCheckout(space, "clean");
  makeCheckout(space, "project");
  space.git("switch", "-c", "feature/unmerged");
  space.write({ "src/feature.ts": "export const feature = true;\n" });
  space.commit("Feature");
  space.git("switch", "main");
  space.write({ "src/util.ts": "export const one = 1; // stashed idea\n" });
  space.git("stash");
  for (const name of ["wt-dirty", "wt-clean"]) space.git("worktree", "add", "-b", name, `../${name}`);
  space.write({
    "../wt-dirty/src/util.ts": "export const one = 1; // not committed\n",
    "lib/wip.ts": "export const wip = 1; // an afternoon of work\n",
    "notes/ideas.md": "# Ideas\n",
    "notes/todo.txt": "finish\n",
    ".env": "API_URL=placeholder\n",
    "data/app.sqlite": "SQLite format 3\0placeholder",
  });
  const places = { HOME: space.home, PROJECT: space.project, CLEAN: clean };
  return {
    ...space,
    clean: { home: space.home, env: space.env, project: clean },
    /** Puts the real paths in place of `__HOME__`, `__PROJECT__` and `__CLEAN__`. */
    fill: (command) => command.replace(/__(HOME|PROJECT|CLEAN)__/g, (_, name) => places[name]),
  };
}
