/** Git is the judge: each command is also really run, in a throwaway clone of a throwaway remote. */
import { cpSync, rmSync } from "node:fs";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { bash, before } from "../../../hooks/lib/testing/payloads.ts";
import rules from "../../../hooks/rules.ts";
import { decide } from "../../support/decide.ts";
import { makeWorkspace } from "../../support/workspace.ts";

const space = makeWorkspace({
  ".claude/hookpack.json": { rules: { protectedBranches: ["main", "release/*"] } },
  "a.txt": "a",
});
afterAll(space.remove);
const sh = (command) =>
  spawnSync("bash", ["-c", command], { cwd: space.project, env: space.env, encoding: "utf8" });
// main and topic are each ahead of the remote, and there is something to commit.
sh(`git init --bare -b main ../remote && git remote add origin ../remote && git push -u origin main && git push origin main:theirs
  git commit --allow-empty -m ahead && git tag v1 && git switch -c topic && echo t > t.txt && git add . && git commit -m t
  git switch main && git config alias.ci commit && echo b > a.txt`);
const saved = join(space.root, "saved");
cpSync(space.home, saved, { recursive: true });
const protectedRefs = () =>
  sh("for r in . ../remote; do git -C $r for-each-ref refs/heads/main refs/heads/release; done").stdout;

test.for<[string, string, boolean]>([
  ["main", "git commit -am x", true],
  ["main", "git ci -am x", true],
  ["main", "git push", true],
  ["main", "git push origin HEAD", true],
  ["main", 'git push origin "$(git branch --show-current)"', true],
  ["main", "git merge topic", true],
  ["main", "git cherry-pick topic", true],
  ["main", "git checkout a.txt && git commit --allow-empty -m x", true],
  ["main", "git checkout topic -- t.txt && git commit -m x", true],
  ["main", "git switch -c topic; git commit -am x", true],
  ["main", "git switch missing; git commit -am x", true],
  ["main", "git switch topic && git switch - && git commit -am x", true],
  ["main", "git init && mkdir sub && cd sub && git commit -am x", true],
  ["main", "git switch -c x && git commit -am x && git push -u origin HEAD", false],
  ["main", 'git switch -c x && git push origin "$(git branch --show-current)"', false],
  ["main", "git checkout -b x && git commit -am x", false],
  ["main", "git branch x && git checkout x && git commit -am x", false],
  ["main", "git checkout theirs && git commit -am x && git push", false],
  ["main", "git checkout v1 && git commit -am x", false],
  ["main", "git worktree add -b x wt && cd wt && git commit --allow-empty -m x", false],
  ["main", "git init -b main other && git -C other commit --allow-empty -m x", false],
  ["main", "git commit -a --dry-run; git push -n; git push --tags; git push origin topic v1", false],
  ["main", "git pull; git pull origin main; git merge --ff-only origin/main", false],
  ["main", "echo git push origin main", false],
  ["topic", "git commit -am main && git merge main && git push -u origin topic", false],
  ["topic", "git push origin main:other", false],
  ["topic", "git push origin HEAD:main", true],
  ["topic", "git push origin +topic:refs/heads/release/1", true],
  ["topic", "git push origin main", true],
  ["topic", "git push --all", true],
  ["topic", "git -c push.default=matching push origin", true],
  ["topic", "git checkout main && git merge topic", true],
  ["topic; git branch -u origin/main; git config push.default upstream", "git push", true],
  ["topic; git worktree add ../second main", "git -C ../second commit --allow-empty -m x", true],
  ["main; git init -b main ../second", "cd ../second && git commit --allow-empty -m x", false],
])("on %s, `%s` is stopped: %s", async ([start, command, isStopped]) => {
  rmSync(space.home, { recursive: true });
  cpSync(saved, space.home, { recursive: true });
  sh(`git switch ${start}`);
  const { decision, reason = "protected branch" } = await decide(space, rules, before(bash(command)));
  const refs = protectedRefs();
  sh(command);
  expect(reason).toContain("protected branch");
  expect({ stopped: decision === "deny", changed: protectedRefs() !== refs }).toEqual({
    stopped: isStopped,
    changed: isStopped,
  });
});
