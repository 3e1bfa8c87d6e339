import { execSync } from "node:child_process";
import { chmodSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { glob } from "zx";
import { defineCheck } from "hookpack/checks";
import { agentIn, byPerson } from "../../../support/agent.ts";
import { madeUp } from "../../../support/credentials.ts";
import { decide } from "../../../support/decide.ts";
import { withLock } from "../../../../hooks/lib/system/lock.ts";
import { after, bash, batch, before, edit } from "../../../../hooks/lib/testing/payloads.ts";
import { storedText } from "../../../support/stored.ts";
import { workspace } from "../../../support/workspace.ts";

/** A gate that objects to every change, and lists each with its earlier text. */
function objector(name) {
  const run = ({ changes }, { project }) => ({
    failure: JSON.stringify(
      Object.fromEntries(changes.map((each) => [relative(project, each.path), each.before()])),
    ),
  });
  return defineCheck({ name, files: /./, events: ["Stop", "SubagentStop"], run });
}

const FILES = { "a.ts": "a1\na2\na3\n", "b.ts": "b\n", "lib/c.ts": "c\n" };

function setUp(git = true) {
  const space = workspace(FILES, { git });
  const join = (options = {}) => {
    const agent = agentIn(
      space,
      (payload) => decide(space, [objector("one"), objector("two")], payload),
      options,
    );
    async function changes() {
      const { reason, notice } = await agent.stop();
      expect(notice).toBeUndefined();
      return reason ? JSON.parse(reason.split("\n")[1].replace("[two] ", "")) : {};
    }
    return { ...agent, changes };
  };
  return { space, join, agent: join() };
}

test.for([
  { command: "for f in x y; do cp a.ts out/$f.js; done", changed: [] },
  { command: "for f in a b; do cp $f.ts $f.js; done", changed: [] },
  { command: "cp a.ts out/a.js", changed: [] },
  { command: "true --outfile=bundle.js; cp a.ts bundle.js", changed: [] },
  { command: "rm -r out", changed: [] },
  { command: "echo 1 > out/tool.js; echo 1 > a.js", changed: ["a.js", "out/tool.js"] },
  { command: "for f in x; do echo 1 > $f.js; echo 1 > out/y$f.ts; done", changed: ["out/yx.ts", "x.js"] },
  { command: "for f in build/*; do echo 2 > $f; done", changed: ["build/release.js"] },
])("compiler output that git does not ignore is no change: $command", async ({ command, changed }) => {
  const { space, agent } = setUp();
  space.write({ "build/release.js": "1\n" });
  space.commit();
  space.write({ "out/old.js": "1\n" });
  await agent.start();
  await agent.shell(command);
  expect(Object.keys(await agent.changes()).sort()).toEqual(changed);
});

test.for(["merge", "diff3"])("the earlier text of a %s conflict is our side, which parses", async (style) => {
  const { space, agent } = setUp();
  space.git("switch", "-c", "topic");
  space.write({ "a.ts": "a1\ntheirs\na3\n" });
  space.commit();
  space.git("switch", "main");
  space.write({ "a.ts": "a1\nours\na3\n" });
  space.commit();
  await agent.start();
  await agent.shell(`git -c merge.conflictStyle=${style} merge topic || true`);
  await agent.write("a.ts", "a1\nours\ntheirs\na3\n");
  expect(await agent.changes()).toEqual({ "a.ts": "a1\nours\na3\n" });
});

test("the person's edit of a resolved conflict leaves no half of its markers in the earlier text", async () => {
  const { space, agent } = setUp();
  space.write({ "a.ts": "a1\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other\na3\n" });
  await agent.start();
  await agent.write("a.ts", "a1\ntheirs\na3\nagent\n");
  await byPerson(() => space.write({ "a.ts": "a1\nperson\nsaved\na3\nagent\n" }));
  expect(await agent.changes()).toEqual({ "a.ts": "a1\nperson\nsaved\na3\n" });
  await agent.prompt();
  space.write({ "b.ts": "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other\nb\n" });
  await agent.write("b.ts", "ours\nb\nagent\n");
  await byPerson(() => space.write({ "b.ts": "ours\nperson\nb\nagent\n" }));
  expect((await agent.changes())["b.ts"]).toBe("ours\nperson\nb\n");
});

test("a deleted line that git puts back is no change", async () => {
  const { agent } = setUp();
  await agent.start();
  await agent.edit("a.ts", "a2\n", "");
  await agent.shell("git checkout a.ts");
  expect(await agent.changes()).toEqual({});
});

describe.for([true, false])("in a repository: %s", (git) => {
  test("edits and shell commands count, each with the earlier text", async () => {
    const { space, agent } = setUp(git);
    space.write({ "b.ts": "uncommitted\n" });
    await agent.start();
    await agent.shell("echo more >> b.ts && echo n > new.ts && mv lib moved");
    await agent.edit("b.ts", "more", "most");
    await agent.write("a.ts", "other\n");
    expect(await agent.changes()).toEqual({
      "a.ts": FILES["a.ts"],
      "b.ts": "uncommitted\n",
      "new.ts": null,
      "lib/c.ts": "c\n",
      "moved/c.ts": null,
    });
  });

  test("the person's edits and deletions do not count", async () => {
    const { space, agent } = setUp(git);
    await agent.start();
    await byPerson(() => space.write({ "a.ts": "person\n" }));
    await agent.shell("true");
    await byPerson(() => rmSync(space.path("b.ts")));
    expect(await agent.changes()).toEqual({});
  });

  test("a deletion counts even when the person then saves beside it", async () => {
    const { space, agent } = setUp(git);
    await agent.start();
    await agent.shell("rm b.ts");
    await byPerson(() => space.write({ "mine.ts": "" }));
    expect(await agent.changes()).toEqual({ "b.ts": "b\n" });
  });

  test("a deletion counts after the file was deleted and written back", async () => {
    const { agent } = setUp(git);
    await agent.start();
    await agent.shell("rm b.ts");
    await agent.write("b.ts", "b\n");
    await agent.shell("rm b.ts");
    expect(await agent.changes()).toEqual({ "b.ts": "b\n" });
  });

  test("the person's lines in the agent's file join the baseline", async () => {
    const { space, agent } = setUp(git);
    await agent.edit("a.ts", "a1", "agent");
    await byPerson(() => space.write({ "a.ts": "agent\na2\na3\nperson\n" }));
    expect(await agent.changes()).toEqual({ "a.ts": "a1\na2\na3\nperson\n" });
  });

  test("the person's lines in a file that the agent moved join the baseline in its old place", async () => {
    const { space, agent } = setUp(git);
    await agent.shell("mv a.ts lib/d.ts");
    await agent.edit("lib/d.ts", "a1", "agent");
    await agent.shell("mv lib/d.ts e.ts && rm b.ts && echo new > f.ts");
    await agent.prompt();
    await byPerson(() => space.write({ "e.ts": "agent\na2\na3\nperson\n", "f.ts": "new\nperson\n" }));
    await agent.edit("e.ts", "a2", "again");
    expect(await agent.changes()).toEqual({
      "a.ts": "a1\na2\na3\nperson\n",
      "b.ts": "b\n",
      "e.ts": null,
      "f.ts": null,
    });
  });

  test("another session's edit does not count, even during a command", async () => {
    const { agent, join } = setUp(git);
    const other = join({ fields: { session_id: "other" } });
    await agent.start();
    await agent.shell("true", () => other.edit("a.ts", "a1", "theirs"));
    expect(await agent.changes()).toEqual({});
    expect(await other.changes()).toEqual({ "a.ts": FILES["a.ts"] });
  });

  test.for([
    ["PostToolBatch"],
    ["PostToolUse"],
    ["PreToolUse"],
    ["PreToolUse", "PostToolUse", "PostToolBatch"],
  ])("started mid-session with only %s", async (events) => {
    const { space, join } = setUp(git);
    const agent = join({ events: [...events, "Stop"] });
    space.write({ "a.ts": "uncommitted\n" });
    await agent.edit("a.ts", "uncommitted", "edited");
    await agent.shell("echo more >> b.ts");
    expect(await agent.changes()).toEqual({ "a.ts": "uncommitted\n", "b.ts": "b\n" });
  });
});

test("a branch switch does not count, but commits and changes on top of it do", async () => {
  const { space, agent } = setUp();
  space.git("checkout", "-b", "other");
  space.write({ "a.ts": "other a\n", "b.ts": "other b\n", "only.ts": "" });
  space.commit();
  space.git("checkout", "main");
  await agent.start();
  await agent.shell("git checkout other && echo x >> b.ts && echo x >> lib/c.ts && git commit -am x");
  expect(await agent.changes()).toEqual({ "b.ts": "other b\n", "lib/c.ts": "c\n" });
  await agent.shell("git checkout main");
  expect(await agent.changes()).toEqual({});
});

test("a pull keeps the agent's commit its own, and the person's stashed work theirs", async () => {
  const { space, agent } = setUp();
  space.git("checkout", "-b", "upstream");
  space.write({ "a.ts": "pulled\na2\na3\n", "lib/c.ts": "pulled\n" });
  space.commit();
  space.git("checkout", "main");
  space.write({ "a.ts": "a1\na2\na3\nperson\n" });
  await agent.start();
  await agent.shell("echo x >> b.ts && git commit -m x b.ts && git pull --rebase --autostash . upstream");
  expect(space.read("a.ts")).toBe("pulled\na2\na3\nperson\n");
  expect(await agent.changes()).toEqual({ "b.ts": "b\n" });
});

test("a merge that stops at a conflict does not count", async () => {
  const { space, agent } = setUp();
  space.git("checkout", "-b", "other");
  space.write({ "a.ts": "other a\n", "b.ts": "other b\n" });
  space.commit();
  space.git("checkout", "main");
  space.write({ "a.ts": "main a\n" });
  space.commit();
  await agent.start();
  await agent.shell("git merge other || true");
  expect(await agent.changes()).toEqual({});
});

test.for([
  { command: "git cherry-pick other || true", ours: "a.ts" },
  { command: "git merge --squash other || true", ours: "a.ts" },
  { command: "git merge --squash other", ours: "lib/c.ts" },
  { command: "git merge --no-commit other", ours: "lib/c.ts" },
])("what `$command` brings does not count, but a change on top does", async ({ command, ours }) => {
  const { space, agent } = setUp();
  space.git("checkout", "-b", "other");
  space.write({ "a.ts": "other a\n", "b.ts": "other b\n" });
  space.commit();
  space.git("checkout", "main");
  space.write({ [ours]: "main\n" });
  space.commit();
  await agent.start();
  await agent.shell(command);
  expect(await agent.changes()).toEqual({});
  await agent.shell("echo more >> b.ts");
  expect(await agent.changes()).toEqual({ "b.ts": "other b\n" });
});

test("a commit that the agent reverts is its change", async () => {
  const { space, agent } = setUp();
  space.write({ "b.ts": "mended\n" });
  space.commit();
  await agent.start();
  await agent.shell("git revert --no-edit HEAD");
  expect(await agent.changes()).toEqual({ "b.ts": "mended\n" });
});

test("the agent's commit is still its own after a visit to another branch", async () => {
  const { space, agent } = setUp();
  space.git("branch", "other");
  await agent.start();
  await agent.edit("a.ts", "a1", "agent");
  await agent.shell("echo new > new.ts && git add -A && git commit -qm work");
  await agent.edit("b.ts", "b", "c");
  await agent.shell("git checkout -q other");
  expect(await agent.changes()).toEqual({ "b.ts": "b\n" });
  await agent.shell("git checkout -q main");
  expect(await agent.changes()).toEqual({ "a.ts": FILES["a.ts"], "b.ts": "b\n", "new.ts": null });
});

test("the baseline survives compaction and resume, and an idle turn is not held", async () => {
  const { agent } = setUp();
  await agent.start();
  await agent.edit("b.ts", "b", "first");
  await agent.start("compact");
  expect(await agent.changes()).toEqual({ "b.ts": "b\n" });
  await agent.start("resume");
  await agent.prompt();
  await agent.shell("true");
  expect(await agent.changes()).toEqual({});
  await agent.edit("b.ts", "first", "second");
  expect(await agent.changes()).toEqual({ "b.ts": "b\n" });
});

test("an interrupted command does not claim what the person does next", async () => {
  const { space, agent } = setUp();
  await agent.start();
  await agent.emit(before(bash("npm test")));
  await byPerson(() => space.write({ "a.ts": "person\n" }));
  await agent.prompt();
  await agent.edit("b.ts", "b", "x");
  expect(await agent.changes()).toEqual({ "b.ts": "b\n" });
});

test("a subagent answers for its own files, the main agent for all", async () => {
  const { agent, join } = setUp();
  const [writer, reader] = ["writer", "reader"].map((agent_id) => join({ fields: { agent_id } }));
  await agent.edit("a.ts", "a1", "x");
  await writer.shell("echo x >> b.ts");
  expect(await reader.changes()).toEqual({});
  expect(await writer.changes()).toEqual({ "b.ts": "b\n" });
  expect(Object.keys(await agent.changes())).toEqual(["a.ts", "b.ts"]);
});

test("the gate holds three times, tells the person, and after that holds once for the same", async () => {
  const { agent } = setUp();
  await agent.edit("b.ts", "b", "x");
  for (const stop_hook_active of [false, true, true]) {
    expect(await agent.stop({ stop_hook_active })).toMatchObject({ decision: "keep-working" });
    await agent.edit("b.ts", "x", "xx");
  }
  const last = await agent.stop({ stop_hook_active: true });
  expect(last).toMatchObject({ decision: undefined, notice: expect.stringMatching(/3 attempts.*b\.ts/) });
  expect(await agent.changes()).toEqual({});

  await agent.prompt();
  await agent.edit("b.ts", "x", "y");
  expect(await agent.stop()).toMatchObject({ decision: "keep-working" });
  expect((await agent.stop({ stop_hook_active: true })).notice).toMatch(/Still not mended/);
});

test("taking back an earlier turn's change is checked, but a turn that nets nothing is not", async () => {
  const { agent } = setUp();
  await agent.write("helper.ts", "helper\n");
  await agent.edit("b.ts", "b", "uses the helper");
  await agent.prompt();
  await agent.write("scratch.ts", "");
  await agent.shell("rm scratch.ts");
  expect(await agent.changes()).toEqual({});
  await agent.shell("rm helper.ts");
  expect(await agent.changes()).toEqual({ "b.ts": "b\n" });
});

test("a save while a command waits for permission is the person's, granted or not", async () => {
  const { space, agent } = setUp();
  await agent.start();
  const [granted, declined] = ["granted", "declined"].map((id) => ({ ...bash("make"), id }));
  await agent.emit(before(declined));
  await byPerson(() => space.write({ "lib/c.ts": "person\n" }));
  await agent.emit(batch({ ...declined, response: "The user doesn't want to proceed with this tool use." }));
  await agent.emit(before(granted));
  await byPerson(() => space.write({ "a.ts": "person\n" }));
  await sleep(1200);
  space.write({ "b.ts": "made\n" });
  // A hook allows for its own running time, which here is the test runner's.
  const uptime = vi.spyOn(process, "uptime").mockReturnValue(0);
  await decide(space, [objector("one")], after(granted, { duration_ms: 50 }));
  uptime.mockRestore();
  await agent.emit(batch(granted));
  expect(await agent.changes()).toEqual({ "b.ts": "b\n" });
});

test("calls that share an id are told apart", async () => {
  const { space, agent } = setUp();
  await agent.start();
  for (const [file, from, to] of [
    ["a.ts", "a1", "x"],
    ["a.ts", "x", "a1"],
    ["a.ts", "a1", "x"],
    ["b.ts", "b", "y"],
  ]) {
    space.write({ [file]: space.read(file).replace(from, to) });
    await agent.emit(batch({ ...edit(space.path(file), from, to), id: "same" }));
  }
  expect(await agent.changes()).toEqual({ "a.ts": FILES["a.ts"], "b.ts": "b\n" });
});

test("an edit that cannot be reversed exactly does not make its file new", async () => {
  const { space, agent } = setUp(false);
  space.write({ "a.ts": "one\ntwo\nold\ntwo\n" });
  await agent.emit(batch(edit(space.path("a.ts"), "2", "two")));
  expect((await agent.changes())["a.ts"]).toContain("old");
});

test("a call that names only its file is compared with HEAD", async () => {
  const { space, agent } = setUp();
  space.write({ "b.ts": "edited\n" });
  await agent.emit(batch({ tool: "Edit", input: { file_path: space.path("b.ts") } }));
  expect(await agent.changes()).toEqual({ "b.ts": "b\n" });
});

test("a command that is the hook's first event answers for the files that it names", async () => {
  const { space, join } = setUp();
  const agent = join({ events: ["PostToolBatch", "Stop"] });
  space.write({ "a.ts": "person\n" });
  await agent.shell("echo more >> b.ts && rm lib/c.ts");
  expect(await agent.changes()).toEqual({ "b.ts": "b\n", "lib/c.ts": "c\n" });
});

test("a first commit counts in a SHA-256 repository", async () => {
  const { space, agent } = setUp(false);
  space.git("init", "--object-format=sha256");
  await agent.start();
  await agent.shell("echo n > new.ts && git add -A && git commit -m first");
  expect(await agent.changes()).toEqual({ "new.ts": null });
});

test("a name with spaces or in another script is found in a command", async () => {
  const { space, agent } = setUp();
  space.write({ "мой файл.ts": "x\n" });
  await agent.start();
  await agent.shell("rm 'мой файл.ts'");
  await byPerson(() => space.write({ "mine.ts": "" }));
  expect(await agent.changes()).toEqual({ "мой файл.ts": "x\n" });
});

describe("the state folder", () => {
  test("holds no command, running or finished", async () => {
    const { space, agent } = setUp();
    await agent.start();
    const expectNone = async () => expect(storedText(space)).not.toMatch(/ghp_|hunter2/);
    await agent.shell(`true ${madeUp.github} hunter2`, expectNone);
    await expectNone();
  });

  test.for([true, false])("holds no credential, yet baselines are exact (git: %s)", async (git) => {
    const { space, agent } = setUp(git);
    const files = {
      "api.ts": `const key = "${madeUp.github}";\nconst pem = \`${madeUp.privateKey}\`;\n// old\n`,
      "config.json": '{ "password": "hunter2", "mode": "old" }',
    };
    space.write({
      ...files,
      "client_secret_1.json": { client_id: "private-id", client_secret: madeUp.password },
    });
    symlinkSync("client_secret_1.json", space.path("linked.json"));
    await agent.start();
    await agent.edit("api.ts", "// old", `use("${madeUp.stripe}");`);
    await agent.shell("sed -i s/old/new/ config.json");
    await agent.edit("client_secret_1.json", "{", "{ ");
    expect(await agent.changes()).toEqual(files);
    const secrets = [madeUp.github, madeUp.stripe, madeUp.privateKey.split("\n")[1], "hunter2", "private-id"];
    for (const secret of secrets) expect(storedText(space)).not.toContain(secret);
  });

  test.for([true, false])("gets only edited files from a home folder (git: %s)", async (git) => {
    const { space, agent } = setUp(git);
    space.env.HOME = space.project;
    space.env.XDG_STATE_HOME = `${space.home}/.local/state`;
    space.write({ "Documents/diary.json": '"dear diary"' });
    await agent.start();
    await agent.edit("b.ts", "b", "x");
    expect(await agent.changes()).toEqual({ "b.ts": "b\n" });
    expect(storedText(space)).not.toContain("dear diary");
  });

  test("stays within 256 MB in one session, and keeps the baseline in use", async () => {
    const { space, agent } = setUp();
    await agent.start();
    for (let round = 0; round < 70; round++) {
      await agent.write("b.ts", `${round}${" ".repeat(4_000_000)}`);
      if (round % 20 === 0) expect(await agent.changes()).toEqual({ "b.ts": "b\n" });
    }
    const names = readdirSync(space.state, { recursive: true, encoding: "utf8" });
    const bytes = names.reduce((sum, name) => sum + statSync(`${space.state}/${name}`).size, 0);
    expect(bytes).toBeLessThan(256 << 20);
    expect(await agent.changes()).toEqual({ "b.ts": "b\n" });
  });
});

/** Makes `git status` run `delay` first. Returns how often it has been called. */
function slowStatus(space, delay) {
  const real = execSync("command -v git", { encoding: "utf8" }).trim();
  const tries = `${space.root}/tries`;
  space.write({
    "../bin/git": `#!/bin/sh\ncase "$*" in *" status "*) echo >> "${tries}"; ${delay};; esac\nexec "${real}" "$@"\n`,
  });
  chmodSync(space.path("../bin/git"), 0o755);
  space.env.PATH = `${space.path("../bin")}:${space.env.PATH}`;
  return () => space.read(tries).length;
}

test("a git status that runs out of time is tried once, and edits still count", async () => {
  const { space, agent } = setUp();
  const tries = slowStatus(space, "exec sleep 60");
  await agent.start();
  await agent.prompt();
  await agent.shell("true");
  await agent.edit("b.ts", "b", "x");
  expect(await agent.stop()).toMatchObject({
    reason: expect.stringContaining('{"b.ts":"b\\n"}'),
    notice: expect.stringContaining("git status takes too long"),
  });
  expect(await agent.changes()).toEqual({ "b.ts": "b\n" });
  expect(tries()).toBe(1);
});

test("a slow git status is paid twice in a turn with commands, and not in a turn without", async () => {
  const { space, agent } = setUp();
  const tries = slowStatus(space, "sleep 0.55");
  await agent.start();
  await agent.prompt();
  await agent.edit("b.ts", "b", "x");
  await agent.stop();
  expect(tries()).toBe(1);
  await byPerson(() => space.write({ "a.ts": "mine\n" }));
  await agent.prompt();
  for (const [from, to] of ["xy", "yz"]) {
    await agent.shell("echo more >> a.ts");
    await agent.edit("b.ts", from, to);
  }
  expect(await agent.changes()).toEqual({ "a.ts": "mine\n", "b.ts": "b\n" });
  expect(tries()).toBe(3);
  await agent.shell("echo more >> lib/c.ts");
  await agent.edit("lib/c.ts", "more", "most");
  expect(await agent.changes()).toMatchObject({ "lib/c.ts": "c\n" });
});

test("a save while an edit of the same file waits is not the agent's", async () => {
  const { space, agent } = setUp();
  const call = { ...edit(space.path("a.ts"), "a3", "new"), id: "1" };
  await agent.emit(before(call));
  space.write({ "a.ts": "mine\na2\nnew\n" });
  await agent.emit(batch(call));
  expect(await agent.changes()).toEqual({ "a.ts": "mine\na2\na3\n" });
});

test("a command that may write waits for a record that another process is making", async () => {
  const space = workspace(FILES);
  const send = (payload) => decide(space, objector("one"), payload);
  await agentIn(space, send).prompt();
  const [ledger] = glob.globbySync("**/ledger.json", { cwd: space.state, absolute: true });
  const order: string[] = [];
  const held = withLock(ledger, () => sleep(100).then(() => order.push("record")));
  await send(before(bash("make"))).then(() => order.push("command"));
  await held;
  expect(order).toEqual(["record", "command"]);
});
