import { execSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import hook from "../../../hooks/protect-files.ts";
import { decide } from "../../support/decide.ts";
import { bash, before } from "../../../hooks/lib/testing/payloads.ts";
import { rowsOf } from "../../support/verdict-table.ts";
import { workspace } from "../../support/workspace.ts";

const settings = (events) => ({
  hooks: { [events]: [{ hooks: [{ type: "command", command: "node .claude/hookpack/hooks" }] }] },
});
const SETUP = { ".claude/settings.json": settings("Stop"), ".claude/hookpack/hooks": "" };

/** The branch `old` is from before the hooks, and has gone its own way. */
function project(files = {}) {
  const space = workspace({ "src/a.js": "1", ...files });
  space.git("switch", "-c", "old");
  space.write({ "old.txt": "" });
  space.commit();
  space.git("switch", "main");
  space.write(SETUP);
  return space;
}

const PROJECTS = {
  committed() {
    const space = project();
    space.commit("Hooks");
    space.git("switch", "-c", "removal");
    space.git("rm", "-r", ".claude");
    space.commit();
    space.git("switch", "-c", "newer", "main");
    space.write({ ".claude/settings.json": settings("PreToolUse") });
    space.commit();
    space.git("switch", "main");
    space.git("remote", "add", "origin", space.project);
    space.git("update-ref", "refs/remotes/origin/theirs", "old");
    space.write({ ".claude/settings.local.json": { permissions: { allow: ["Read"] } } });
    return space;
  },
  "staged on a branch without a commit"() {
    const space = project();
    space.commit("Hooks");
    space.git("update-ref", "refs/remotes/origin/HEAD", "main");
    space.git("checkout", "--orphan", "fresh");
    return space;
  },
  untracked: () => project(),
  ignored: () => project({ ".gitignore": ".claude/\n" }),
  "added to committed settings": () => project({ ".claude/settings.json": {} }),
};

const TABLES = {
  "staged on a branch without a commit": `
    ask git reset --hard
    pass git commit -m Start`,
  committed: `
    ask git checkout old
    ask git switch theirs
    ask git checkout -b fix old
    ask cd src && git checkout HEAD~1
    ask git reset --hard HEAD~1
    ask git restore --source old .
    ask git revert --no-edit HEAD
    ask git merge removal
    ask git cherry-pick removal
    ask git cherry-pick -s removal
    ask git switch --orphan empty
    pass git checkout newer
    pass git checkout -b fix && git checkout main
    pass git checkout old -- .
    pass git checkout src/a.js
    pass git reset --hard
    pass git reset HEAD~1
    pass git merge --no-edit old
    pass git rebase HEAD~1
    pass git stash -u
    pass git clean -fdx`,
  untracked: `
    ask git stash -u
    ask git stash push --include-untracked -m "Work in progress"
    ask git add -A && git stash
    ask git add . && git commit -m Work && git checkout old
    ask git add . && git reset --hard
    ask git clean -fd
    ask git clean -fd :/
    pass git stash
    pass git stash list
    pass git stash -u -- src
    pass git stash -u -- . ':!.claude'
    pass git add src && git stash
    pass git add -A && git commit -m Work && git clean -fd
    pass git clean -f
    pass git clean -nd
    pass git clean -fd -e .claude
    pass cd src && git clean -fd
    pass git checkout -f old
    pass git reset --hard`,
  ignored: `
    ask git stash --all
    ask git clean -fdx
    ask git clean -fdX
    pass git stash -u
    pass git clean -fd
    pass git clean -fdx -e .claude`,
  "added to committed settings": `
    ask git stash
    ask git checkout .
    ask git restore .claude
    ask git reset --hard
    ask git clean -fd
    pass git stash push src
    pass git checkout old
    pass git restore src`,
};

const verdict = async (space, command) =>
  (await decide(space, hook, before(bash(command)))).decision ?? "pass";

describe.for(Object.keys(TABLES))("hooks that are %s", (state) => {
  test.for(rowsOf(TABLES[state]))("%s: %s", async ([expected, command]) => {
    const space = PROJECTS[state]();
    expect(await verdict(space, command)).toBe(expected);
    // Git itself confirms the row, in the throwaway project.
    execSync(command!, { cwd: space.project, env: space.env, stdio: "pipe" });
    const areThere =
      Object.keys(SETUP).every(space.exists) && space.read(".claude/settings.json").includes("hooks");
    expect(areThere).toBe(expected === "pass");
  });
});

test.for([
  ["committed", "git rebase old"],
  ["untracked", "git stash -u && npm test; git stash pop"],
])("asks even if the files come back: %s, %s", async ([state, command]) => {
  expect(await verdict(PROJECTS[state!](), command)).toBe("ask");
});

test("another repository, or another machine, is not this project's setup", async () => {
  const space = PROJECTS.untracked();
  space.git("init", "inner");
  for (const command of ["git -C inner stash -u", "ssh host git stash -u", "git checkout missing"])
    expect(await verdict(space, command)).toBe("pass");
});

test.for([
  ["git switch -c fix", 2],
  ["git merge newer", 2],
  ["git switch newer", 4],
  ["git restore src/a.js", 0],
  ["git stash pop", 0],
] as const)("%s waits for %i git calls", async ([command, calls]) => {
  const space = PROJECTS.committed();
  space.write({ "../trace": "" });
  space.env.GIT_TRACE = space.path("../trace");
  expect(await verdict(space, command)).toBe("pass");
  expect(space.read("../trace").match(/built-in/g) ?? []).toHaveLength(calls);
});
