/**
 * What people stored with 0.1.0 (commit 2ede46a) must open after `update`. The fixture is a home folder
 * as that build left it, so it is never edited or made again. Its scripts and Skills are one-line
 * stand-ins, with their hashes in the locks. Paths and the state's dates are placeholders.
 */
import { readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { bash, before } from "../../../hooks/lib/testing/payloads.ts";
import { hookpack, runProgram, withCommonFields } from "../../support/run.ts";
import { workspace, writeFiles } from "../../support/workspace.ts";
import stored from "./stored-by-0.1.0.json" with { type: "json" };

const STAND_IN = "// 0.1.0\n";

/** How 0.1.0 named a folder's state. A copy, so that a change to the product's hash fails here. */
function stateId(path) {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < path.length; index++) {
    low = Math.imul(low ^ path.charCodeAt(index), 0x01000193);
    high = Math.imul((high << 5) | (high >>> 27), 0x85ebca6b) ^ path.charCodeAt(index);
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

async function updated() {
  const space = workspace();
  const values = {
    home: space.home,
    project: stateId(space.project),
    vault: stateId(space.path(".llmwiki")),
    // Undo copies and the log expire.
    day: new Date(Date.now() - 86_400_000).toISOString().slice(0, 10),
  };
  const fill = (text) => text.replace(/\{(home|project|vault|day)\}/g, (_, name) => values[name]);
  const files = Object.fromEntries(Object.entries(stored).map((entry) => entry.map(fill)));
  writeFiles(space.home, files);
  space.write({ ".git/info/exclude": ".claude/hookpack.local.json\n" });
  space.commit();

  async function cli(...args) {
    const run = await hookpack(space, args);
    expect(run, args.join(" ")).toMatchObject({ code: 0, stderr: "" });
    return run.stdout;
  }
  await cli("update");
  return { space, files, cli, json: async (...args) => JSON.parse(await cli(...args, "--json")) };
}

/** All that the project's installed entries answer to a command, run as the client runs them. */
async function answerTo(space, command) {
  const entries = JSON.parse(space.read(".claude/settings.json"))
    .hooks.PreToolUse.filter(({ matcher }) => new RegExp(matcher ?? "").test("Bash"))
    .flatMap(({ hooks }) => hooks);
  const options = {
    cwd: space.project,
    env: { ...space.env, CLAUDE_PROJECT_DIR: space.project },
    input: JSON.stringify(withCommonFields(space, before(bash(command)))),
  };
  const runs = await Promise.all(entries.map((entry) => runProgram("sh", ["-c", entry.command], options)));
  return runs.map(({ stdout, stderr }: any) => stdout + stderr).join("");
}

test("locks: every script is replaced unasked, and the person's choices stay", async () => {
  const { space, files, cli } = await updated();
  const left = Object.keys(files).filter(
    (name) => space.exists(`../${name}`) && space.read(`../${name}`) === STAND_IN,
  );
  expect(left).toEqual([]);
  const settings = space.read(".claude/settings.json");
  for (const kept of ["Bash(npm test)", "echo mine"]) expect(settings).toContain(kept);
  expect(settings).not.toContain("protect-files");

  await cli("uninstall", "--yes");
  await cli("uninstall", "--scope", "user", "--yes");
  expect(JSON.parse(space.read(".claude/settings.json"))).toEqual({
    permissions: { allow: ["Bash(npm test)"] },
    hooks: { Stop: [{ hooks: [{ type: "command", command: "echo mine" }] }] },
  });
  expect(space.exists("../.claude/hookpack")).toBe(false);
});

test("options: the team's, the personal and the user's all take effect", async () => {
  const { space, cli } = await updated();
  space.write({ ".env": "KEY=1\n", ".gitignore": "dist\n", "dist/keep.txt": "1", "dist/other.txt": "1" });
  expect(await answerTo(space, "npm publish")).toMatch(/"deny".*\[shell-guard\]/);
  await cli("disable", "sandbox");
  expect(await answerTo(space, "cat .env")).toBe("");
  expect(await answerTo(space, "rm dist/keep.txt")).toMatch(/"ask".*keep\.txt/);
  expect(await answerTo(space, "rm dist/other.txt")).toBe("");
  await cli("enable", "secret-guard");
  expect(await answerTo(space, "cat .env")).toContain("[secret-guard]");
});

test("undo: the saved files come back, with their bytes and modes", async () => {
  const { space, cli, json } = await updated();
  const files = ["notes/idea.md", "notes/run.sh"].map(space.path);
  expect(await json("undo")).toMatchObject([{ id: "3d77a8", command: "rm -rf notes", files }]);
  await cli("undo", "3d77a8");
  expect(files.map((file) => readFileSync(file, "utf8"))).toEqual(["an idea\r\nидея\r\n", "echo run\n"]);
  expect(files.map((file) => statSync(file).mode & 0o777)).toEqual([0o644, 0o755]);
});

test("log: every entry is read, also after new ones", async () => {
  const { space, files, cli } = await updated();
  const parse = (lines) =>
    lines
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const old = parse(Object.entries(files).find(([name]) => name.includes("/activity/"))![1]);
  await answerTo(space, "npm publish");
  const shown = parse(await cli("log", "--json", "--all", "--since", "7d"));
  expect(shown.slice(0, old.length)).toMatchObject(old);
  expect(shown.length).toBeGreaterThan(old.length);
  expect(await cli("log", "--type", "command")).toContain("rm -rf notes");
});

test("sandbox: waiting and discarded changes apply, merged with newer work", async () => {
  const { space, cli, json } = await updated();
  expect((await json("sandbox", "status")).files).toMatchObject([
    { path: "src/new.js", state: "new" },
    { path: "src/queue.js", state: "modified" },
  ]);
  space.write({ "src/queue.js": "one\ntwo\nthree\nfour\nFIVE\n" });
  await cli("sandbox", "restore", "4f2e4e");
  await cli("sandbox", "apply");
  expect(["new", "queue", "other"].map((name) => space.read(`src/${name}.js`))).toEqual([
    "new\n",
    "ONE\ntwo\nthree\nfour\nFIVE\n",
    "discarded\n",
  ]);
});

test("wiki: pages, sources and the log are read, and a page still knows what it rested on", async () => {
  const { space, json } = await updated();
  const page = "wiki/team/overview.md";
  expect(await json("wiki", "status")).toMatchObject({ pages: 1, sources: 1, pending: [], stale: [] });
  expect((await json("wiki", "lint")).faults).toEqual([]);
  expect((await json("wiki", "search", "retried")).hits).toMatchObject([{ file: page }]);
  expect((await json("wiki", "log")).entries.at(-1)).toContain("Queue design into the retry policy");
  space.write({ "src/other.js": "changed\n" });
  expect(JSON.stringify((await json("wiki", "status")).stale)).toContain(page);
  space.write({ ".llmwiki/raw/team/queue-design-e96731e1.md": "altered\n" });
  expect((await hookpack(space, ["wiki", "lint"])).stdout).toContain("queue-design-e96731e1.md");
});
