import { execFileSync } from "node:child_process";
import fs, {
  chmodSync,
  existsSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
} from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { writeReal } from "../../../hooks/lib/sandbox/transaction.ts";
import { writeVersions } from "../../../hooks/lib/sandbox/saved.ts";
import { MANY_FILES } from "../../../hooks/lib/sandbox/packs.ts";
import { sandboxOf } from "../../../hooks/lib/sandbox/store.ts";
import { removeSandbox } from "../../../hooks/lib/sandbox/work.ts";
import { sha256 } from "../../../hooks/lib/system/hash.ts";
import { bash, batch, edit, prompt, stop, write } from "../../../hooks/lib/testing/payloads.ts";
import { inside } from "../../support/decide.ts";
import { hookpackAsUser } from "../../support/installing.ts";
import { hookpack, node, standalone } from "../../support/run.ts";
import { contentsOf, sandboxed } from "../../support/sandbox.ts";

// No process has so high an id.
const DRAFT = "99999999-k3j9x0q1zp.hookpack.tmp";
const GIT = /^\.git$/;
const lines = (text, end = "\n") => `${text.split("").join(end)}${end}`;

async function withChanges(real, changed) {
  const space = await sandboxed(real, { git: false });
  for (const [name, content] of Object.entries(changed)) space.write({ [space.copy(name)]: content });
  return space;
}

test("status and diff show what apply then does", async () => {
  const space = await withChanges({ a: "1\n", same: "s" }, { a: "2\n", "dir/nëw": "n\n", same: "s" });
  expect(JSON.parse((await hookpack(space, ["sandbox", "status", "--json"])).stdout).files).toEqual([
    { path: "a", state: "modified" },
    { path: "dir/nëw", state: "new" },
  ]);
  expect((await space.run("diff", "a")).stdout).toBe("--- a/a\n+++ b/a\n@@ -1,1 +1,1 @@\n-1\n+2");
  expect((await space.run("apply", "dir")).code).toBe(0);
  expect([space.read("a"), space.read("dir/nëw")]).toEqual(["1\n", "n\n"]);
  await space.run("apply");
  expect(space.read("a")).toBe("2\n");
  expect((await space.run("status")).stdout).toBe("The sandbox holds no changes.");
});

test("every kind of change is held, applied, undone, discarded and restored", async () => {
  const names = ["gone", "old/name", "tool", "file", "folder/a", "linked/a", "kept/a", "to-link"];
  const space = await sandboxed(Object.fromEntries(names.map((name) => [name, name])), {
    prepare: ({ path }) => (symlinkSync("tool", path("link")), symlinkSync("tool", path("from-link"))),
  });
  const [whole, original] = [contentsOf(space.project), contentsOf(space.project, GIT)];
  await space.shell(String.raw`rm gone; git mv old new; chmod 700 tool; ln -sf file link
    rm file; mkdir file; echo 1 > file/a; rm -r folder; echo 2 > folder; rm -r linked; ln -s kept linked
    ln -sf tool to-link; rm from-link; echo 3 > from-link; printf '\0\377' > binary; : > empty
    for name in $'line\nbreak' $'latin\xe9' '-a "b" *'; do echo odd > "./$name"; done
    git add -A; git commit -qm Work; git switch -qc topic`);
  const changed = contentsOf(space.copy(), GIT);
  expect((await space.run("diff")).stdout).toMatch(/Binary file binary differs[^]*Mode of tool becomes 700/);
  expect((await space.run("status")).stdout).toMatch(/"line\\nbreak"[^]*sandbox's 1 commit/);
  expect(contentsOf(space.project)).toEqual(whole);

  await space.run("apply");
  expect([contentsOf(space.project, GIT), await space.states()]).toEqual([changed, {}]);
  await space.run("undo");
  expect([contentsOf(space.project), contentsOf(space.copy(), GIT)]).toEqual([whole, changed]);
  await space.run("discard");
  expect(contentsOf(space.copy(), GIT)).toEqual(original);
  expect(await space.shell("git status -sb")).toBe("## main\n?? from-link\n?? link\n");
  await space.run("restore");
  await space.run("apply");
  expect(contentsOf(space.project, GIT)).toEqual(changed);
});

test.for(["\n", "\r\n"])("both sides' changes are merged, with line end %j", async (end) => {
  const space = await withChanges({ a: lines("abcdefg", end) }, { a: lines("Abcdefg", end) });
  space.write({ a: lines("abcdefG", end) });
  chmodSync(space.path("a"), 0o600);
  await space.run("apply");
  expect(contentsOf(space.project)).toEqual({ a: `100600 ${lines("AbcdefG", end)}` });
});

test.for([
  [lines("Abcdefg"), lines("abcdefG", "\r\n"), lines("AbcdefG", "\r\n")],
  [lines("Abcdefg", "\r\n"), lines("abcdefG"), lines("AbcdefG", "\r\n")],
  [`A\r\n${lines("bcdefg")}`, lines("abcdefG"), `A\r\n${lines("bcdefG")}`],
])("line ends that one side has changed are no conflict: %j and %j", async ([agent, person, merged]) => {
  const space = await withChanges({ a: lines("abcdefg") }, { a: agent });
  space.write({ a: person });
  await space.run("apply");
  expect(space.read("a")).toBe(merged);
});

test("a file that git merges by union, such as the wiki's log, keeps both sides' lines", async () => {
  const real = { "vault/.gitattributes": "/*.log merge=union\n", "vault/old.log": "1\n" };
  const space = await withChanges(real, { "vault/old.log": "1\nagent\n", "vault/new.log": "agent\n" });
  space.write({ "vault/old.log": "1\nperson\n", "vault/new.log": "person\n" });
  const logs = () => ["vault/old.log", "vault/new.log"].map(space.read);
  await space.run("apply");
  expect(logs()).toEqual(["1\nperson\nagent\n", "person\nagent\n"]);
  await space.run("undo");
  expect(logs()).toEqual(["1\nperson\n", "person\n"]);
});

test("a copy that threads share is exact, and its bases outlast the real history", async () => {
  const many = Array.from({ length: MANY_FILES }, (_, n) => [
    `d${n % 9}/${n}`,
    lines("abcde").repeat(n % 200),
  ]);
  const ends = { ".gitattributes": "crlf text eol=crlf\n", crlf: lines("abcde", "\r\n") };
  const space = await sandboxed(
    { ...Object.fromEntries(many), ...ends, large: lines("abcde") + "x".repeat(2 ** 20), deleted: "" },
    {
      prepare: ({ path }) => (
        chmodSync(path("crlf"), 0o777),
        utimesSync(path("d1/1"), 5, 5),
        rmSync(path("deleted"))
      ),
    },
  );
  expect(contentsOf(space.copy(), GIT)).toEqual(contentsOf(space.project, GIT));
  expect(statSync(space.copy("d1/1")).mtimeMs).toBe(5000);
  const names = ["d1/1", "d1/1999", "crlf", "large"];
  const expected = names.map((name) => space.read(name).replace("a", "A").replace("e", "E"));
  await space.shell("touch d*/*");
  for (const name of names)
    space.write({
      [name]: space.read(name).replace("e", "E"),
      [space.copy(name)]: space.read(name).replace("a", "A"),
    });
  rmSync(space.path(".git"), { recursive: true });
  expect(Object.values(await space.states())).toEqual(names.map(() => "merged"));
  await space.run("apply");
  expect(names.map(space.read)).toEqual(expected);
});

test("a link out of the project keeps its spelling through apply and undo", async () => {
  const space = await sandboxed(
    { "../shared": "outside", "dir/a": "" },
    { prepare: ({ path }) => symlinkSync("../../shared", path("dir/old")) },
  );
  const before = contentsOf(space.project);
  await space.shell("rm dir/old; ln -s ../shared new");
  await space.run("apply");
  expect([readlinkSync(space.path("new")), await space.states()]).toEqual(["../shared", {}]);
  expect((await space.run("undo")).code).toBe(0);
  expect(contentsOf(space.project)).toEqual(before);
  await space.run("discard");
  expect([space.read(space.copy("dir/old")), await space.states()]).toEqual(["outside", {}]);
});

test("a tracked folder that becomes a link leads no copying out of the sandbox", async () => {
  const space = await sandboxed({ "d/z": "1", "../elsewhere/mine": "x" });
  rmSync(space.path("d"), { recursive: true });
  symlinkSync("../elsewhere", space.path("d"));
  const { ino, ctimeMs } = statSync(space.path("d/mine"));
  await space.send(prompt("go on"));
  expect(statSync(space.copy("d/mine"))).toMatchObject({ ino, ctimeMs });
});

test.for([
  ["true", 31, false],
  ["true", 29, true],
  ["echo 2 > a", 31, true],
  ["echo 2 > a; git stash -q", 31, true],
] as const)(
  "after `%s` and %i days, a deleted project's sandbox is kept: %s",
  async ([line, days, isKept]) => {
    const space = await sandboxed({ a: "1", "../other/b": "" });
    await space.shell(line);
    rmSync(space.project, { recursive: true });
    const then = Date.now() / 1000 - days * 86_400;
    utimesSync(`${space.copy("..")}.records`, then, then);
    const run = (verb) => node({ ...space, project: space.path("../other") }, [standalone("sandbox"), verb]);
    await run("start");
    expect([space.exists(space.copy("a")), (await run("status")).stdout.includes(space.copy())]).toEqual([
      isKept,
      isKept,
    ]);
    expect(readdirSync(`${space.state}/sandboxes`)).toHaveLength(isKept ? 4 : 2);
  },
);

test.for([
  ["rm a", { a: "deleted" }],
  ["mv a b", { a: "deleted", b: "new" }],
] as const)("`%s` still waits after the project's disk was away for a month", async ([line, states]) => {
  const space = await sandboxed({ a: "1", "../other/b": "" });
  await space.shell(line);
  renameSync(space.project, `${space.project}-away`);
  utimesSync(`${space.copy("..")}.records`, 0, 0);
  await node({ ...space, project: space.path("../other") }, [standalone("sandbox"), "start"]);
  renameSync(`${space.project}-away`, space.project);
  await space.send(prompt("go on"));
  expect(await space.states()).toEqual(states);
});

test("a project with no sandbox names the work of one that is gone, such as its removed worktree", async () => {
  const space = await sandboxed({ a: "1", "../main/a": "1" });
  await space.shell("echo 2 > a");
  rmSync(space.project, { recursive: true });
  const { stdout } = await node({ ...space, project: space.path("../main") }, [
    standalone("sandbox"),
    "status",
  ]);
  expect(stdout).toContain(space.copy());
});

test("an ignored file is not copied through a link that the sandbox still has", async () => {
  const space = await sandboxed(
    { ".gitignore": "/data\n", "../archive/rows.csv": "the only copy" },
    { prepare: ({ path }) => symlinkSync(path("../archive"), path("data")) },
  );
  rmSync(space.path("data"));
  space.write({ "data/README": "", "data/rows.csv": "a sample" });
  space.git("add", "--force", "data/README");
  await space.send(prompt("go on"));
  expect(contentsOf(space.path("../archive"))).toEqual({
    "rows.csv": expect.stringContaining("the only copy"),
  });
});

test("naming a file that was too large to copy does not delete it", async () => {
  const space = await sandboxed(
    { ".gitignore": "big\n" },
    { prepare: ({ path, write }) => (write({ big: "" }), truncateSync(path("big"), 501 * 2 ** 20)) },
  );
  await expect(space.run("apply", "big")).rejects.toThrow("holds no change to big");
  expect(space.exists("big")).toBe(true);
});

describe.for(["a.local", "b.local/1/2/3/4/a"])("an edit of the ignored %s", (name) => {
  async function edited({ byCommand = false, byPerson = false }) {
    // A file that was saved in the same instant as it was copied counts as changed.
    const prepare = () => execFileSync("sleep", ["0.02"]);
    const space = await sandboxed({ ".gitignore": "*.local\n", [name]: lines("abcde") }, { prepare });
    if (byCommand) await space.shell(`echo f >> ${name}`);
    if (byPerson) space.write({ [name]: lines("abCde") });
    await space.call(edit(space.copy(name), "a", "A"));
    space.write({ [space.copy(name)]: lines(byCommand ? "Abcdef" : "Abcde") });
    return { ...(await space.run("apply")), text: space.read(name) };
  }

  test("keeps what a command changed in it before", async () => {
    expect((await edited({ byCommand: true })).text).toBe(lines("Abcdef"));
  });

  test("keeps what the person changed in it before", async () => {
    expect((await edited({ byPerson: true })).text).toBe(lines("AbCde"));
  });

  test("conflicts after both, since the text that they began with is gone", async () => {
    expect(await edited({ byCommand: true, byPerson: true })).toMatchObject({
      code: 1,
      text: lines("abCde"),
    });
  });
});

test.for([
  ["Notes.md", "notes.md"],
  ["caf\u00e9.md", "cafe\u0301.md"],
])("a file that git calls %s and the disk %s is copied once, as on a Mac", async ([inGit, onDisk]) => {
  onTestFinished(() => (vi.restoreAllMocks(), syncBuiltinESMExports()));
  const space = await sandboxed(
    { [inGit]: "1" },
    {
      prepare({ path, write }) {
        renameSync(path(inGit), path(onDisk));
        // Git would know the two for one file, and so list only its own spelling.
        write({ ".git/info/exclude": onDisk });
        for (const method of ["lstatSync", "openSync", "readFileSync"] as any[]) {
          const original = fs[method];
          vi.spyOn(fs, method).mockImplementation((file, ...rest) =>
            original(typeof file === "string" ? file.replace(inGit, onDisk) : file, ...rest),
          );
        }
        syncBuiltinESMExports();
      },
    },
  );
  space.write({ [space.copy(onDisk)]: "2" });
  expect(await space.states()).toEqual({ [inGit]: "modified" });
});

test("an ignored folder that differs from a tracked one only in case is copied too", async () => {
  const space = await sandboxed({ ".gitignore": "/Build/out\n", "build/make": "1", "Build/out": "2" });
  expect(contentsOf(space.copy(), GIT)).toEqual(contentsOf(space.project, GIT));
});

test("an apply that was cut off after its write can be run again", async () => {
  const space = await withChanges({ a: lines("abcdefg") }, { a: lines("AAbcdefg") });
  space.write({ a: lines("AAbcdefG") });
  expect((await space.run("apply")).code).toBe(0);
  expect(space.read("a")).toBe(lines("AAbcdefG"));
});

test.for(["prompt", "undo"])("a killed apply is taken back at the next %s, which says so", async (next) => {
  const space = await withChanges({ earlier: "1", a: "1", b: "1", c: "1" }, { earlier: "2" });
  await space.run("apply");
  const names = ["a", "b", "c"];
  const [after, base] = ["1", "2"].map((text) => ({ bytes: Buffer.from(text), mode: 0o644 }));
  await inside(space, () => {
    const sandbox = sandboxOf(space.project);
    writeVersions(
      sandbox,
      `${sandbox.records}/apply`,
      names.map((name) => ({ name, base, after })),
    );
  });
  for (const name of names) space.write({ [space.copy(name)]: "2" });
  space.write({ a: "2", b: "the person's, since" });
  const said = next === "undo" ? await space.run("undo") : await space.send(prompt("go on"));
  expect(JSON.stringify(said)).toContain("apply was cut short");
  expect(["earlier", ...names].map(space.read)).toEqual(["2", "1", "the person's, since", "1"]);
  expect(await space.states()).toEqual({ a: "modified", b: "conflict", c: "modified" });
  expect((await space.run("status")).stdout).not.toContain("cut short");
});

test("undo brings back the changes that the person has reverted by hand", async () => {
  const space = await withChanges({ a: "1" }, { a: "2", new: "n" });
  await space.run("apply");
  space.write({ a: "1" });
  rmSync(space.path("new"));
  await space.run("undo");
  expect([space.read("a"), await space.states()]).toEqual(["1", { a: "modified", new: "new" }]);
});

test("the sandbox follows a project that is renamed, with its commits and discards", async () => {
  const space = await sandboxed({ a: "1\n", b: "1\n", gone: "" });
  await space.shell("echo 2 > a; git rm -q gone; git commit -qam Agent; echo 2 > b");
  await space.run("discard", "b");
  const moved = { ...space, project: `${space.project}-renamed` };
  renameSync(space.project, moved.project);
  const run = async (verb) => (await node(moved, [standalone("sandbox"), verb])).stdout;
  expect(await run("status")).toMatch(/2 changes[^]*sandbox's 1 commit/);
  await run("restore");
  await run("apply");
  expect(contentsOf(moved.project, GIT)).toEqual({ a: "100644 2\n", b: "100644 2\n" });
  expect(readdirSync(`${space.state}/sandboxes`)).toHaveLength(2);
});

test("the person's branches, fetches and stash are followed, and the agent's are kept", async () => {
  const commitOn = (branch) =>
    `git switch -q ${branch}; echo $$ >> a; git commit -qam ${branch}; git switch -q main`;
  const real = ({ project, env }, script) => execFileSync("sh", ["-ec", script], { cwd: project, env });
  const space = await sandboxed(
    { a: "1\n" },
    {
      prepare: (made) =>
        real(made, `git branch old; git branch shared; ${commitOn("old")}; echo 2 > a; git stash -q`),
    },
  );
  real(
    space,
    "git branch -qD old; git stash drop -q; git reflog expire --expire=now --all; git gc -q --prune=now",
  );
  expect((await space.run("status")).stdout).toBe("The sandbox holds no changes.");
  await space.shell(commitOn("shared"));
  expect((await space.run("status")).stdout).toContain("other branches hold work");
  real(space, "git branch old/new; git update-ref refs/remotes/origin/main HEAD");
  await space.send(prompt("go on"));
  expect(await space.shell("git for-each-ref --format='%(refname:short)'")).toBe(
    "main\nold/new\nshared\norigin/main\n",
  );
  real(space, "git switch -q shared");
  await space.send(prompt("go on"));
  expect(await space.shell("git log -1 --format=%s shared")).toBe("shared\n");
});

test.for(["apply", "discard"])("the agent's branch holds no work after %s", async (verb) => {
  const space = await sandboxed({ a: "1" });
  await space.shell("git switch -qc topic; echo 2 > a; git commit -qam Work; git switch -qc next");
  await space.run(verb);
  space.commit("Mine");
  await space.send(prompt("go on"));
  expect((await space.run("status")).stdout).toBe("The sandbox holds no changes.");
  expect(await space.shell("git branch")).toBe("* main\n");
});

test("once the person has fetched the agent's commits, the sandbox follows the person's again", async () => {
  const space = await sandboxed({ a: "1" });
  await space.shell("echo 2 > a; git commit -qam Agent; touch waiting");
  space.git("pull", space.copy(), "HEAD");
  await space.send(prompt("go on"));
  space.commit("Mine");
  await space.send(prompt("go on"));
  expect(await space.shell("git log -1 --format=%s")).toBe("Mine\n");
});

test("a repository that the person makes later reaches the sandbox", async () => {
  const space = await withChanges({ a: "1" }, { a: "2" });
  space.git("init", "-b", "main");
  space.commit("First");
  await space.send(prompt("go on"));
  expect(await space.shell("git status -sb")).toBe("## main\n M a\n");
});

test("an ignored file that a command has changed is listed, and applied by name", async () => {
  const space = await sandboxed({ ".gitignore": "*.local\n", "a.local": "1\n" });
  await space.shell("echo 2 >> a.local");
  expect((await space.run("status")).stdout).toContain("not applied: a.local");
  await space.run("apply", "a.local");
  expect(space.read("a.local")).toBe("1\n2\n");
});

test("a write that fails takes back those before it", async () => {
  const space = await withChanges({ a: "1", b: "1" }, {});
  const entry = (text) => ({ bytes: Buffer.from(text), mode: 0o644 });
  const plans = [
    { name: "a", real: entry("1"), after: entry("2") },
    { name: "b", real: entry("1") },
    { name: "n".repeat(300), after: entry("") },
  ];
  const before = contentsOf(space.project);
  await inside(space, () =>
    expect(() => writeReal(sandboxOf(space.project), plans)).toThrow("Nothing was changed"),
  );
  expect(contentsOf(space.project)).toEqual(before);
});

test.for([
  ["both sides changed line 3", (space) => space.write({ "d/z": lines("abYde") })],
  ["binary file", (space) => space.write({ "d/z": "\0" })],
  ["has been deleted", (space) => rmSync(space.path("d/z"))],
  ["d/z/mine is in the way", (space) => (rmSync(space.path("d/z")), space.write({ "d/z/mine": "" }))],
  ["is a link", (space) => (rmSync(space.path("d/z")), symlinkSync("../../.gitconfig", space.path("d/z")))],
  [
    "d is in the way",
    (space) => (rmSync(space.path("d"), { recursive: true }), symlinkSync("..", space.path("d"))),
  ],
] as const)("a conflict changes nothing: %s", async ([reason, meddle]) => {
  const space = await withChanges({ a: "1", "d/z": lines("abcde") }, { a: "2", "d/z": lines("abXde") });
  meddle(space);
  await space.send(prompt("go on"));
  expect(await space.run("apply")).toMatchObject({ code: 1, stdout: expect.stringContaining(reason) });
  expect([space.read("a"), space.read(space.copy("d/z"))]).toEqual(["1", lines("abXde")]);
});

test("diff shows both sides of a conflict, and what --force overwrites can be got back", async () => {
  const space = await withChanges({ a: "base\n", b: "base\n" }, { a: "agent\n" });
  rmSync(space.copy("b"));
  space.write({ a: "person\n", b: "person\n" });
  expect((await space.run("diff", "a")).stdout).toMatch(
    /sandbox's change:[^]*\+agent\nYour change:[^]*\+person/,
  );
  await space.run("apply", "--force");
  expect([space.read("a"), space.exists("b")]).toEqual(["agent\n", false]);
  await space.run("undo");
  expect(["a", "b"].map(space.read)).toEqual(["person\n", "person\n"]);
});

test("what --force has overruled is a conflict again after undo", async () => {
  const space = await withChanges({ edited: "base\n", gone: "base\n" }, {});
  for (const name of ["edited", "gone", "added"]) space.write({ [space.copy(name)]: "agent\n" });
  space.write({ edited: "person\n", added: "person\n" });
  rmSync(space.path("gone"));
  expect((await space.run("apply", "--force")).stdout).not.toContain("merged");
  await space.run("undo");
  await space.send(prompt("go on"));
  expect(await space.states()).toEqual({ added: "conflict", edited: "conflict", gone: "conflict" });
  await space.run("discard");
  expect(contentsOf(space.copy())).toEqual(contentsOf(space.project));
});

test("undo --force saves the person's edit that the sandbox could not take", async () => {
  const space = await withChanges({ a: "base\n" }, { a: "agent\n" });
  await space.run("apply");
  space.write({ a: "person\n", [space.copy("a")]: "agent again\n" });
  expect((await space.run("undo")).stdout).toMatch(/a: it has changed since the apply\n.*--force/);
  const [, id] = /restore (\w+)/.exec((await space.run("undo", "--force")).stdout)!;
  expect(space.read("a")).toBe("base\n");
  await space.run("discard");
  await space.run("restore", id);
  await space.run("apply");
  expect(space.read("a")).toBe("person\n");
});

test.for(["", "git add -A; git commit -qm Work"])(
  "changes outlast the person's visit to a branch that has them too (then: %j)",
  async (then) => {
    const space = await sandboxed({ a: "1" });
    space.git("branch", "older");
    space.write({ a: "longer", b: "new" });
    space.commit("Feature");
    await space.send(prompt("go on"));
    await space.shell(`printf 1 > a; mv b c; ${then}`);
    space.git("switch", "older");
    for (const text of ["go on", "and on"]) await space.send(prompt(text));
    expect(await space.states()).toEqual({ c: "new" });
    space.git("switch", "main");
    expect(await space.states()).toEqual({ a: "modified", b: "deleted", c: "new" });
  },
);

test("commits that the person has fetched to a branch do not wait again when they leave it", async () => {
  const space = await sandboxed({ a: "1", b: "1" });
  await space.shell("echo 2 > a; rm b; git commit -qam Agent");
  space.git("switch", "-c", "topic");
  space.git("pull", space.copy(), "HEAD");
  await space.send(prompt("go on"));
  space.git("switch", "main");
  await space.send(prompt("go on"));
  expect([await space.states(), space.read(space.copy("b"))]).toEqual([{}, "1"]);
});

test("a rebase that was under way in the first copy ends with the person's", async () => {
  const space = await sandboxed(
    { a: "1" },
    { prepare: ({ git }) => git("-c", "sequence.editor=echo break >>", "rebase", "-i", "--root") },
  );
  expect(await space.shell("git status")).toContain("rebas");
  space.git("rebase", "--continue");
  await space.send(prompt("go on"));
  expect(await space.shell("git status")).not.toContain("rebas");
});

test("a rebase of the agent's that stopped at a conflict outlasts the person's next commit", async () => {
  const space = await sandboxed({ a: "1" });
  await space.shell("git switch -c side; echo 2 > a; git commit -am two; git switch -c other main");
  await space.shell("echo 3 > a; git commit -am three; git rebase side || true");
  space.write({ b: "1" });
  space.git("add", "b");
  space.git("commit", "-m", "b");
  await space.send(prompt("go on"));
  expect(await space.shell("git status")).toContain("rebas");
});

test("a file that git has come to ignore is no longer applied, unless its change already waits", async () => {
  const files = { "dev.db": "1\n", "notes.db": "1\n" };
  const space = await sandboxed({ a: "1" }, { prepare: ({ write }) => write(files) });
  await space.shell("echo 2 >> notes.db");
  space.write({ ".gitignore": "*.db\nout\n" });
  await space.send(prompt("go on"));
  await space.run("apply");
  await space.send(prompt("go on"));
  await space.shell("echo test >> dev.db; mkdir out; touch out/a");
  expect([await space.states(), space.read("notes.db")]).toEqual([{}, "1\n2\n"]);
  await expect(space.run("apply", "out")).rejects.toThrow("named one by one");
});

test("a folder whose files are all renamed stays the same folder", async () => {
  const space = await sandboxed({ "private/a.js": "1", "emptied/a": "1" });
  chmodSync(space.path("private"), 0o700);
  await space.shell("mv private/a.js private/a.ts; rm emptied/a");
  await space.run("apply");
  expect([statSync(space.path("private")).mode & 0o777, space.exists("emptied")]).toEqual([0o700, false]);
});

test("undo keeps what the person has written since, and stops where that conflicts", async () => {
  const space = await withChanges({ a: lines("abcde") }, { a: lines("Abcde") });
  await space.run("apply");
  space.write({ a: lines("Xbcde") });
  expect((await space.run("undo")).code).toBe(1);
  await space.run("discard");
  space.write({ a: lines("AbcdE") });
  await space.run("undo");
  expect([space.read("a"), space.read(space.copy("a"))]).toEqual([lines("abcdE"), lines("AbcdE")]);
});

test("a discard is undone with its base, but never over newer work", async () => {
  const space = await withChanges({ a: lines("abcde") }, { a: lines("Abcde") });
  const [, id] = /restore (\w+)/.exec((await space.run("discard")).stdout)!;
  expect(space.read(space.copy("a"))).toBe(lines("abcde"));
  space.write({ a: lines("abcdE"), [space.copy("a")]: "newer" });
  await expect(space.run("restore", id)).rejects.toThrow("newer changes");
  await space.run("discard", "a");
  await space.run("restore", id);
  await space.run("apply");
  expect(space.read("a")).toBe(lines("AbcdE"));
});

test("the person's edits, installs and commits reach the sandbox with the next prompt", async () => {
  const space = await sandboxed(
    { ".gitignore": ".env\n", ".env": "A=1", a: lines("abcde"), gone: "" },
    {
      prepare: ({ write }) => write({ "node_modules/one/index.js": "" }),
    },
  );
  await space.shell("sed -i s/a/A/ a");
  rmSync(space.path("gone"));
  space.write({ a: lines("abcdE"), "dir/new": "" });
  space.git("switch", "-c", "topic");
  space.git("add", "a", "gone", "dir");
  space.git("commit", "-m", "Mine");
  space.write({ ".env": "A=2", "node_modules/two/index.js": "" });
  await space.send(prompt("go on"));
  expect(await space.shell("cat a .env; ls node_modules; git status -sb -uno; git log -1 --format=%s")).toBe(
    `${lines("AbcdE")}A=2one\ntwo\n## topic\n M a\nMine\n`,
  );
  expect(await space.states()).toEqual({ a: "modified" });
});

test("the agent's packages and commits stay while its changes wait", async () => {
  const space = await sandboxed({ a: "1", ".gitignore": "node_modules", "node_modules/one": "" });
  await space.shell("touch node_modules/agents; echo 2 > a; git commit -qam Agent");
  space.write({ "node_modules/persons": "", b: "" });
  space.commit("Mine");
  const look = async () => (
    await space.send(prompt("go on")),
    space.shell("ls node_modules; git log -1 --format=%s")
  );
  expect(await look()).toBe("agents\none\nAgent\n");
  await space.run("apply");
  expect(await look()).toBe("one\npersons\nMine\n");
});

test.for(["status", "apply"])(
  "after %s, the person's build does not pass for one of the agent's changes",
  async (verb) => {
    const space = await sandboxed({ a: "1", ".gitignore": "out" });
    await space.shell("echo 2 > a; touch -t 200001010000 a");
    space.write({ "out/a": "1" });
    await space.run(verb);
    await space.send(prompt("go on"));
    expect(await space.shell("cat out/a; if [ a -nt out/a ]; then cp a out; fi; cat out/a")).toBe("12\n");
  },
);

test("a type check in a Vite project does not keep the person's installs out", async () => {
  const space = await sandboxed({ a: "1", ".gitignore": "node_modules", "node_modules/one": "" });
  await space.shell("echo 2 > a; mkdir node_modules/.tmp; touch node_modules/.tmp/tsconfig.app.tsbuildinfo");
  space.write({ "node_modules/two": "" });
  await space.send(prompt("go on"));
  expect(await space.shell("ls node_modules")).toBe("one\ntwo\n");
});

test("running Python is no change to its environment, which still follows the person's installs", async () => {
  const packages = ".venv/lib/python3.11/site-packages";
  const space = await sandboxed({ a: "1", ".gitignore": ".venv", [`${packages}/one/a.py`]: "" });
  await space.shell(`echo 2 > a; mkdir ${packages}/__pycache__ ${packages}/one/__pycache__`);
  expect((await space.run("status")).stdout).not.toContain(".venv");
  space.write({ [`${packages}/two.py`]: "" });
  await space.send(prompt("go on"));
  expect(await space.shell(`ls ${packages}`)).toBe("one\ntwo.py\n");
});

test("an ignored file is applied only if an edit tool wrote it, or the person names it", async () => {
  const space = await sandboxed({ ".gitignore": "dist\n*.local\n", "a.local": "1\n", "dist/old": "" });
  await space.call(edit("a.local", "1", "2"));
  await space.call(write("b.local", "new"));
  await space.shell("echo 2 > a.local; echo new > b.local; touch dist/built c.local");
  expect((await space.run("status")).stdout).toContain("not applied: c.local, dist");
  await space.run("apply");
  expect([space.read("a.local"), ...["b.local", "c.local", "dist/built"].map(space.exists)]).toEqual([
    "2\n",
    true,
    false,
    false,
  ]);
  await space.run("apply", "c.local");
  expect(space.exists("c.local")).toBe(true);
});

test("packages are copies, and links, launchers and editable installs lead into the sandbox", async () => {
  const space = await sandboxed(
    { ".gitignore": "node_modules\n.venv\nbig\n", "lib/index.js": "real" },
    {
      prepare({ write, path, project }) {
        write({
          "node_modules/dep/index.js": "dep",
          ".venv/bin/pip": `#!${project}/.venv/bin/python`,
          ".venv/lib/site-packages/_lib.pth": `${project}/lib\n${project}-other`,
          "../sibling/index.js": "sibling",
          big: "",
        });
        truncateSync(path("big"), 2 ** 30);
        symlinkSync("../lib", path("node_modules/relative"));
        symlinkSync(path("lib"), path("node_modules/absolute"));
        symlinkSync("../../sibling", path("node_modules/outside"));
        symlinkSync(path("lib"), path("own"));
      },
    },
  );
  const before = contentsOf(space.project, /^big$/);
  const env = { PATH: `${space.path(".venv/bin")}:${space.env.PATH}` };
  const line =
    "printf new > lib/index.js; printf ! >> node_modules/dep/index.js; cat node_modules/*/index.js; command -v pip";
  chmodSync(space.copy(".venv/bin/pip"), 0o755);
  expect(await space.shell(line, { env })).toBe(`newdep!siblingnew${space.copy(".venv/bin/pip")}\n`);
  expect(space.read(space.copy(".venv/bin/pip"))).toBe(`#!${space.copy(".venv/bin/python")}`);
  expect(space.read(space.copy(".venv/lib/site-packages/_lib.pth"))).toBe(
    `${space.copy("lib")}\n${space.project}-other`,
  );
  expect(contentsOf(space.project, /^big$/)).toEqual(before);
  expect((await space.run("status")).stdout).toContain("over 500 MB: big");
  await space.shell('ln -s "$PWD/lib" mine');
  expect(await space.states()).toEqual({ "lib/index.js": "modified", mine: "new" });
  await space.run("apply");
  expect(readlinkSync(space.path("mine"))).toBe(space.path("lib"));
});

test("a build that names the real tree is not copied, and the agent's own build stays", async () => {
  const builds = ["target/.rustc_info.json", "build/CMakeCache.txt", "out/debug/CMakeCache.txt"];
  const others = ["out/notes", "node_modules/addon/build/CMakeCache.txt"];
  const files = Object.fromEntries([...builds, ...others].map((name) => [name, ""]));
  const space = await sandboxed({ ".gitignore": "target\nbuild\nout\nnode_modules\n", ...files });
  expect(Object.keys(files).filter((name) => space.exists(space.copy(name)))).toEqual(others);
  space.write({ [space.copy(builds[0])]: "The agent's", "target/debug/app": "" });
  await space.send(prompt("go on"));
  expect(space.read(space.copy(builds[0]))).toBe("The agent's");
});

test("a linked worktree and its submodule get repositories of their own", async () => {
  const space = await sandboxed(
    {},
    {
      git: false,
      prepare({ home, env, project }) {
        const script = `rmdir ${project}; for each in main sub; do git init -qb main $each; echo 1 > $each/a; git -C $each add a; git -C $each commit -qm 1; done
        git -C main worktree add -q -b topic ${project}; cd ${project}; git -c protocol.file.allow=always submodule -q add ../sub`;
        execFileSync("sh", ["-ec", script], { cwd: home, env });
      },
    },
  );
  const real = () => [space.project, space.path("../main")].map((folder) => contentsOf(folder));
  const before = real();
  const line =
    "echo 2 > sub/a; git -C sub commit -qam 2; git -C sub checkout -q .; git commit -qam 2; git status -sb";
  expect(await space.shell(line)).toBe("## topic\n");
  expect([real(), await space.states()]).toEqual([before, { "sub/a": "modified" }]);
});

test.for([
  ["echo 2 > sub/a; git -C sub stash -q", "git -C sub stash drop"],
  ["git worktree add -q ../try; echo 2 > ../try/new", "git worktree remove --force ../try"],
])("`%s` is work, which uninstall keeps", async ([line, cleanUp]) => {
  const script =
    "cd sub; git init -q; git add a; git commit -qm 1; git switch -qc mine; git commit -qm 2 --allow-empty; git switch -q -";
  const prepare = ({ write, project, env }) => (
    write({ "sub/a": "1" }),
    execFileSync("sh", ["-ec", script], { cwd: project, env })
  );
  const space = await sandboxed({ a: "1" }, { prepare });
  const remove = () => inside(space, () => removeSandbox(sandboxOf(space.project)));
  await space.shell(line);
  expect((await space.run("status")).stdout).toMatch(/hold work.*git -C \S+\/(sub|try) /);
  expect(await remove()).toBe(false);
  execFileSync("sh", ["-ec", cleanUp], { cwd: space.copy(), env: space.env });
  expect(await remove()).toBe(true);
});

test("status gives the last test result, and says when it is out of date", async () => {
  const space = await withChanges({ a: "1" }, { a: "2" });
  const after = async (command, response = "") => (
    await space.send(batch({ ...bash(command), response })),
    (await space.run("status")).stdout
  );
  expect(await after("cat vitest.config.ts; npm install vitest")).toContain("No test run was seen");
  for (const command of ["rm tools/jest", "which pytest", "npx vitest --version", "pip show pytest"])
    expect(await after(command)).toContain("No test run was seen");
  for (const command of [".venv/bin/pytest -q", "python -m unittest", "ctest", "cargo nextest run"])
    expect(await after(command)).toContain(`passed (${command})`);
  expect(await after("npm test", "Exit code 1")).toContain("Last test result: failed (npm test)");
  expect(await after("npx vitest run 2>&1 | tail")).toContain("result: not known");
  expect(await after("cd web && pnpm -r test 2>&1")).toContain("result: passed");
  await new Promise((resolve) => setTimeout(resolve, 20));
  rmSync(space.copy("a"));
  expect(await after("ls")).toContain("before the latest change: passed");
});

test.for([
  [["src/"], ["src/a.ts"]],
  [["*", "!docs/"], ["src/a.ts"]],
  [["*.md"], ["docs/b.md"]],
])("with paths %j, only %j waits after the turn, and is edited with no prompt", async ([paths, waiting]) => {
  const space = await sandboxed({ ".claude/hookpack.json": { sandbox: { paths } } });
  for (const name of ["src/a.ts", "docs/b.md"]) {
    expect((await space.call(write(name, "x"))).decision).toBe(waiting.includes(name) ? "allow" : undefined);
    space.write({ [space.copy(name)]: "x" });
  }
  await space.send(stop());
  expect(["src/a.ts", "docs/b.md"].filter((name) => !space.exists(name))).toEqual(waiting);
});

test.for([
  [["aply"], 'Did you mean "apply"?'],
  [["apply", "src/indx.ts"], 'Did you mean "src/index.ts"?'],
  [["status", "--jsn"], 'Did you mean "--json"?'],
  [["restore", "a", "b"], 'Unexpected argument "b". If it is part of'],
] as const)("%j is a wrong call", async ([args, message]) => {
  const space = await withChanges({}, { "src/index.ts": "x" });
  const run = await node(space, [standalone("sandbox"), ...args]);
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test("format 1's changes move in, a clashing one is kept for restore, and a later format is left alone", async () => {
  const space = await withChanges({ read: "now", clash: "1" }, { clash: "2" });
  space.write({
    ".hookpack/sandbox-format": "3\n",
    ".hookpack/sandbox/read": "then",
    [`.hookpack/sandbox-base/${sha256("read")}`]: "then",
    ".hookpack/sandbox/clash": "3",
    ".hookpack/sandbox/new": "x",
  });
  await expect(space.run("discard")).rejects.toThrow("Update hookpack");
  space.write({ ".hookpack/sandbox-format": "1\n" });
  expect([await space.states(), space.exists(".hookpack")]).toEqual([
    { clash: "modified", new: "new" },
    false,
  ]);
  await space.run("apply");
  await space.run("restore");
  expect(space.read(space.copy("clash"))).toBe("3");
});

test("what a killed write left is no change, and the next apply clears it", async () => {
  const space = await withChanges({ "a.txt": "old" }, { "a.txt": "new", [`a.txt.${DRAFT}`]: "ne" });
  space.write({ [`a.txt.${DRAFT}`]: "ne" });
  expect(await space.states()).toEqual({ "a.txt": "modified" });
  await space.run("apply");
  expect(space.exists(`a.txt.${DRAFT}`)).toBe(false);
});

test("of an apply and a discard at once, one takes all the changes", async () => {
  const each = (text) => Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`${index}.txt`, text]));
  const space = await withChanges(each("old"), each("new"));
  const runs = await Promise.all(
    ["apply", "discard", "apply"].map((verb) => node(space, [standalone("sandbox"), verb])),
  );
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(runs.filter(({ stdout }) => stdout.includes("40 changes"))).toHaveLength(1);
  expect(new Set(Object.keys(each("")).map(space.read)).size).toBe(1);
});

test("uninstall removes the sandbox, unless a change or a branch waits there", async () => {
  const space = await sandboxed({ a: "1" });
  const cycle = async () => (
    await hookpack(space, ["install", "sandbox"]),
    (await hookpack(space, ["uninstall", "--yes"])).stdout
  );
  await space.shell("git switch -qc topic; echo 2 > a; git commit -qam Work; git switch -q main");
  expect(await cycle()).toContain(`Work still waits in ${space.copy()}`);
  space.git("-C", space.copy(), "merge", "topic");
  expect(await cycle()).toContain("Work still waits");
  await space.run("apply");
  await hookpack(space, ["uninstall", "--yes"]);
  expect(Object.keys(contentsOf(space.state)).filter((name) => name.includes("sandbox"))).toEqual([]);
});

test("a read-only folder that a program has made stops neither a discard nor an uninstall", async () => {
  const space = await sandboxed({ ".gitignore": "vendor\n", "vendor/mine": "1" });
  const lockModule = () => {
    space.write({ [space.copy("vendor/module/file")]: "x" });
    chmodSync(space.copy("vendor/module"), 0o555);
  };
  lockModule();
  expect(await hookpackAsUser(space, "sandbox", "discard")).toMatchObject({ code: 0, stderr: "" });
  expect(readdirSync(space.copy("vendor"))).toEqual(["mine"]);
  lockModule();
  expect(await hookpackAsUser(space, "uninstall")).toMatchObject({ code: 0, stderr: "" });
  expect(existsSync(space.copy())).toBe(false);
});
