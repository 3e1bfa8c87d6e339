import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  bash,
  batch,
  before,
  edit,
  event,
  read,
  stop,
  tool,
  write,
} from "../../../hooks/lib/testing/payloads.ts";
import { defineHook, tellModel } from "../../../hooks/lib/api/index.ts";
import protectFiles from "../../../hooks/protect-files.ts";
import sandbox from "../../../hooks/sandbox.ts";
import secretGuard from "../../../hooks/secret-guard.ts";
import shellGuard from "../../../hooks/shell-guard.ts";
import { decide } from "../../support/decide.ts";
import { copyIn, sandboxed } from "../../support/sandbox.ts";
import { workspace } from "../../support/workspace.ts";

const FILES = { "src/a.ts": "one\n", "docs/b.md": "b\n" };
/** In a table, REAL and COPY stand for the two trees. */
const filled = (space, value) =>
  JSON.parse(JSON.stringify(value).replaceAll("REAL", space.project).replaceAll("COPY", copyIn(space)));

describe("file tools", () => {
  test("every call goes to the sandbox with no prompt, and a path outside the project stays", async () => {
    const space = await sandboxed(FILES, {
      prepare: ({ project, path }) => symlinkSync(project, path("../alias")),
    });
    const moved = { decision: "allow", redirectTo: space.copy("src/a.ts") };
    for (const call of [
      read("src/a.ts"),
      edit("docs/../src/a.ts", "one", "two"),
      write("../alias/src/a.ts", "x"),
    ])
      expect(await space.call(call)).toMatchObject(moved);
    expect(await space.call(read(space.copy("src/a.ts")))).toMatchObject({ ...moved, redirectTo: undefined });
    expect((await space.call(tool("Grep", { pattern: "x" }))).redirectTo).toBe(space.copy());
    expect((await space.call(tool("Glob", { pattern: space.path("src/*") }))).input).toEqual({
      path: space.copy(),
      pattern: space.copy("src/*"),
    });
    expect(await space.call(write("../outside/file", "x"))).toEqual({});
    expect((await space.call(tool("Glob", { pattern: "../**" }))).decision).toBeUndefined();
  });

  test("no link leads to the real tree, and what may leave the sandbox keeps its prompt", async () => {
    const space = await sandboxed({ ...FILES, "../outside/file": "x" });
    symlinkSync(space.path("src"), space.copy("back"));
    symlinkSync(space.path("../outside"), space.copy("away"));
    const paths = ["back/a.ts", `${space.copy("..")}.records/base/src/a.ts`, "away/file", ".git/config"];
    const decisions = [];
    for (const path of paths) decisions.push((await space.call(write(path, "x"))).decision);
    expect(decisions).toEqual(["deny", "deny", undefined, undefined]);
  });

  test("a folder's CLAUDE.md comes with the first file that is read there", async () => {
    const space = await sandboxed({ ...FILES, "CLAUDE.md": "known", "src/CLAUDE.md": "Use tabs." });
    const told = async (name) => (await space.call(read(name))).context;
    expect([await told("docs/b.md"), await told("src/a.ts"), await told("src/a.ts")]).toEqual([
      undefined,
      `[sandbox] Contents of ${space.path("src/CLAUDE.md")}:\nUse tabs.`,
      undefined,
    ]);
  });

  test("an MCP tool may not write the real tree", async () => {
    const space = await sandboxed(FILES);
    const verdict = async (name, input) =>
      (await space.call(tool(`mcp__filesystem__${name}`, input))).decision;
    expect(await verdict("write_file", { path: "src/a.ts", content: "" })).toBe("deny");
    expect(await verdict("run_command", { command: "rm src/a.ts" })).toBe("deny");
    expect(await verdict("write_file", { path: space.copy("src/a.ts"), content: "" })).toBeUndefined();
    expect(await verdict("read_file", { path: "src/a.ts" })).toBeUndefined();
  });

  test("a failed edit of the real path is pointed at the copy", async () => {
    const space = await sandboxed(FILES);
    const failed = { ...edit("src/a.ts", "two", "three"), response: "<tool_use_error>String not found" };
    expect((await space.send(batch(failed))).context).toContain(space.copy("src/a.ts"));
  });
});

test("the person's rules hold in the sandbox", async () => {
  const space = await sandboxed(FILES);
  const rows = [
    [{ deny: ["Edit(src/**)"] }, write("src/a.ts", "x"), "deny"],
    [{ deny: ["Edit(/src/a.ts)"] }, write("COPY/src/a.ts", "x"), "deny"],
    [{ deny: ["Read(./src/a.ts)"] }, read("COPY/src/a.ts"), "deny"],
    [{ deny: ["Read(~/project/src/**)"] }, bash("cat COPY/src/a.ts"), "deny"],
    [{ deny: ["Read(/src/**)"] }, bash("node REAL/src/a.ts"), "deny"],
    [{ deny: ["Edit(/src/**)"] }, bash("cd src; echo > REAL/src/a.ts"), "deny"],
    [{ deny: ["Bash(node REAL/deploy.js:*)"] }, bash("true && node REAL/deploy.js now"), "deny"],
    [{ ask: ["Bash(node REAL/deploy.js *)"] }, bash("node COPY/deploy.js"), "ask"],
    [{ ask: ["Edit(*.ts)"] }, write("src/a.ts", "x"), "ask"],
    [{ deny: "Edit(docs/**)" }, write("src/a.ts", "x"), "allow"],
    [{ deny: ["Edit(docs/**)", "Bash(src/*)"] }, write("src/a.ts", "x"), "allow"],
    [{ allow: ["Bash(node REAL/x.js *)", "Bash(ls)"] }, bash("node REAL/x.js 2>&1 && ls"), "allow"],
    [{ allow: ["Bash(node REAL/x.js *)"] }, bash("node REAL/x.js && other"), undefined],
    [{ allow: ["Bash(node REAL/x.js *)"] }, bash("node REAL/x.js $(other)"), undefined],
  ] as const;
  for (const [permissions, call, decision] of rows) {
    space.write({ ".claude/settings.local.json": filled(space, { permissions }) });
    expect((await space.call(filled(space, call))).decision, JSON.stringify(call)).toBe(decision);
  }
  space.write({
    ".claude/settings.json": {
      permissions: { deny: ["Read(/my keys/**)", "Read(./*.pem)", "Read(~/.ssh/**)"] },
    },
  });
  expect((await space.call(tool("Grep", { pattern: "x", glob: "*.ts" }))).input).toEqual({
    path: space.copy(),
    glob: "*.ts !**/my?keys/** !**/*.pem",
  });
});

test("the guards judge the sandbox as the project, and its copies as the real files", async () => {
  const options = {
    "secret-guard": { files: ["/private.txt", "~/project/other.txt"] },
    "protect-files": { files: ["/docs"] },
  };
  const files = {
    ...FILES,
    ".env": "KEY=abc123",
    "private.txt": "x",
    "other.txt": "x",
    "fills-the-pack": "x".repeat(2 ** 20),
    "package-lock.json": "{}",
    ".claude/hookpack.json": options,
  };
  const space = await sandboxed(files, { hooks: [shellGuard, secretGuard, protectFiles] });
  const base = `${space.copy("..")}.records/base`;
  const secrets = [".env", "private.txt", "other.txt"].flatMap((name) => [
    name,
    space.copy(name),
    `${base}/${name}`,
  ]);
  const refused = [
    ...secrets.map(read),
    read(`${base}/../packs/pack-0`),
    bash(`grep -a KEY ${base}/../packs/*`),
    bash(`grep -ra KEY ${base}/..`),
    bash(`cd ${base}/../packs && head -c 999 *`),
    bash("cat REAL/private.txt"),
    bash("grep -r x COPY"),
    bash("rm -rf REAL"),
    write("package-lock.json", ""),
    write("COPY/docs/b.md", ""),
  ];
  for (const call of refused)
    expect((await space.call(filled(space, call))).reason ?? "", JSON.stringify(call)).toMatch(
      /\[(\w+-guard|protect-files)\]/,
    );
  for (const call of [
    write("src/a.ts", ""),
    bash("rm REAL/src/a.ts"),
    bash("mv src lib"),
    bash("cat src/a.ts"),
  ])
    expect([undefined, "allow"], JSON.stringify(call)).toContain(
      (await space.call(filled(space, call))).decision,
    );
  const elsewhere = { ...before(read(space.copy("private.txt"))), session_id: "without a sandbox" };
  expect((await decide(space, secretGuard, elsewhere)).decision).toBe("deny");
});

describe("the shell", () => {
  test("a command stays as it is, unless it names the project's path", async () => {
    const space = await sandboxed(FILES);
    const rows = [
      ["npm test && git commit -am x"],
      ['cat REAL-other/a /backupREAL/a @REAL "$PWD"REAL'],
      ["cat > notes.md <<'EOF'\nSee REAL/a\nEOF"],
      [
        "cat <<EOF > REAL/a\nREAL\nEOF\npython3 - <<EOF\nprint('REAL')\nEOF",
        "cat <<EOF > COPY/a\nREAL\nEOF\npython3 - <<EOF\nprint('COPY')\nEOF",
      ],
      ["cc -IREAL/include file://REAL", "cc -ICOPY/include file://COPY"],
      ["node REAL/.claude/hookpack/hooks wiki search x"],
      ["cd REAL && npm test", "npm test"],
      ["cd COPY; git status", "git status"],
      ['cd "REAL/src" && cat REAL/docs/b.md', "cd ./src && cat ../docs/b.md"],
      ["cd src; cat REAL/docs/b.md", "cd src; cat COPY/docs/b.md"],
      ["grep -r x ~/project/src 'COPY/docs' > REAL/out", "grep -r x ./src './docs' > ./out"],
      ["git -C REAL status", "git -C . status"],
      ["nl COPY/a | cmp - REAL/b", "nl ./a | cmp - ./b"],
      ["for n in 1 2; do LC_ALL=C sort COPY/$n; done", "for n in 1 2; do LC_ALL=C sort ./$n; done"],
      ["git -C src add REAL/src/a.ts", "git -C src add COPY/src/a.ts"],
      ["ln -s REAL/docs src/docs; npx tool --out=REAL/x", "ln -s COPY/docs src/docs; npx tool --out=COPY/x"],
      ["ls; cd src && rm REAL/a", "ls; cd src && rm COPY/a"],
    ];
    for (const [command, expected] of filled(space, rows))
      expect(await space.call(bash(command)), command).toEqual(
        expected ? { input: { command: expected } } : {},
      );
  });

  test("what would reach the real tree is refused, and the review is the person's", async () => {
    const space = await sandboxed(FILES);
    const rows = [
      ['h=$HOME; echo x > "$h/project/src/a.ts"', "deny"],
      ['h=~; cd "$h/project" && npm install', "deny"],
      ['h=$HOME; git -C "$h"/project stash', "deny"],
      ["git push", "ask"],
      ["npx hookpack sandbox apply", "ask"],
      ["cd src; sh -c 'node ../.claude/hookpack/sandbox.cjs apply a.ts'", "ask"],
      ["node .claude/hookpack/hooks sandbox diff", "ask"],
      ["cd .claude/hookpack && node hooks apply", "ask"],
      ["node .claude/hookpack/hooks sandbox status", undefined],
      ["node .claude/hookpack/hooks shell-guard undo; echo sandbox apply", undefined],
      ['git stash; rm -rf src; echo x > "$(pick)"; npx prettier --write .', undefined],
    ];
    for (const [command, decision] of rows)
      expect((await space.call(bash(command!))).decision, command).toBe(decision);
    expect((await space.call(tool("EnterWorktree", {}))).decision).toBe("deny");
    const inline = async (command) =>
      (await space.send({ ...before(bash(command)), ...event("PreSkillShellCommand") })).decision;
    expect([await inline("touch new"), await inline(`touch ${space.path("new")}`)]).toEqual([
      undefined,
      "deny",
    ]);
  });

  test.for(["bash", "sh"])(
    "%s starts in the sandbox, and a program is never given the real path",
    async (program) => {
      const space = await sandboxed(FILES);
      expect(await space.shell('cd src; pwd; echo "$(pwd -P)"', { program })).toBe(
        `${space.copy("src")}\n`.repeat(2),
      );
    },
  );

  test.for([
    { name: "project", state: "state" },
    { name: "my project (ü)", state: "state" },
    { name: "project", state: "Jo's $tate" },
  ])("each spelling of $name stays one word, with the sandbox in $state", async ({ name, state }) => {
    const prepare = (space) => (space.state = space.env.HOOKPACK_STATE_DIR = join(space.root, state));
    const space = await sandboxed(FILES, { name, prepare });
    const [home, bare] = [space.home, name.replace(/[ ()]/g, "\\$&")];
    for (const spelled of [
      `${home}/${bare}/src`,
      `"${home}/${name}/src"`,
      `'${home}/${name}'/src`,
      `${home}/"${name}"/src`,
      `"${home}"/'${name}/src'`,
      `~/${bare}/src`,
      `~/"${name}"/src`,
      `"$HOME/${name}/src"`,
      `"\${HOME}"/${bare}/src`,
    ]) {
      for (const opening of ["", "# Let's look\n", ": <<'END'\nIt's text\nEND\n"]) {
        const line = `${opening}cd ${spelled} && pwd && printf '%s\\n' "it's" ${spelled}`;
        expect(await space.shell(line), line).toBe(`${space.copy("src")}\nit's\n${space.copy("src")}\n`);
      }
    }
  });

  test("a path with a space is kept whole inside a substitution and in another language", async () => {
    const space = await sandboxed(FILES, { name: "my project" });
    const src = space.path("src");
    for (const line of [
      `echo "$(realpath "${src}")"`,
      `node <<'END'\n// It's a script\nconsole.log('${src}')\nEND`,
    ])
      expect(await space.shell(line), line).toBe(`${space.copy("src")}\n`);
  });

  test("$HOME in single quotes is text, and stays out of what is applied", async () => {
    const space = await sandboxed(FILES);
    expect(await space.shell(`echo 'cd "$HOME/project"' > run.sh; cat run.sh`)).toBe('cd "$HOME/project"\n');
    expect((await space.call(bash(`sh -c 'cd "$HOME/project" && make'`))).decision).toBe("deny");
  });

  test("a command whose inner shell would cut the sandbox's path is refused", async () => {
    const prepare = (space) => (space.env.HOOKPACK_STATE_DIR = join(space.root, "my state"));
    const space = await sandboxed(FILES, { prepare });
    expect((await space.call(bash(`sh -c "ls ${space.path("src")}"`))).reason).toContain("has a space");
  });

  test("with no env file, the first call makes the sandbox and each command goes there itself", async () => {
    const space = workspace(FILES);
    const moved = async (call) => (await decide(space, sandbox, before(call))).input!.command;
    expect(await moved(bash("a & b"))).toBe(`cd ${copyIn(space)} || exit\na & b`);
    expect(await moved(tool("PowerShell", { command: "a" }))).toBe(
      `Set-Location -LiteralPath '${copyIn(space)}' -ErrorAction Stop\na`,
    );
  });

  test("switching the hook off sends the shell back too", async () => {
    const space = await sandboxed(FILES);
    space.write({ ".claude/hookpack.json": { sandbox: { enabled: false } } });
    expect(await space.shell("pwd")).toBe(`${space.project}\n`);
  });
});

test("a subagent's own sandbox leaves the other agents' hooks in the real tree", async () => {
  const space = workspace(FILES);
  const where = defineHook({ name: "where", on: { PreToolUse: (_, { project }) => tellModel(project) } });
  const call = (agent_id?) => ({ ...before(bash("ls")), agent_id });
  await decide(space, sandbox, call("sub"));
  expect((await decide(space, where, call("sub"))).context).toBe(`[where] ${copyIn(space)}`);
  expect((await decide(space, where, call())).context).toBe(`[where] ${space.project}`);
});

test("a folder that holds the home folder gets no sandbox, and no call", async () => {
  const space = workspace(FILES);
  const { decision, reason } = await decide(space, sandbox, before(write("a", "")), { HOME: space.project });
  expect([decision, reason]).toEqual(["deny", expect.stringContaining("cannot have a sandbox")]);
});

test("the model is briefed, and the person hears of each set of changes once", async () => {
  const space = await sandboxed(FILES);
  expect(space.briefing).toContain(space.copy());
  expect(await space.send(stop())).toEqual({});
  await space.shell("rm src/a.ts");
  expect((await space.send(stop())).notice).toMatch(/1 change to review: node .*sandbox.cjs diff/);
  expect(await space.send(stop())).toEqual({});
});
