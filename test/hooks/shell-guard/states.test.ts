/** Commands whose verdict turns on a state that the shared fixture does not have. */
import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { after, bash, before } from "../../../hooks/lib/testing/payloads.ts";
import secretGuard from "../../../hooks/secret-guard.ts";
import hook from "../../../hooks/shell-guard.ts";
import { findLosses } from "../../../hooks/lib/losses/index.ts";
import { analyse } from "../../../hooks/lib/shell/index.ts";
import { takeForecast } from "../../../hooks/lib/state/background.ts";
import { madeUp } from "../../support/credentials.ts";
import { decide } from "../../support/decide.ts";
import { workspace } from "../../support/workspace.ts";
import { verdict } from "./verdict.ts";

const FILES = { ".gitignore": ".env\n", "a.txt": "a\n", "api/b.txt": "b\n", "web/c.txt": "c\n" };

const sh = (space, script) => spawnSync("bash", ["-c", script], { cwd: space.project, env: space.env });

function project(script) {
  const space = workspace(FILES);
  expect(sh(space, `set -e; ${script}`).status).toBe(0);
  return space;
}

const CONFLICT = `git checkout -b side; echo 1 > a.txt; echo 1 > web/c.txt; git commit -am 1; git checkout -;
  echo 2 > a.txt; git commit -am 2; git checkout side; git rebase - || true`;
const SUBMODULE = `git clone . ../origin; git -c protocol.file.allow=always submodule add ../origin sub;
  git config -f .gitmodules submodule.sub.ignore dirty; git commit -am sub`;
const PUSHED = `git init --bare ../remote; git remote add origin ../remote; git push origin HEAD:main;
  git checkout -b side; echo 1 > a.txt; git commit -am 1; git push -u origin side`;
const SCRIPT = `echo "require('fs').rmSync('.env')" > tidy.js; echo A=1 > .env; git add .; git commit -m tidy`;

test.for([
  [
    "ignored uploads beside ignored output",
    `for d in public/uploads public/build storage/app/public storage/logs blog/public/uploads; do
      mkdir -p $d; echo x > $d/a.pdf; done; touch public/robots.txt storage/app/public/.keep;
      printf '%s\\n' /public/uploads /public/build '/storage/**/*.pdf' /blog/public >> .gitignore; git add .; git commit -m a`,
    {
      "rm -rf public/uploads": "ask",
      "rm public/uploads/*": "ask",
      "git clean -fdX public": "ask",
      "rm -rf storage/app/public/*": "ask",
      "rm -rf storage": "ask",
      "rm -rf public/build storage/logs": "pass",
      "rm -rf blog/public": "pass",
      "git clean -fdX blog": "pass",
    },
  ],
  [
    "trained weights in ignored output",
    `mkdir -p output/step-500 out; echo x | tee output/step-500/model.safetensors out/a.js;
      printf 'output\\nout\\n' >> .gitignore; git commit -am a`,
    { "rm -rf output": "ask", "rm -rf out": "pass" },
  ],
  ["a conflict", CONFLICT, { "git rebase --abort": "pass", "git rebase --skip": "pass" }],
  [
    "an edit during a rebase",
    `${CONFLICT}; echo x > api/b.txt`,
    { "git rebase --abort": "ask", "git rebase --skip": "ask", "git rebase --continue": "pass" },
  ],
  ["an edit and no rebase", "echo x > a.txt", { "git rebase --abort": "pass" }],
  ["a clean submodule", SUBMODULE, { "rm -rf sub": "pass", "git reset --hard --recurse-submodules": "pass" }],
  [
    "a hidden edit in a submodule",
    `${SUBMODULE}; echo x > sub/a.txt`,
    {
      "rm -rf sub": "ask",
      "git rm -f sub": "ask",
      "git reset --hard": "pass",
      "git -c submodule.recurse=true checkout .": "ask",
    },
  ],
  [
    "submodule.recurse",
    `${SUBMODULE}; echo x > sub/a.txt; git config submodule.recurse true`,
    { "git reset --hard": "ask", "git restore api": "pass" },
  ],
  ["an ignored file in a submodule", `${SUBMODULE}; echo A=1 > sub/.env`, { "rm -rf sub": "ask" }],
  [
    "an ignored file in a folder",
    "echo A=1 > api/.env; echo A=1 > .env",
    {
      "git sparse-checkout set web": "ask",
      "git sparse-checkout set api": "pass",
      "git sparse-checkout list": "pass",
    },
  ],
  [
    "assume-unchanged",
    "git update-index --assume-unchanged a.txt api/b.txt; echo x > a.txt",
    { "git reset --hard": "ask", "git checkout a.txt": "ask", "git checkout api": "pass" },
  ],
  [
    "skip-worktree",
    "git update-index --skip-worktree a.txt; echo x > a.txt",
    { "git reset --hard": "pass", "rm a.txt": "ask" },
  ],
  ["a broken index", "echo x > .git/index", { "git reset --hard": "ask", "git clean -fd": "ask" }],
  [
    "one's own amended commit",
    `${PUSHED}; git commit --amend -m 2`,
    {
      "git push --force-with-lease": "pass",
      "git push --force-with-lease origin side": "pass",
      "git push --force": "ask",
      "git push --force-with-lease origin HEAD:main": "ask",
      "git checkout main && git push --force-with-lease": "ask",
    },
  ],
  [
    "another's commit",
    `${PUSHED}; git commit --amend -m 2 --author 'B <b@example.com>'; git push -f; git reset --hard HEAD~1`,
    { "git push --force-with-lease": "ask" },
  ],
  [
    "a commit that the branch never had",
    `${PUSHED}; git checkout --detach; git commit --allow-empty -m 2; git push origin HEAD:side; git checkout side`,
    { "git push --force-with-lease": "ask" },
  ],
  ["a script that was just committed", `${PUSHED}; ${SCRIPT}`, { "node tidy.js": "ask" }],
  ["a script that was pushed", `${PUSHED}; ${SCRIPT}; git push`, { "node tidy.js": "pass" }],
])("%s", async ([, script, expected]) => {
  const space = project(script);
  const found = {};
  for (const command of Object.keys(expected)) found[command] = await verdict(space, command);
  expect(found).toEqual(expected);
});

test("a move into a temp folder names the files to save, and a rename does not", async () => {
  const space = project("echo x > plan.md");
  const saved = async (command) => {
    const analysis = await analyse({ shell: "bash", command }, space.project);
    const findings = await findLosses(analysis, { ...space, options: { disposable: [], precious: [] } });
    return findings.flatMap(({ files }) => files.map(({ path }) => path));
  };
  expect(await saved("mv plan.md a.txt /tmp/")).toEqual([space.path("plan.md")]);
  expect(await saved("mv plan.md api/")).toEqual([]);
});

async function agentRuns(space, command, savedMeanwhile = {}, report = {}) {
  const call = { ...bash(command), id: command };
  await decide(space, hook, before(call));
  await setTimeout(20);
  expect(sh(space, command).status).toBe(0);
  space.write(savedMeanwhile);
  await decide(space, hook, after(call, report));
  await setTimeout(20);
}

test("a file that the agent's program made is its own, until the person saves it", async () => {
  const space = project(
    `echo 'for n in 1 2; do date > out$n.csv; done; date >> old.csv' > run; chmod +x run; echo x > old.csv`,
  );
  space.write({ "run.js": "require('child_process')['exec' + 'Sync']('sh run')" });
  await setTimeout(20);
  await agentRuns(space, "node run.js");
  space.write({ "out2.csv": "mine\n" });
  expect(await verdict(space, "rm out1.csv")).toBe("pass");
  expect(await verdict(space, "rm out2.csv")).toBe("ask");
  expect(await verdict(space, "rm old.csv")).toBe("ask");
});

test.for([
  ["split -l 1 a.txt part-", 100, "rm part-aa", "pass"],
  ["git archive -o all.zip HEAD", 100, "rm all.zip", "pass"],
  ["git format-patch -1 --numbered-files", 100, "rm 1", "pass"],
  ["split -l 1 a.txt part-", 60_000, "rm part-aa", "ask"],
  ["split -l 1 a.txt part-", 100, "rm mine.txt", "ask"],
  ["git stash -u && git stash pop", 100, "rm mine.txt", "ask"],
  ["sed -i s/i/a/ mine.txt", 100, "rm mine.txt", "ask"],
  ["../renew mine.txt", 100, "rm mine.txt", "ask"],
  ["../renew '*.txt'", 100, "rm mine.txt", "ask"],
  ["../renew --in=.", 100, "rm mine.txt", "ask"],
  ["gzip mine.txt", 100, "rm mine.txt.gz", "ask"],
] as const)("after %s took %i ms, %s gets %s", async ([command, duration_ms, removal, expected]) => {
  const space = project("echo mine > mine.txt");
  // As a tool does that replaces a file in one step. Perl is not followed when it is started by its path.
  space.write({ "../renew": '#!/usr/bin/perl\nsystem(lc "CP MINE.TXT NEW; MV NEW MINE.TXT")' });
  chmodSync(space.path("../renew"), 0o755);
  await setTimeout(20);
  await agentRuns(space, command, {}, { duration_ms });
  expect(await verdict(space, removal)).toBe(expected);
});

const BUILD = {
  "package.json": { scripts: { build: "rm -rf out && node build.js", export: "sh pages" } },
  Makefile: "all:\n\tsh pages\n",
  "build.js": "require('child_process')['exec' + 'Sync']('sh pages')",
  pages: "mkdir -p out; seq 30 | split -l 1 - out/page",
};

test.for([
  ["npm run build", "pass"],
  ["rm -rf out && npm run build > build.log", "pass"],
  ["make", "pass"],
  ["node build.js", "pass"],
  ["npm run export", "ask"],
  ["echo build; sh pages", "ask"],
  ["npm run build && cp notes.md out/", "ask"],
])("after %s, the verdict on deleting its unignored output is %s", async ([command, expected]) => {
  const space = workspace(BUILD);
  space.write({ "notes.md": "mine\n" });
  await agentRuns(space, command);
  expect(await verdict(space, "rm -rf out")).toBe(expected);
});

test.for(["out/notes.md", "out/pageaa"])(
  "a fresh build is asked about once the person saves %s",
  async (file) => {
    const space = workspace(BUILD);
    await agentRuns(space, "npm run build");
    space.write({ [file]: "mine\n" });
    expect(await verdict(space, "rm -rf out")).toBe("ask");
  },
);

test.for(["src/lib/draft.ts", "public/draft.html", "build/release.sh", "src/bin"])(
  "%s, which the person saves during a build, is no part of it",
  async (file) => {
    const space = workspace({ ...BUILD, "src/lib/a.ts": "a", "public/a.html": "a", "build/a.sh": "a" });
    await setTimeout(20);
    await agentRuns(space, "make", { [file]: "mine\n" });
    expect(await verdict(space, "git clean -fd")).toBe("ask");
    expect(await verdict(space, `rm ${file}`)).toBe("ask");
    expect(await verdict(space, "rm -rf out")).toBe("pass");
  },
);

test.for(["make", "node tool.js", "black ."])("the guard asks to see the end of %s", async (command) => {
  takeForecast();
  await verdict(workspace(BUILD), command);
  expect(takeForecast().needless).toEqual([]);
});

test("a workspace's script is found in a project with brackets in its name", async () => {
  const space = workspace(
    { "package.json": { workspaces: ["web"] }, "web/package.json": { scripts: { tidy: "rm -rf src" } } },
    { name: "shop [old]" },
  );
  space.write({ "web/src/draft.ts": "mine\n" });
  expect(await verdict(space, "pnpm -r tidy")).toBe("ask");
});

test("Go's profiles can go, and other files with their ending cannot", async () => {
  const space = project("echo x | tee cover.out cpu.prof results.out");
  expect(await verdict(space, "rm cover.out cpu.prof")).toBe("pass");
  expect(await verdict(space, "rm results.out")).toBe("ask");
});

test("a formatter's run can be reverted, except where the person had edits", async () => {
  const space = project("echo mine > a.txt");
  space.write({ "tool.js": "for (const f of ['a.txt', 'api/b.txt']) require('fs').appendFileSync(f, ';')" });
  await agentRuns(space, "node tool.js --write");
  expect(await verdict(space, "git checkout api/b.txt")).toBe("pass");
  expect(await verdict(space, "git checkout a.txt")).toBe("ask");
});

test("git diff shows nothing of a secret file that git does not track", async () => {
  const space = project("true");
  space.write({ ".env": `DB_PASSWORD=${madeUp.stripe}\n` });
  const decision = async () => (await decide(space, secretGuard, before(bash("git diff .env")))).decision;
  expect(await decision()).toBeUndefined();
  space.git("add", "-f", ".env");
  expect(await decision()).toBeDefined();
});

test("a linked worktree's stale lock may be removed, and its index may not", async () => {
  const space = project("git worktree add ../linked; touch .git/worktrees/linked/index.lock");
  const linked = { ...space, project: space.path("../linked") };
  expect(await verdict(linked, 'rm -f "$(git rev-parse --git-dir)/index.lock"')).toBe("pass");
  expect(await verdict(linked, 'rm -f "$(git rev-parse --git-dir)/index"')).toBe("ask");
});

test.for(["rake db:reset", "heroku pg:reset"])("the loss of %s is named once", async (command) => {
  const { reason } = await decide(workspace(), hook, before(bash(command)));
  expect(reason!.split(`(${command})`)).toHaveLength(2);
});

test.runIf(process.platform === "linux")("names that differ only in case are two files", async () => {
  const space = project("mkdir notes; echo 1 > notes/plan.md; echo 2 > PLAN.md");
  expect(await verdict(space, "mv PLAN.md notes/")).toBe("pass");
  expect(await verdict(space, "mv PLAN.md notes/plan.md")).toBe("ask");
  expect(await verdict(space, "cp -n a.txt notes/PLAN.md; rm notes/PLAN.md")).toBe("pass");
});
