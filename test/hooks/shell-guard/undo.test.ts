import { spawnSync } from "node:child_process";
import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import hook from "../../../hooks/shell-guard.ts";
import { madeUp } from "../../support/credentials.ts";
import { decide } from "../../support/decide.ts";
import { after, bash, before, edit, write } from "../../../hooks/lib/testing/payloads.ts";
import { fire, hookpack } from "../../support/run.ts";
import { agentIn } from "../../support/agent.ts";
import { toolProject } from "../../support/tool-project.ts";
import { workspace } from "../../support/workspace.ts";
import { verdict } from "./verdict.ts";

let calls = 0;

async function agentWrites(space, name, content) {
  const call = { ...write(space.path(name), content), id: `call-${calls++}` };
  await decide(space, hook, before(call));
  space.write({ [name]: content });
  await decide(space, hook, after(call));
  return call;
}

async function agentRuns(space, command) {
  const call = { ...bash(command), id: `call-${calls++}` };
  expect((await decide(space, hook, before(call))).decision).toBeUndefined();
  spawnSync("bash", ["-c", command], { cwd: space.project, env: space.env });
  await decide(space, hook, after(call));
}

async function approved(space, command) {
  const call = { ...bash(command), id: `call-${calls++}` };
  expect((await decide(space, hook, before(call))).decision).toBe("ask");
  spawnSync("bash", ["-c", command], { cwd: space.project, env: space.env });
  await decide(space, hook, after(call));
}

/** The state folder's files that hold `text`, with hard links counted once. */
function copiesOf(space, text) {
  const files = readdirSync(space.state, { recursive: true })
    .map((name) => join(space.state, String(name)))
    .filter((path) => statSync(path).isFile() && readFileSync(path, "utf8").includes(text));
  return new Set(files.map((path) => statSync(path).ino)).size;
}

const saved = async (space) => JSON.parse((await hookpack(space, ["undo", "--json"])).stdout);

test("the person's file is saved before a fresh build that fills the store", async () => {
  const space = workspace({
    Makefile: "all:\n\tsleep 0.02; mkdir out; seq 1100 | split -a 3 -l 1 - out/page\n",
  });
  await agentRuns(space, "make");
  space.write({ "plan.md": "my plan\n" });
  await approved(space, "rm -rf out plan.md");
  expect(copiesOf(space, "my plan")).toBe(1);
});

describe("the session's own work", () => {
  test.for([
    "rm try.js",
    "echo x > try.js",
    "git checkout a.js",
    "git restore a.js",
    "git clean -f try.js",
    "rm -rf scratch",
  ])("%s passes, with a copy saved", async (command) => {
    const space = workspace({ "a.js": "1\n" });
    for (const name of ["try.js", "a.js", "a.js", "scratch/b.js"])
      await agentWrites(space, name, `${calls}\n`);
    const savedByWrites = await saved(space);
    expect(await verdict(space, command)).toBe("pass");
    expect(await saved(space)).toMatchObject([{ command, files: [expect.any(String)] }, ...savedByWrites]);
  });

  test("sweeping commands still ask, and so does another session", async () => {
    const space = workspace({ "a.js": "1\n" });
    await agentWrites(space, "a.js", "2\n");
    await agentWrites(space, "try.js", "3\n");
    for (const command of [
      "git reset --hard",
      "git checkout .",
      "git clean -fd",
      "rm -rf *",
      "find . -name '*.js' -delete",
    ]) {
      expect(await verdict(space, command), command).toBe("ask");
    }
    expect(await verdict(space, "rm try.js", { session_id: "other" })).toBe("ask");
  });

  test("a worktree that holds only its edits may go", async () => {
    const space = workspace({ "a.js": "1\n" });
    space.git("worktree", "add", "../trial");
    await agentWrites(space, "../trial/a.js", "2\n");
    expect(await verdict(space, "git worktree remove --force ../trial")).toBe("pass");
    space.write({ "../trial/b.js": "person\n" });
    expect(await verdict(space, "git worktree remove --force ../trial")).toBe("ask");
  });

  test("more than a few files ask", async () => {
    const space = workspace();
    for (let index = 0; index < 11; index++) await agentWrites(space, `many/${index}.js`, "x");
    expect(await verdict(space, "rm -r many")).toBe("ask");
  });

  test("the person's edit before, between or after the agent's makes it ask", async () => {
    const space = workspace({ "before.js": "1\n" });
    space.write({ "before.js": "person\n" });
    for (const name of ["before.js", "between.js", "after.js"]) await agentWrites(space, name, "agent\n");
    space.write({ "between.js": "person\n", "after.js": "person\n" });
    await agentWrites(space, "between.js", "person and agent\n");
    for (const name of ["before.js", "between.js", "after.js"])
      expect(await verdict(space, `rm ${name}`), name).toBe("ask");
  });

  test("so does an edit made while the permission prompt was open, or a call that never ran", async () => {
    const space = workspace({ "a.js": "1\n" });
    const [allowed, refused] = ["a.js", "b.js"].map((name) => ({
      ...write(space.path(name), "agent\n"),
      id: name,
    }));
    for (const call of [allowed, refused]) await decide(space, hook, before(call));
    space.write({ "a.js": "person and agent\n", "b.js": "person\n" });
    await decide(space, hook, after(allowed, { tool_response: { originalFile: "person\n" } }));
    for (const name of ["a.js", "b.js"]) expect(await verdict(space, `rm ${name}`), name).toBe("ask");
  });

  test("what the shell wrote counts, but not the person's file under a new name", async () => {
    const space = workspace({ "a.js": "1\n" });
    space.write({ "mine.txt": "person\n" });
    await agentRuns(
      space,
      "echo 1 > out.txt; sed -i.bak s/1/2/ a.js; mv mine.txt renamed.txt; mkdir d; cp a.js d/",
    );
    await agentRuns(space, "mv out.txt moved.txt");
    expect(await verdict(space, "rm -r moved.txt a.js.bak d && git checkout a.js")).toBe("pass");
    expect(await verdict(space, "rm renamed.txt")).toBe("ask");
  });

  describe.for([
    "sed -i s/1/2/ a.js",
    "sed -Ei.bak -e 's/(1)/\\1\\1/' -e '$a end' a.js",
    "sed -i s/1/2/ a.js && sed --in-place s/2/3/ a.js && echo 4 >> a.js",
    "echo 2 >> a.js",
    "cat > a.js <<'END'\n2\nEND",
    "cp b.js a.js",
  ])("%s", (command) => {
    test.for([
      ["nobody else saves the file", "pass", "", ""],
      ["the person saves while it runs", "ask", "", "echo person >> a.js"],
      ...(/^sed|>>/.test(command)
        ? [["the person saves while it waits", "ask", "echo person >> a.js", ""]]
        : []),
    ])("when %s, a checkout gets %s", async ([, expected, first, last]) => {
      const space = workspace({ "a.js": "1\n", "b.js": "b\n" });
      const call = { ...bash(command), id: "call" };
      await decide(space, hook, before(call));
      for (const each of [first, command, last])
        spawnSync("bash", ["-c", each], { cwd: space.project, env: space.env });
      await decide(space, hook, after(call));
      expect(space.read("a.js")).not.toBe("1\n");
      expect(await verdict(space, "git checkout a.js")).toBe(expected);
    });
  });

  test("a result that cannot be foreseen asks after a long wait, except for output in its own file", async () => {
    const space = workspace({ "a.js": "1\n" });
    const call = { ...bash("perl -pi -e s/1/2/ a.js"), id: "waits" };
    await decide(space, hook, before(call));
    space.write({ "a.js": "2\nperson\n" });
    const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 6000);
    await decide(space, hook, after(call, { duration_ms: 20 }));
    clock.mockRestore();
    for (const command of ["uname > out.log", "uname -a > out.log"]) await agentRuns(space, command);
    expect(await verdict(space, "git checkout a.js")).toBe("ask");
    expect(await verdict(space, "rm out.log")).toBe("pass");
  });

  test("judging a sed script runs none of its commands and writes no file", async () => {
    const space = workspace({ "a.js": "1\n" });
    for (const script of [`w ${space.path("written")}`, `1e touch ${space.path("ran")}`, "s/1/2/", ":a;ba"])
      await decide(space, hook, before(bash(`sed -i '${script}' a.js`)));
    expect(space.git("status", "--porcelain")).toBe("");
  });

  test("putting a backup back takes away only the agent's part", async () => {
    const space = workspace();
    space.write({ "wip.js": "person\n" });
    await agentRuns(space, "cp wip.js wip.bak");
    await agentWrites(space, "wip.js", "person and agent\n");
    expect(await verdict(space, "mv wip.bak wip.js")).toBe("pass");
  });

  test("an edit needs no event after it, and one that is refused loses no trust", async () => {
    const space = workspace({ "a.js": "one\r\ntwo\r\nthree\r\n" });
    await decide(space, hook, before(edit(space.path("a.js"), "one\ntwo", "")));
    // The client takes an emptied line away whole.
    space.write({ "a.js": "three\r\n" });
    await decide(space, hook, before(edit(space.path("a.js"), "three", "refused")));
    expect(await verdict(space, "git checkout a.js")).toBe("pass");
  });

  test("an edit whose own text has CRLF line ends is the agent's too", async () => {
    const space = workspace({ "a.js": "one\r\ntwo\r\n" });
    await decide(space, hook, before(edit(space.path("a.js"), "one\r\ntwo", "1\r\n2")));
    space.write({ "a.js": "1\r\n2\r\n" });
    expect(await verdict(space, "git checkout a.js")).toBe("pass");
  });

  test("it stays the agent's when it is formatted, after its batch or at the turn's end", async () => {
    const events = ["SessionStart", "PreToolUse", "PostToolUse", "PostToolBatch", "Stop"];
    const hooks = ["shell-guard", "format"];
    const { space, agent } = toolProject(hooks, { ".prettierrc": {} }, ["prettier"], { events });
    await agent.start();
    await agent.write("try.js", "a=1");
    await agent.shell("echo b=1 > probe.js");
    await agent.stop();
    expect(space.read("try.js") + space.read("probe.js")).toBe("a = 1;\nb = 1;\n");
    expect(await agent.emit(before(bash("rm try.js probe.js")))).toMatchObject({ silent: true });
  });

  test("a copied shell-guard knows what a copied format has rewritten", async () => {
    const { space } = toolProject("format", { ".prettierrc": {} }, ["prettier"]);
    const agent = agentIn(space, async (payload) => {
      await fire(space, "shell-guard", payload);
      return fire(space, "format", payload);
    });
    await agent.write("try.js", "a=1");
    space.write({ "mine.js": "a = 1;\n" });
    expect(space.read("try.js")).toBe("a = 1;\n");
    expect(await fire(space, "shell-guard", before(bash("rm try.js")))).toMatchObject({ silent: true });
    expect(await fire(space, "shell-guard", before(bash("rm mine.js")))).toMatchObject({ decision: "ask" });
  });

  test("what cannot be saved is asked about", async () => {
    const space = workspace({ ".claude/hookpack.json": { "shell-guard": { undoMegabytes: 0.001 } } });
    await agentWrites(space, "big.txt", "x".repeat(2000));
    const { decision, reason } = await decide(space, hook, before(bash("rm big.txt")));
    expect(decision).toBe("ask");
    expect(reason).toContain("1 file could not be saved");
  });
});

describe("undo", () => {
  test("the command in the reason restores bytes and modes from any folder", async () => {
    const space = workspace();
    const bytes = Buffer.from([0, 255, 13, 10]);
    space.write({ "work/ü b.bin": bytes, "work/run.sh": "ls\n" });
    chmodSync(space.path("work/run.sh"), 0o750);
    const { reason } = await decide(space, hook, before(bash("rm -rf work")));
    rmSync(space.path("work"), { recursive: true });
    const run = spawnSync("sh", ["-c", /node .*/.exec(reason)![0]], {
      cwd: space.root,
      env: space.env,
      encoding: "utf8",
    });
    expect(run.stdout).toContain("Restored work/run.sh");
    expect(space.read("work/ü b.bin")).toBe(bytes.toString());
    expect(statSync(space.path("work/run.sh")).mode & 0o777).toBe(0o750);
  });

  test("a private folder comes back private", async () => {
    const space = workspace();
    space.write({ "diary/2026/may.md": "dear diary" });
    chmodSync(space.path("diary"), 0o700);
    chmodSync(space.path("diary/2026"), 0o750);
    await verdict(space, "rm -r diary");
    const [{ id }] = await saved(space);
    rmSync(space.path("diary"), { recursive: true });
    await hookpack(space, ["undo", id]);
    const modes = ["diary", "diary/2026"].map((name) => statSync(space.path(name)).mode & 0o777);
    expect([modes, space.read("diary/2026/may.md")]).toEqual([[0o700, 0o750], "dear diary"]);
  });

  test("what is newer is saved in its turn, and a folder in the way is left alone", async () => {
    const space = workspace();
    space.write({ a: "old", b: "old" });
    await verdict(space, "rm a b");
    const [{ id }] = await saved(space);
    rmSync(space.path("b"));
    space.write({ a: "newer", "b/c": "newer" });
    const { replacedId } = JSON.parse((await hookpack(space, ["undo", id, "--json"])).stdout);
    expect(["a", "b/c", `b.undo-${id}`].map(space.read)).toEqual(["old", "newer", "old"]);
    await hookpack(space, ["undo", replacedId]);
    expect(space.read("a")).toBe("newer");
  });

  test("a file where the folder was is left alone, and a mode alone is restored too", async () => {
    const space = workspace();
    space.write({ "notes/deep/a": "old", run: "same" });
    chmodSync(space.path("run"), 0o700);
    await verdict(space, "rm -r notes run");
    const [{ id }] = await saved(space);
    rmSync(space.path("notes"), { recursive: true });
    space.write({ notes: "newer" });
    chmodSync(space.path("run"), 0o644);
    expect((await hookpack(space, ["undo", id])).code).toBe(0);
    expect(["notes", `notes.undo-${id}/deep/a`].map(space.read)).toEqual(["newer", "old"]);
    expect(statSync(space.path("run")).mode & 0o777).toBe(0o700);
  });

  test("copies are private, and the listing repeats no secret", async () => {
    const space = workspace();
    space.write({ ".env": "A=1\n" });
    await verdict(space, `echo TOKEN=${madeUp.github} > .env`);
    const { stdout } = await hookpack(space, ["undo"]);
    expect(stdout).toContain("1 file: .env");
    expect(stdout).not.toContain(madeUp.github);
    const modes = readdirSync(space.state, { recursive: true }).map(
      (name) => statSync(join(space.state, String(name))).mode,
    );
    expect(modes.filter((mode) => mode & 0o077)).toEqual([]);
  });

  test("the oldest copies go when the store is full", async () => {
    const space = workspace({ ".claude/hookpack.json": { "shell-guard": { undoMegabytes: 0.001 } } });
    for (let round = 0; round < 12; round++) {
      space.write({ a: String(round).padEnd(1000) });
      await approved(space, `rm a # ${round}`);
    }
    const entries = await saved(space);
    // The store was last trimmed while the newest command still waited for its answer.
    expect(entries).toHaveLength(11);
    expect(entries[0].command).toBe("rm a # 11");
  });

  test("what an earlier commit should keep is saved too, since the commit may fail", async () => {
    const space = workspace({ a: "1" });
    space.write({ a: "2" });
    expect(await verdict(space, "git commit -am x; git reset --hard")).toBe("pass");
    expect(await saved(space)).toMatchObject([{ files: [space.path("a")] }]);
  });

  test("a wrong id is an error", async () => {
    expect(await hookpack(workspace(), ["undo", "../x"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Nothing is saved"),
    });
  });

  test("without a state folder the guard still asks, and still lets writes through", async () => {
    const space = workspace();
    space.write({ a: "1" });
    mkdirSync(join(space.state, ".."), { recursive: true });
    writeFileSync(space.state, "");
    expect(await decide(space, hook, before(bash("rm a")))).toMatchObject({
      decision: "ask",
      reason: expect.stringContaining("Nothing could be saved"),
    });
    expect(await verdict(space, "echo 1 > b")).toBe("pass");
  });
});

describe("refused commands", () => {
  const prompt = { hook_event_name: "UserPromptSubmit", prompt: "No." };

  test("store the same bytes once", async () => {
    const space = workspace();
    space.write({ "data.db": "rows of data" });
    for (let round = 0; round < 11; round++) await verdict(space, `rm data.db # ${round}`);
    expect(copiesOf(space, "rows of data")).toBe(1);
  });

  test("never push out a file that really went, though the refused file keeps changing", async () => {
    const space = workspace({ ".claude/hookpack.json": { "shell-guard": { undoMegabytes: 0.001 } } });
    space.write({ deleted: "only copy 1", emptied: "only copy 2" });
    await approved(space, "rm deleted");
    await approved(space, ": > emptied");
    for (let round = 0; round < 15; round++) {
      space.write({ "data.db": `rows ${round}`.padEnd(1000) });
      await verdict(space, "rm data.db");
    }
    expect(["only copy 1", "only copy 2", "rows "].map((text) => copiesOf(space, text))).toEqual([1, 1, 3]);
  });

  test("leave no copy when the refusal is the hook's", async () => {
    const space = workspace();
    space.write({ ".env": "KEY=private" });
    expect(await verdict(space, "rm .env", { permission_mode: "bypassPermissions" })).toBe("deny");
    expect(copiesOf(space, "KEY=private")).toBe(0);
  });

  test("leave no copy past the turn when it is the person's, while other calls keep theirs", async () => {
    const space = workspace();
    space.write({
      ".env": "KEY=private",
      a: "interrupted",
      b: "other session",
      c: "subagent's",
      d: "background",
    });
    for (const command of ["rm .env", "echo x > a"]) await verdict(space, command);
    space.write({ a: "x\n" });
    await verdict(space, "rm b", { session_id: "other" });
    await verdict(space, "rm c", { agent_id: "a1", agent_type: "general-purpose" });
    await approved(space, '[ -n "$LATER" ] && rm d');
    await decide(space, hook, prompt);
    const texts = ["KEY=private", "interrupted", "other session", "subagent's", "background"];
    expect(texts.map((text) => copiesOf(space, text))).toEqual([0, 1, 1, 1, 1]);
  });
});

describe("undo finds its way", () => {
  test("into a renamed project", async () => {
    const space = workspace();
    space.write({ "notes/a": "work" });
    await approved(space, "rm -r notes");
    const renamed = { ...space, project: `${space.project}-2` };
    renameSync(space.project, renamed.project);
    const [{ id }] = await saved(renamed);
    await hookpack(renamed, ["undo", id]);
    expect(space.read("../project-2/notes/a")).toBe("work");
    expect(space.exists(".")).toBe(false);
  });

  test.for([true, false])("to a removed worktree (the manifest names it: %s)", async (isNamed) => {
    const space = workspace({ a: "main" });
    space.git("worktree", "add", "../tree");
    space.write({ "../tree/a": "work" });
    await approved({ ...space, project: space.path("../tree") }, "git checkout a");
    const manifest = readdirSync(space.state, { recursive: true }).find((name) =>
      String(name).endsWith("manifest.json"),
    );
    const file = join(space.state, String(manifest));
    if (!isNamed) space.write({ [file]: { ...JSON.parse(space.read(file)), project: undefined } });
    expect(await saved(space)).toEqual([]);
    space.git("worktree", "remove", "../tree");
    const [{ id }] = await saved(space);
    await hookpack(space, ["undo", id]);
    expect(["a", "../tree/a"].map(space.read)).toEqual(["main", "work"]);
  });

  test.for(["n".repeat(255), "語".repeat(85)])("to the longest name, or beside it", async (name) => {
    const space = workspace();
    space.write({ [`d/${name}`]: "work" });
    await approved(space, "rm -r d");
    const [{ id }] = await saved(space);
    await hookpack(space, ["undo", id]);
    expect(space.read(`d/${name}`)).toBe("work");
    rmSync(space.path(`d/${name}`));
    mkdirSync(space.path(`d/${name}`));
    const { restored } = JSON.parse((await hookpack(space, ["undo", id, "--json"])).stdout);
    expect(restored.map(space.read)).toEqual(["work"]);
  });

  test.runIf(process.platform === "linux").for([
    ["rm -rf old", true],
    ["rm -rf old", false],
    ["rm old/*/*", true],
    ["git clean -fd", true],
    ["git clean -fd old/*", true],
    ["find old -type f -delete", true],
  ] as const)("to a name that is not UTF-8, after %s (git: %s)", async ([command, git]) => {
    const space = workspace({}, { git });
    const inLatin1 = (name) => Buffer.from(space.path(name), "latin1");
    mkdirSync(inLatin1("old/été"), { recursive: true });
    writeFileSync(inLatin1("old/été/café.txt"), "work");
    await approved(space, command);
    const [{ id }] = await saved(space);
    expect((await hookpack(space, ["undo", id])).stdout).toContain("Restored old/\\xe9t\\xe9/caf\\xe9.txt");
    expect(readFileSync(inLatin1("old/été/café.txt"), "utf8")).toBe("work");
  });
});
