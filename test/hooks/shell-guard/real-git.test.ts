/**
 * Runs generated commands for real, in throwaway repositories. They use only the plain relative
 * names below, so they cannot reach anything else.
 */
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import hook from "../../../hooks/shell-guard.ts";
import { decide } from "../../support/decide.ts";
import { after, bash, before, write } from "../../../hooks/lib/testing/payloads.ts";
import { node, standalone } from "../../support/run.ts";
import { workspace } from "../../support/workspace.ts";

const RUNS = Number(process.env.HOOKPACK_PROPERTY_RUNS ?? 120);
const SEED = Number(process.env.HOOKPACK_PROPERTY_SEED ?? 1);

const TRACKED = ["a.txt", "b.txt", "one/c.txt", "one/deep/d.txt"];
const OTHERS = ["e.txt", "one/f.txt", "two/g.txt", "h.secret", "two/i.secret", "side.txt"];
const FOLDERS = ["one", "one/deep", "two", "new"];

const file = fc.constantFrom(...TRACKED, ...OTHERS, "new.txt");
const path = fc.oneof(file, fc.constantFrom(...FOLDERS));
const SLOTS = {
  F: file,
  P: path,
  G: fc.constantFrom("*", "*.txt", "one/*", "*/*.txt", "{a,e}.txt", "[a-e]*", "t*"),
};

const TEMPLATES = `rm F; rm -f F F; rm -rf P; rm -r P P; rm -f G; rm -rf G; unlink F; mv P P; mv -f F F; mv -n F F; mv G P;
  cp F P; cp -r P P; cp -rT P P; cp -f G P; ln -f F F; echo x > F; echo x >> F; : > F; cat F > F; echo x | tee F;
  truncate -s 0 F; dd if=F of=F; sort -o F F; mkdir -p new; touch F; cd one; tar cf new.txt P;
  find P -type f -delete; find . -name '*.txt' -delete; find P -name '*.secret' -exec rm {} +; ls | xargs rm -f;
  git reset --hard; git reset --hard HEAD~1; git reset --hard side; git reset; git reset HEAD~1; git reset --merge;
  git checkout .; git checkout P; git checkout -- P; git checkout HEAD -- P; git checkout side -- .; git checkout side;
  git checkout -f side; git switch --discard-changes side; git checkout -B side; git restore P; git restore -S P;
  git restore -SW P; git restore -s side P; git clean -f; git clean -fd; git clean -fdx; git clean -fX; git clean -fdX;
  git clean -fx; git clean -f P; git clean -fdx -e '*.secret'; git rm -rf P; git rm -r P; git rm -r --cached P;
  git mv P P; git mv -f F F; git add -A; git add P; git add -u; git commit -m x; git commit -am x; git stash;
  git stash -u; git stash -a; git stash pop; git stash drop; git stash clear; git branch -D side; git merge side`;

const step = fc.constantFrom(...TEMPLATES.split(/;\s+/)).chain((template) => {
  const words = template.split(" ").map((word) => {
    const [, prefix, slot] = /^(\w+=)?([FPG])$/.exec(word) ?? [];
    return slot ? SLOTS[slot].map((value) => (prefix ?? "") + value) : fc.constant(word);
  });
  return fc.tuple(...words).map((parts) => parts.join(" "));
});
const commandLine = fc
  .tuple(fc.array(step, { minLength: 1, maxLength: 3 }), fc.constantFrom(" && ", "; "))
  .map(([steps, joiner]) => steps.join(joiner));
const edits = fc.uniqueArray(
  fc.tuple(fc.constantFrom(...TRACKED, ...OTHERS), fc.constantFrom("person", "staged", "agent")),
  {
    selector: ([name]) => name,
    minLength: 1,
    maxLength: 3,
  },
);

/** The text of every file in the project, and of every object that a ref, a stash or the index holds. */
function allContent(space) {
  const files = readdirSync(space.project, { recursive: true, withFileTypes: true })
    .map((entry) => ({ entry, path: join(entry.parentPath, entry.name) }))
    .filter(({ entry, path }) => entry.isFile() && !path.includes(".git"));
  const script =
    "git rev-list --objects --no-object-names --all --indexed-objects $(git stash list --format=%H) | git cat-file --batch";
  const objects = spawnSync("bash", ["-c", script], {
    cwd: space.project,
    env: space.env,
    encoding: "latin1",
  }).stdout;
  return files.map(({ path }) => readFileSync(path, "latin1")).join() + objects;
}

function makeTemplate(space) {
  space.git("branch", "side");
  space.write({ "b.txt": "<second commit>\n" });
  space.commit();
  space.git("switch", "side");
  space.write({ "side.txt": "<side commit>\n" });
  space.commit();
  space.git("switch", "main");
  space.write({ "one/c.txt": "<stashed>\n" });
  space.git("stash");
  rmSync(space.path(".git/hooks"), { recursive: true, force: true });
  cpSync(space.project, join(space.root, "template"), { recursive: true });
}

test(
  "nothing is lost after a silent pass that undo cannot bring back",
  { timeout: RUNS * 3000 },
  async () => {
    const space = workspace({
      ".gitignore": "*.secret\n",
      ...Object.fromEntries(TRACKED.map((name) => [name, `<first ${name}>\n`])),
    });
    makeTemplate(space);
    const seen = { passed: 0, stopped: 0, undone: 0 };
    const undo = (...args) => node(space, [standalone("shell-guard"), "undo", ...args]);

    const property = fc.asyncProperty(edits, commandLine, async (changes, command) => {
      for (const folder of [space.project, space.state]) rmSync(folder, { recursive: true, force: true });
      cpSync(join(space.root, "template"), space.project, { recursive: true });
      for (const [name, author] of changes) {
        const content = `<${author} ${name}>\n`;
        const call = { ...write(space.path(name), content), id: name };
        if (author === "agent") await decide(space, hook, before(call));
        space.write({ [name]: content });
        if (author === "agent") await decide(space, hook, after(call));
        if (author === "staged") space.git("add", "-f", name);
      }
      const outcome = await decide(space, hook, before(bash(command)));
      expect(outcome.reason ?? "").not.toContain("could not be checked");
      seen[outcome.decision ? "stopped" : "passed"]++;
      if (outcome.decision) return;
      spawnSync("bash", ["-c", command], {
        cwd: space.project,
        env: { ...space.env, GIT_EDITOR: "true" },
        stdio: "ignore",
      });
      const marks = [
        "<second commit>",
        "<side commit>",
        "<stashed>",
        ...changes.map(([name, author]) => `<${author} ${name}>`),
      ];
      const left = allContent(space);
      // A mixed reset passes by design: it keeps the working files, and leaves the commit to the reflog.
      const isLeftToReflog = (mark) => mark.includes("commit") && command.includes("git reset HEAD~1");
      const lost = marks.filter((mark) => !left.includes(mark) && !isLeftToReflog(mark));
      if (lost.length === 0) return;
      seen.undone++;
      for (const { id } of JSON.parse((await undo("--json")).stdout)) await undo(id);
      const restored = allContent(space);
      expect(lost.filter((mark) => !restored.includes(mark))).toEqual([]);
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
    // A guard that stopped everything, or never needed undo, would prove nothing.
    expect(seen.passed).toBeGreaterThan(RUNS / 2);
    expect(Math.min(seen.stopped, seen.undone)).toBeGreaterThan(0);
  },
);
