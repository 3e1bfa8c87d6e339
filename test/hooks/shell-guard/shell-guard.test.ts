import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import hook from "../../../hooks/shell-guard.ts";
import { decide } from "../../support/decide.ts";
import { bash, before, event, prompt } from "../../../hooks/lib/testing/payloads.ts";
import { fire, hookpack } from "../../support/run.ts";
import { workspace, writeFiles } from "../../support/workspace.ts";
import { verdict } from "./verdict.ts";

const withOptions = (options, files = {}) =>
  workspace({ ".claude/hookpack.json": { "shell-guard": options }, ...files });

async function expectVerdicts(space, table) {
  const found = {};
  for (const command of Object.keys(table)) found[command] = await verdict(space, command);
  expect(found).toEqual(table);
}

test("the reason says what would be lost and what to do instead", async () => {
  const space = workspace({ a: "1", b: "1", c: "1", ".gitignore": ".env" });
  space.write({ a: "2", b: "2", ".env": "A=1" });
  const { reason } = await fire(space, "shell-guard", before(bash("rm -f a b c .env")));
  expect(reason).toContain(
    "2 uncommitted files: a, b\n- 1 ignored file that no build remakes: .env\nAsk the person first",
  );
});

test("Monitor and a Skill's inline shell are guarded too", async () => {
  const space = workspace();
  const input = { command: "rm -rf .git" };
  const skill = event("PreSkillShellCommand", { tool_name: "Bash", tool_input: input });
  for (const payload of [before({ tool: "Monitor", input }), skill]) {
    expect((await fire(space, "shell-guard", payload)).decision).toBe("deny");
  }
});

test("where no prompt is shown, the person's code lets that exact command pass once", async () => {
  const space = workspace();
  const attempt = (command) =>
    fire(space, "shell-guard", before(bash(command), { permission_mode: "bypassPermissions" }));
  const refused = await attempt("git push --force");
  expect(refused.decision).toBe("deny");
  await fire(space, "shell-guard", prompt(/hp-\w+/.exec(refused.reason)![0]));
  expect((await attempt("git push --force origin other")).decision).toBe("deny");
  expect((await attempt("git push --force")).silent).toBe(true);
  expect((await attempt("git push --force")).decision).toBe("deny");
  expect((await attempt("rm -rf .git")).reason).not.toContain("hp-");
});

describe("kinds of project", () => {
  test("one without git, under a temp folder", async () => {
    const space = workspace(
      { "src/a.js": "1", "build/a.js": "1", "node_modules/a/b.js": "1" },
      { git: false },
    );
    await expectVerdicts(space, {
      "rm -rf src": "ask",
      "echo > src/a.js": "ask",
      "rm -rf build node_modules missing": "pass",
      "git reset --hard": "pass",
      "rm -rf /tmp/*": "deny",
      "rm -rf /tmp/$NAME": "ask",
    });
  });

  test("a folder's name alone does not make it build output", async () => {
    const space = workspace({ "dist/kept.js": "1", ".gitignore": "tmp\nlocal\n*.js\n!dist/*" });
    space.write({
      "dist/kept.js": "2",
      "build/make.sh": "1",
      "tmp/dev.sqlite": "1",
      "tmp/x": "1",
      "local/x": "1",
    });
    space.write({ "a.ts": "1", "a.js": "1", "config.js": "1", empty: "" });
    await expectVerdicts(space, {
      "rm -rf dist": "ask",
      "rm -rf build": "ask",
      "rm -rf tmp": "ask",
      "rm tmp/x a.js empty": "pass",
      "rm local/x": "ask",
      "rm config.js": "ask",
    });
  });

  test("a submodule's edits are lost when git is sent into it", async () => {
    const space = workspace({ a: "1" });
    space.git("-c", "protocol.file.allow=always", "submodule", "add", space.project, "sub");
    space.commit();
    expect(await verdict(space, "git submodule deinit -f sub")).toBe("pass");
    space.write({ "sub/a": "2" });
    await expectVerdicts(space, {
      "git submodule update --init": "pass",
      "git submodule update --force": "ask",
      "git submodule deinit -f sub": "ask",
      "git submodule foreach git reset --hard": "ask",
      "git reset --hard --recurse-submodules": "ask",
      "git rm -f sub": "ask",
    });
  });

  test("edits that git was told to overlook, and those in a repository inside it", async () => {
    const space = workspace({ "local.json": "1", "sub/a": "1" }, { git: false });
    for (const args of ["init", "add -A", "commit -m x"])
      execFileSync("git", args.split(" "), { cwd: space.path("sub"), env: space.env, stdio: "pipe" });
    space.git("init");
    space.commit();
    space.git("update-index", "--skip-worktree", "local.json");
    space.write({ "local.json": "2", "sub/a": "2" });
    await expectVerdicts(space, {
      "rm local.json": "ask",
      "rm sub/a": "ask",
      "rm -rf sub": "ask",
      "git reset --hard": "pass",
    });
  });

  test("a branch that was squashed may go, and commits that were never pushed may not", async () => {
    const space = workspace({ a: "1" });
    space.git("switch", "-c", "topic");
    space.write({ a: "2" });
    space.commit("Topic");
    space.git("switch", "main");
    space.write({ a: "2" });
    space.commit("Squashed");
    await expectVerdicts(space, { "git branch -D topic": "pass", "git reset --hard HEAD~1": "ask" });
  });

  test("a build may clear the ignored folder that it fills, but not a database", async () => {
    const scripts = { build: "rm -rf assets", wipe: "rm -rf assets", test: "rm -rf store" };
    const space = workspace({ ".gitignore": "assets\nstore\n", "package.json": { scripts } });
    space.write({ "assets/a.css": "1", "store/app.db": "1", "env/pyvenv.cfg": "1", "env/bin/tool": "1" });
    await expectVerdicts(space, {
      "npm run build": "pass",
      "npm run wipe": "ask",
      "npm test": "ask",
      "rm -rf env": "pass",
    });
  });

  test("a clone inside it may go until it holds work of its own", async () => {
    const space = workspace({ a: "1" });
    space.git("clone", ".", "reference");
    expect(await verdict(space, "rm -rf reference")).toBe("pass");
    space.git("-C", "reference", "commit", "--allow-empty", "-m", "Mine");
    expect(await verdict(space, "rm -rf reference")).toBe("ask");
  });

  test("thousands of matches are judged one by one", async () => {
    const space = workspace();
    space.write(Object.fromEntries(Array.from({ length: 1200 }, (_, index) => [`logs/${index}.log`, "1"])));
    space.write({ "logs/keep.txt": "1" });
    await expectVerdicts(space, {
      "find logs -name '*.log' -exec rm {} \\;": "pass",
      "find logs -type f | xargs -I{} cat {} | wc -l": "pass",
      "find logs -type f | xargs -n 1 rm": "ask",
    });
  });

  test("an archive is unpacked over what it names", async () => {
    const space = workspace({ a: "1", b: "1" });
    execFileSync("tar", ["czf", join(space.root, "a.tgz"), "a"], { cwd: space.project });
    space.write({ b: "2" });
    expect(await verdict(space, `tar xzf ${space.root}/a.tgz`)).toBe("pass");
    space.write({ a: "2" });
    expect(await verdict(space, `tar xzf ${space.root}/a.tgz`)).toBe("ask");
  });
});

describe("options", () => {
  test("an allow rule that ends in an option's start covers the operands after it", async () => {
    await expectVerdicts(withOptions({ allow: ["git push --force*", "docker volume rm test_*"] }), {
      "git push --force-with-lease origin main": "pass",
      "git push --delete origin main": "ask",
      "docker volume rm test_a prod": "ask",
    });
  });

  test("git rm is a way to lose a precious file", async () => {
    const space = withOptions({ precious: ["signed.txt"] });
    space.write({ "signed.txt": "1", "plain.txt": "1" });
    space.commit();
    await expectVerdicts(space, {
      "git rm signed.txt": "ask",
      "git rm -f signed.txt": "ask",
      "git rm plain.txt": "pass",
    });
  });

  test("allow and deny", async () => {
    const space = withOptions({
      allow: ["git push -f origin agent/*", "rm *"],
      deny: ["npm publish", "git push * main"],
    });
    await expectVerdicts(space, {
      "git push -f origin agent/x": "pass",
      "git push -f origin agent/x release": "ask",
      "git push -f origin agent/x; git push -f": "ask",
      "rm -rf ~": "deny",
      "sudo npm --silent publish --tag x": "deny",
      "git -C . push origin main": "deny",
      "echo npm publish": "pass",
    });
  });

  test("disposable and precious", async () => {
    const options = {
      disposable: ["scratch/", "~/.state/app"],
      precious: ["dist/keep.*", "//tmp/hookpack-precious"],
    };
    const space = withOptions(options, { ".gitignore": "dist" });
    space.write({ "scratch/a": "1", "dist/keep.js": "1", "dist/other.js": "1" });
    writeFiles(space.home, { ".state/app/a": "1", ".state/apple/a": "1" });
    await expectVerdicts(space, {
      "rm -rf scratch ~/.state/app dist/other.js": "pass",
      "git clean -fd": "pass",
      "rm -rf ~/.state/apple": "ask",
      "rm -rf dist": "ask",
      "git clean -fdx": "ask",
    });
  });

  test("strict", async () => {
    await expectVerdicts(withOptions({ strict: true }), {
      "rm -rf node_modules": "deny",
      "sh -c 'rm -r --force /tmp/x'": "deny",
      "find . -name x -exec rm -fR {} +": "deny",
      "rm -r node_modules; rm -f a; echo rm -rf": "pass",
    });
  });
});

describe("limits", () => {
  const chain = (step, joiner) =>
    Array.from({ length: 10_000 }, (_, index) => step.replaceAll("N", index)).join(joiner);

  test.for([
    ["a 1 MB heredoc", `cat > notes.txt <<EOF\n${"rm -rf / and other words\n".repeat(42_000)}EOF`],
    ["a chain of 10,000", chain("echo N", " && ")],
    ["10,000 assignments", chain("vN=$(ls) && cd .", "; ")],
    ["10,000 files", chain("echo N > fN; rm fN", "\n")],
    ["a pipe of 10,000", `${chain("cat", " | ")} > a && mv a b`],
    ["10,000 folders deep", chain("cd dN", " && ")],
    ["an endless path", `rm ${"a/".repeat(100_000)}`],
  ])("%s passes", async ([, command]) => {
    expect(await verdict(workspace(), command)).toBe("pass");
  });

  test("a path of over 200 folders is an unknown target", async () => {
    const commands = [`rm -r ${"a/".repeat(300)}`, `git -C ${"a/".repeat(100_000)} reset --hard`];
    for (const command of commands) expect(await verdict(workspace(), command)).toBe("ask");
  });

  test("a loss at the end of a long chain is found", async () => {
    expect(await verdict(workspace(), `${chain("echo N", " && ")} && rm -rf .git`)).toBe("deny");
  });

  test("a missing working directory passes", async () => {
    const space = workspace();
    for (const command of ["ls", "rm -rf dist", "git checkout ."]) {
      expect(await verdict(space, command, { cwd: space.path("gone/away") })).toBe("pass");
    }
  });

  test.for([
    ["echo 'open", "unterminated single quote (line 1)"],
    ['ls\necho "open', "(line 2)"],
    [`${"$(".repeat(70)}ls${")".repeat(70)}`, "nested more than 64"],
    [`${"( ".repeat(5000)}ls${" )".repeat(5000)}`, "nest"],
    [`${"eval ".repeat(100)}ls`, "nested more than 64"],
    [`find . ${"! ".repeat(5000)} -name a`, "more than 1000 groups"],
    [`${"sudo ".repeat(100)}ls`, "nested more than 64"],
  ])("broken or too deep, %#: stopped with the cause", async ([command, cause]) => {
    const outcome = await decide(workspace({}, { git: false }), hook, before(bash(command)));
    expect(outcome).toMatchObject({ decision: "deny", reason: expect.stringContaining(cause) });
  });
});

test("explain shows the effects, the targets and the verdict, and saves nothing", async () => {
  const space = workspace({ ".gitignore": "dist" });
  space.write({ "dist/a": "1", "notes/a": "1" });
  const { stdout, code } = await hookpack(space, ["explain", "sudo rm -rf dist notes"]);
  expect(stdout).toMatch(
    /2 +rm -rf dist notes[^]*delete +notes \(loses 1 untracked file: notes\/a\)[^]*Verdict: ask/,
  );
  expect(code).toBe(1);
  expect((await hookpack(space, ["explain", "git push --force"])).stdout).toContain("(lost for good)");
  const json = JSON.parse((await hookpack(space, ["explain", "--json", "rm -rf dist"])).stdout);
  expect(json).toMatchObject({
    verdict: "pass",
    effects: [{ kind: "delete", target: "dist", severity: "none" }],
  });
  expect((await hookpack(space, ["undo"])).stdout).toContain("Nothing has been saved");
});
