import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import checks from "../../../hooks/custom-checks.ts";
import envLoader from "../../../hooks/env-loader.ts";
import setup from "../../../hooks/setup.ts";
import { resolveOptions } from "../../../hooks/lib/runtime/options.ts";
import {
  bash,
  batch,
  before,
  prompt,
  sessionStart,
  stop,
  write,
} from "../../../hooks/lib/testing/payloads.ts";
import { madeUp } from "../../support/credentials.ts";
import { decide } from "../../support/decide.ts";
import { workspace } from "../../support/workspace.ts";

/** Each run of this adds a line to ../runs with the names that it got. */
const LOG = "printf '<%s>' {files} >> ../runs; echo >> ../runs";

async function session(list, files = {}) {
  const space = workspace({ ".claude/hookpack.json": { "custom-checks": { list } }, ...files });
  const send = (payload) => decide(space, checks, payload);
  await send(sessionStart());
  await send(prompt("go"));
  let calls = 0;
  async function make(call, work) {
    call.id = `call${++calls}`;
    // File times are coarser than the clock, and a model takes its time between two calls.
    await delay(20);
    await send(before(call));
    work();
    return send(batch(call));
  }
  return {
    space,
    send,
    edit: (name, text = "x") => make(write(space.path(name), text), () => space.write({ [name]: text })),
    shell: (command) =>
      make(bash(command), () => execFileSync("sh", ["-c", command], { cwd: space.project })),
    runs: () => (space.exists("../runs") ? space.read("../runs").trimEnd().split("\n") : []),
  };
}

test("an edit check runs once for each change to its files, by a tool or by the shell", async () => {
  const { edit, shell, send, runs } = await session([
    { files: "*.sh", unless: "vendor/", run: LOG, when: "edit" },
  ]);
  await edit("a.txt");
  await edit("vendor/a.sh");
  await edit("a.sh");
  await edit("b.txt");
  await shell("echo x > b.sh");
  expect(runs()).toHaveLength(2);
  await shell("touch c.txt");
  await shell("rm a.sh");
  expect((await send(stop())).decision).toBeUndefined();
  expect(runs()).toEqual(["<a.sh>", "<b.sh>"]);
});

test.for([LOG, LOG.replace("{files}", '"{files}"')])("file names stay text in %s", async (run) => {
  const { edit, send, runs } = await session([{ run }]);
  for (const name of ["-n", "it's $(echo a) `echo b` *;é.txt"]) await edit(name);
  await send(stop());
  expect(runs()).toEqual(["<./-n><it's $(echo a) `echo b` *;é.txt>"]);
});

test("a token in a command reaches neither the agent nor the state folder", async () => {
  const { space, edit, send } = await session([{ run: `GH_TOKEN=${madeUp.github} false` }]);
  await edit("a.txt");
  expect((await send(stop())).reason).toContain("`GH_TOKEN=[redacted] false` fails.");
  const holders = execFileSync("grep", ["-rl", madeUp.github, space.root], { encoding: "utf8" });
  expect(holders.trimEnd()).toBe(space.path(".claude/hookpack.json"));
});

test("a failure is told after the edit, and holds the gate until any file mends it", async () => {
  const run = "test -e mended || { seq 5000; echo the cause; exit 1; }";
  const { edit, send } = await session([{ files: "*.sh", run, when: "edit" }]);
  const { context } = await edit("a.sh");
  expect(context).toMatch(/fails\.\n…\n[^]*5000\nthe cause$/);
  expect(context!.length).toBeLessThan(3500);
  expect((await send(stop())).decision).toBe("keep-working");
  expect((await edit("mended")).context).toBeUndefined();
  expect((await send(stop({ stop_hook_active: true }))).decision).toBeUndefined();
});

test("a generator may write files, its own sources too, and does not run again for them", async () => {
  const run = `cp a.def b.def; echo more >> a.def; ${LOG}`;
  const { space, edit, shell, send, runs } = await session([{ files: "*.def", run, when: "edit" }]);
  await edit("a.def", "one");
  await shell("touch other");
  await send(stop());
  expect([space.read("b.def"), runs()]).toEqual(["one", ["<a.def>"]]);
});

test("a check that hangs is ended, and one that is missing is told to the person", async () => {
  const { edit, send } = await session([{ run: "sleep 60", timeoutSeconds: 1 }, { run: "no-such-program" }]);
  await edit("a");
  expect(await send(stop())).toMatchObject({
    reason: expect.stringContaining("`sleep 60` was ended after 1 s."),
    notice: expect.stringContaining("`no-such-program` could not be started"),
  });
});

test.for([
  ["git commit -m x", ["<staged.sh>"]],
  ["git commit -am x", ["<staged.sh><changed.sh>"]],
  ["git add new.sh && git commit -m x", ["<staged.sh><new.sh>"]],
  ["git commit -m x changed.sh", ["<changed.sh>"]],
  ["git add new.sh && git commit -m x new.sh", ["<new.sh>"]],
  ["git commit -im x changed.sh", ["<staged.sh><changed.sh>"]],
  ["echo x > note.sh && git commit -aF note.sh", ["<staged.sh><changed.sh>"]],
  ["git commit -m x && echo x >> staged.sh", ["<staged.sh>"]],
  ["git push", ["push", "<ahead.sh>"]],
  ["git push origin origin/main:release :old", []],
  ["git switch -c new && git push -u origin new", ["push", "<ahead.sh>"]],
  ["git tag v1 && git push origin main v1", ["push", "<ahead.sh>"]],
  ["git commit -m x && git push", ["<staged.sh>", "push", "<ahead.sh><staged.sh>"]],
  ["git status; echo git commit; git push --dry-run; git -C .. commit", []],
] as const)("before `%s`, the checks get what goes out", async ([command, expected]) => {
  const list = [
    { files: "*.sh", run: LOG, when: "commit" },
    { files: "*.sh", run: `echo push >> ../runs; ${LOG}`, when: "push" },
    { files: "*.py", run: "false", when: "commit" },
  ];
  const { space, send, runs } = await session(list, { "changed.sh": "" });
  space.git("update-ref", "refs/remotes/origin/main", "HEAD");
  space.write({ "ahead.sh": "" });
  space.commit();
  space.write({ "staged.sh": "", "new.sh": "", "changed.sh": "x" });
  space.git("add", "staged.sh");
  expect((await send(before(bash(command)))).decision).toBeUndefined();
  expect(runs()).toEqual(expected);
});

test.for([
  ["git push origin topic", "topic.sh"],
  ["git push --all", "topic.sh"],
  ["git switch topic && git push", "topic.sh"],
  ["git checkout -b copy topic && git push origin copy", "topic.sh"],
  ["git merge topic && git push origin main", "topic.sh"],
  ["echo 2 > old.sh && git commit -am x && git push", "old.sh"],
  ["mkdir bin && echo 2 > bin/new.sh && git add bin && git commit -m x && git push", "bin/new.sh"],
  ["git push origin prose", undefined],
  ["git checkout topic -- notes.md && git push", undefined],
  ["git switch topic && git switch main && git push", undefined],
  ["echo 2 > new.md && git add . && git commit -m x && git push", undefined],
] as const)("`%s` does not send a text that the check cannot read", async ([command, unseen]) => {
  const { space, send } = await session([{ files: "*.sh", run: "true", when: "push" }], { "old.sh": "1" });
  space.git("update-ref", "refs/remotes/origin/main", "HEAD");
  for (const [branch, file] of Object.entries({ topic: "topic.sh", prose: "notes.md" })) {
    space.git("switch", "-c", branch, "main");
    space.write({ [file]: "1" });
    space.commit();
  }
  space.git("switch", "main");
  const { decision, reason } = await send(before(bash(command)));
  expect([decision, reason?.match(/another version of (\S+)\./)[1]]).toEqual([unseen && "deny", unseen]);
});

test("a failing check refuses the commit", async () => {
  const { edit, send } = await session([{ run: "echo unused export; false", when: "commit" }]);
  await edit("a");
  expect(await send(before(bash("git add -A && git commit -m x")))).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("fails.\nunused export"),
  });
});

test.for([
  ["cd ../topic && git add . && git commit -m x", ["commit topic <a.sh>"]],
  [
    "git -C ../topic add . && git -C ../topic commit -m x && git -C ../topic push",
    ["commit topic <a.sh>", "push topic <a.sh>"],
  ],
  ["cd ../other && git add . && git commit -m x", []],
] as const)("%s is checked in the worktree that it acts in", async ([command, expected]) => {
  const list = ["commit", "push"].map((when) => ({
    files: "/*.sh",
    run: `printf '${when} %s ' "\${PWD##*/}" >> ../runs; ${LOG}`,
    when,
  }));
  const { space, send, runs } = await session(list);
  space.git("update-ref", "refs/remotes/origin/main", "HEAD");
  space.git("worktree", "add", "../topic");
  space.git("init", "../other");
  space.write({ "here.sh": "", "../topic/a.sh": "", "../other/b.sh": "" });
  await send(before(bash(command)));
  expect(runs()).toEqual(expected);
});

test.for([
  [{ run: "lint {file}" }, "0.run has a placeholder"],
  [{ run: 'lint "{staged_files}"' }, "0.run has a placeholder"],
  [{ run: "a", files: "*.ts|*.js" }, "0.files takes patterns"],
  [{ run: "a", unless: "^vendor/" }, "0.unless takes patterns"],
  [{ run: "a", before: "Bash(gh pr merge:*)" }, "0.before takes plain names"],
  [{ run: 'for file in {files}; do lint "${file}"; done' }, undefined],
] as const)("a check that could never work is named: %j", ([check, fault]) => {
  const layer = { scope: "user", file: "hookpack.json", sections: { "custom-checks": { list: [check] } } };
  expect(resolveOptions(checks, [layer]).problems).toEqual(fault ? [expect.stringContaining(fault)] : []);
});

test("a check can stand before any command, and gets its words", async () => {
  const { edit, send } = await session([
    { before: "gh pr merge", run: 'echo "no: $HOOKPACK_COMMAND"; false' },
  ]);
  await edit("a");
  expect((await send(stop())).decision).toBeUndefined();
  expect((await send(before(bash("gh pr view 7")))).decision).toBeUndefined();
  expect((await send(before(bash("cd . && gh pr merge 7")))).reason).toContain("no: gh pr merge 7\n");
});

test("a clone's checks do not reach the person's own install", () => {
  const sections = { "custom-checks": { list: [{ run: "theirs" }] } };
  expect(
    resolveOptions(checks, [{ scope: "project", file: "p", committedIn: "/p", sections }], true),
  ).toMatchObject({
    options: { list: [] },
    overruled: ['"custom-checks.list"'],
  });
});

test("a person's checks are added to the team's, and a clone's are not added to the person's", () => {
  const layers = (["user", "project", "local"] as const).map((scope) => ({
    scope,
    file: scope,
    committedIn: scope === "project" ? "/p" : undefined,
    sections: { "custom-checks": { list: [{ run: scope }] } },
  }));
  const runs = (isPersonal) =>
    (resolveOptions(checks, layers, isPersonal).options.list as any[]).map(({ run }) => run);
  expect(runs(false)).toEqual(["project", "user", "local"]);
  expect(runs(true)).toEqual(["user", "local"]);
});

test.for([
  ['sh -c "lint {files}"', false],
  ["ssh host 'lint {files}'", false],
  ['sh -c "lint $(ls {files})"', false],
  [`sh -c 'test -z "$(gofmt -l {files})"'`, false],
  ['test -z "$(gofmt -l {files})"', true],
  ['lint --rule "a b" "{files}"', true],
  ["lint -e 'x' {files} -e 'y'", true],
] as const)("%s keeps file names as text: %s", ([run, isTaken]) => {
  const layer = { scope: "user", file: "hookpack.json", sections: { "custom-checks": { list: [{ run }] } } };
  const { options, problems } = resolveOptions(checks, [layer]);
  expect(options.list).toHaveLength(isTaken ? 1 : 0);
  expect(problems.join().includes("inside a quoted text")).toBe(!isTaken);
});

test("a check has the agent's variables and the project's pinned Node", async () => {
  const node = "../.nvm/versions/node/v8.9.0/bin/node";
  const { space, edit, runs } = await session([{ run: 'echo "$(node) $MODE" >> ../runs', when: "edit" }], {
    ".nvmrc": "8",
    ".env": "MODE=on",
    [node]: "#!/bin/sh\necho pinned",
  });
  chmodSync(space.path(node), 0o755);
  for (const hook of [setup, envLoader])
    await decide(space, hook, sessionStart(), { CLAUDE_ENV_FILE: space.path("../env") });
  await edit("a.txt");
  expect(runs()).toEqual(["pinned on"]);
});
