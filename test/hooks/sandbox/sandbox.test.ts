import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import sandbox from "../../../hooks/sandbox.ts";
import { decide } from "../../support/decide.ts";
import {
  bash,
  batch,
  before,
  edit,
  event,
  read,
  sessionStart,
  stop,
  write,
} from "../../../hooks/lib/testing/payloads.ts";
import { workspace } from "../../support/workspace.ts";

const COPY = ".hookpack/sandbox";

function project(files = {}) {
  const space = workspace({ "src/a.ts": "one\n", "docs/b.md": "b\n", ...files });
  return {
    ...space,
    send: (payload) => decide(space, sandbox, payload),
    call: (call) => decide(space, sandbox, before(call)),
  };
}

describe("edit tools", () => {
  test("a first Write is redirected, with no decision, and git sees nothing", async () => {
    const space = project();
    expect(await space.call(write("src/new.ts", "x"))).toMatchObject({
      decision: undefined,
      redirectTo: space.path(`${COPY}/src/new.ts`),
    });
    space.write({ [`${COPY}/src/new.ts`]: "x" });
    expect(space.git("status", "--porcelain")).toBe("");
  });

  test("an Edit is sent to a fresh copy, and Reads follow once that differs", async () => {
    const space = project();
    const copy = space.path(`${COPY}/src/a.ts`);
    expect(await space.call(edit("docs/../src/a.ts", "one", "two"))).toMatchObject({
      decision: "deny",
      reason: expect.stringContaining(copy),
    });
    expect(space.read(copy)).toBe("one\n");
    expect(await space.call(edit(copy, "one", "two"))).toEqual({});
    space.write({ [`${COPY}/src/a.ts`]: "two\n" });
    expect((await space.call(read("src/a.ts"))).redirectTo).toBe(copy);
    expect(await space.call(read("docs/b.md"))).toEqual({});
  });

  test("reading a copy makes it, and refreshes it until the agent has changed it", async () => {
    const space = project();
    const readCopy = async () => (await space.call(read(`${COPY}/src/a.ts`)), space.read(`${COPY}/src/a.ts`));
    expect(await readCopy()).toBe("one\n");
    space.write({ "src/a.ts": "person\n" });
    expect(await readCopy()).toBe("person\n");
    space.write({ [`${COPY}/src/a.ts`]: "agent\n", "src/a.ts": "person again\n" });
    expect(await readCopy()).toBe("agent\n");
  });

  test("a failed edit of the original is pointed at the copy", async () => {
    const space = project({ [`${COPY}/src/a.ts`]: "two\n" });
    const failed = { ...edit("src/a.ts", "two", "three"), response: "<tool_use_error>String not found" };
    expect((await space.send(batch(failed))).context).toContain(`${COPY}/src/a.ts`);
  });

  test("neither .. nor a symlink leads out", async () => {
    const space = project({ "../outside/file": "x" });
    mkdirSync(space.path(COPY), { recursive: true });
    symlinkSync(space.path("src"), space.path(`${COPY}/link`));
    symlinkSync(space.path("docs"), space.path(`${COPY}/docs`));
    symlinkSync(space.path("../outside"), space.path("away"));
    symlinkSync(space.project, space.path("../alias"));
    for (const path of [
      `${COPY}/link/a.ts`,
      "docs/b.md",
      "away/file",
      `${COPY}/../sandbox-format`,
      ".git/config",
    ]) {
      expect((await space.call(write(path, "x"))).decision, path).toBe("deny");
    }
    for (const path of [`${COPY}/../../src/a.ts`, "../alias/src/a.ts"]) {
      expect((await space.call(write(path, "x"))).redirectTo, path).toBe(space.path(`${COPY}/src/a.ts`));
    }
    expect(await space.call(write("../outside/file", "x"))).toEqual({});
  });

  test.for([
    [["src/"], "src/a.ts", true],
    [["src/"], "docs/b.md", false],
    [["*", "!docs/"], "docs/b.md", false],
    [["*", "!docs/"], "src/a.ts", true],
    [["*.md"], "docs/b.md", true],
  ] as const)("with paths %j, %s is covered: %s", async ([paths, path, covered]) => {
    const space = project({ ".claude/hookpack.json": { sandbox: { paths } } });
    expect(Boolean((await space.call(write(path, "x"))).redirectTo)).toBe(covered);
  });

  test.for([
    [{ deny: ["Edit(src/**)"] }, write("src/a.ts", "x"), "deny"],
    [{ deny: ["Edit(/src/a.ts)"] }, write(`${COPY}/src/a.ts`, "x"), "deny"],
    [{ deny: ["Read(./src/a.ts)"] }, read(`${COPY}/src/a.ts`), "deny"],
    [{ deny: ["Read(~/project/src/**)"] }, bash(`cat ${COPY}/src/a.ts`), "deny"],
    [{ ask: ["Edit(*.ts)"] }, write("src/a.ts", "x"), "ask"],
    [{ deny: ["Edit(docs/**)", "Bash(src/*)"] }, write("src/a.ts", "x"), undefined],
  ] as const)("the rules %j hold for the copy", async ([permissions, call, decision]) => {
    const space = project({ ".claude/settings.json": { permissions } });
    expect((await space.call(call)).decision).toBe(decision);
    expect(space.exists(`${COPY}/src/a.ts`)).toBe(false);
  });
});

describe("the shell", () => {
  test.for([
    ["echo x > src/a.ts", "deny"],
    ["cd src && sed -i s/a/b/ a.ts", "deny"],
    ["cat > new.ts <<EOF\nx\nEOF", "deny"],
    ["rm -rf src", "deny"],
    ["mv src/a.ts /tmp/a.ts", "deny"],
    [`cp ${COPY}/src/a.ts src/a.ts`, "deny"],
    ["git checkout -- .", "deny"],
    ["git apply fix.patch", "deny"],
    ["git mv src/a.ts src/b.ts", "deny"],
    ["git stash", "deny"],
    ["npx prettier --write src", "deny"],
    ["eslint --fix", "deny"],
    ["cargo fmt", "deny"],
    [`npx prettier --write ${COPY}/src/a.ts; prettier --check .; black --check .; eslint src`, undefined],
    [`ln src/a.ts ${COPY}/hard.ts`, "deny"],
    [`ln -s ../../src/a.ts ${COPY}/soft.ts`, "deny"],
    ["node .claude/hookpack/sandbox.cjs apply a.ts -- --help", "ask"],
    ['echo x > "$(pick)"', "ask"],
    ["npx hookpack sandbox apply", "ask"],
    ["cd src; sh -c 'node ../.claude/hookpack/sandbox.cjs apply a.ts'", "ask"],
    ["node .claude/hookpack/sandbox.cjs diff", undefined],
    ["node .claude/hookpack/hooks sandbox apply", "ask"],
    ["cd .claude/hookpack && node hooks apply", "ask"],
    ["node .claude/hookpack/hooks sandbox diff", undefined],
    ["echo sandbox apply", undefined],
    ["npm test 2>&1 > /dev/null; git status; git stash list; git switch -c topic", undefined],
    ['cp src/a.ts /tmp/a.ts; echo x > "$(mktemp)"', undefined],
    [`mkdir -p ${COPY}/lib && echo x > ${COPY}/lib/new.ts`, undefined],
    [`rm -rf ${COPY}/src`, undefined],
  ])("%j: %s", async ([command, decision]) => {
    expect((await project().call(bash(command))).decision).toBe(decision);
  });

  test("an edit in place finds its copy ready", async () => {
    const space = project();
    await space.call(bash(`sed -i s/one/two/ ${COPY}/src/a.ts`));
    expect(space.read(`${COPY}/src/a.ts`)).toBe("one\n");
  });

  test("a Skill's inline shell is covered", async () => {
    const payload = { ...before(bash("touch new")), ...event("PreSkillShellCommand") };
    expect((await project().send(payload)).decision).toBe("deny");
  });
});

test.for([
  [{ tool: "Grep", input: { pattern: "x" } }, true],
  [{ tool: "Glob", input: { pattern: "*", path: "src" } }, true],
  [{ tool: "Grep", input: { pattern: "x", path: "docs" } }, false],
  [bash("grep -rn x src"), true],
  [bash("rg x"), true],
  [bash("git log | grep x"), false],
] as const)("%j is told of the copy that it missed: %s", async ([call, told]) => {
  const { context = "" } = await project({ [`${COPY}/src/a.ts`]: "two\n" }).call(call);
  expect(context.includes(`${COPY}/src/a.ts`)).toBe(told);
});

test("the model is briefed, and the person hears of each set of changes once", async () => {
  const space = project();
  expect((await space.send(sessionStart())).context).toContain(space.path(COPY));
  expect(await space.send(stop())).toEqual({});
  expect(readdirSync(space.project)).not.toContain(".hookpack");
  space.write({ [`${COPY}/src/a.ts`]: "two\n" });
  expect((await space.send(stop())).notice).toMatch(/1 change to review: node .*sandbox.cjs diff/);
  expect(await space.send(stop())).toEqual({});
});
