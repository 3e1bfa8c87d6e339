/** Each hook is killed during each of its writes in turn. */
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LEDGER_FILE } from "../../hooks/lib/wiki/vault.ts";
import {
  bash,
  batch,
  before,
  prompt,
  read,
  sessionStart,
  stop,
  write,
} from "../../hooks/lib/testing/payloads.ts";
import { eventually } from "../support/eventually.ts";
import { fire, node, runner, runProgram, send, standalone } from "../support/run.ts";
import { copyIn, sandboxed } from "../support/sandbox.ts";
import { CONCEPTS, page, wikiProject } from "../support/wiki.ts";
import { isAlive, workerOf } from "../support/worker.ts";
import { repository, workspace } from "../support/workspace.ts";

const PRELOAD = join(repository, "test/support/preloads/killed-in-write.cjs");

/**
 * Plays `scene` once for each write of the process that it starts with `doomed`, and once more with no
 * kill. Every round has a session of its own. After the last, no draft may be left in the project.
 */
async function atEachWrite(space, scene) {
  for (let round = 1, killed = true; killed; round++) {
    const session = { session_id: `session-${round}` };
    const emit = (hooks, payload, env = {}) => fire(space, hooks, { ...payload, ...session }, { env });
    const doomed = async (args, payload?, env = {}) => {
      const options = { env: { KILL_AT: `${round}`, ...env } };
      const all = ["--require", PRELOAD, ...args];
      const run = await (payload
        ? send(space, all, { ...payload, ...session }, options)
        : node(space, all, options));
      killed = run.code === null;
      expect(killed || round > 1, "nothing was written").toBe(true);
    };
    await scene({ emit, doomed, round });
  }
  const files = readdirSync(space.project, { recursive: true }).map(String);
  expect(files.filter((file) => /\.tmp$|hookpack_/.test(file))).toEqual([]);
}

const onEvent = (hooks, payload) => [[runner, payload.hook_event_name, ...hooks], payload] as const;

function linkTools(space) {
  // On a slow machine the answer would otherwise come with a later batch.
  space.write({ ".claude/hookpack.json": { typecheck: { budgetMs: 60_000 } } });
  space.link("prettier", "prettier", "..");
  space.link("typescript5", "typescript", "..");
}

test("format and typecheck leave the file whole, still report the error, and keep one worker", async () => {
  const space = workspace({
    ".prettierrc": {},
    "tsconfig.json": { compilerOptions: { types: [], lib: ["es5"] } },
  });
  linkTools(space);
  const hooks = ["format", "typecheck"];
  const workers = new Set();
  await atEachWrite(space, async ({ emit, doomed, round }) => {
    const file = `a${round}.ts`;
    const [written, formatted] = ["export const   a: string = 1", "export const a: string = 1;\n"];
    const call = {
      ...write(space.path(file), written),
      id: file,
      response: `File created successfully at: ${file}`,
    };
    await emit(hooks, before(call));
    space.write({ [file]: written });
    await doomed(...onEvent(hooks, batch(call)));
    expect([written, formatted]).toContain(space.read(file));
    const end = await emit(hooks, stop());
    expect(end.reason, `round ${round}`).toContain(`${file}:1`);
    workers.add(workerOf(space).pid);
    rmSync(space.path(file));
  });
  expect(workers.size).toBe(1);
  space.remove();
  await eventually(() => expect([...workers].filter(isAlive)).toEqual([]));
});

test("a kill during the user's own format command leaves the file as it was", async () => {
  const options = { format: { commands: { "*.txt": "echo formatted > {file}" } } };
  const space = workspace({ ".claude/hookpack.json": options });
  await atEachWrite(space, async ({ emit, doomed, round }) => {
    const call = { ...write(space.path("a.txt"), `round ${round}\n`), id: "1" };
    await emit(["format"], before(call));
    space.write({ "a.txt": call.input.content });
    await doomed(...onEvent(["format"], batch(call)));
    expect([call.input.content, "formatted\n"]).toContain(space.read("a.txt"));
  });
});

test.for([
  { step: "the start of a session", payload: sessionStart() },
  { step: "the start of a command", payload: before(bash("node generate.js")) },
])("after a kill at $step, typecheck tells new errors from old", async ({ payload }) => {
  const space = workspace({ "tsconfig.json": { compilerOptions: { types: [], lib: ["es5"] } } });
  linkTools(space);
  const old = "export const old: string = 1;\n";
  await atEachWrite(space, async ({ emit, doomed, round }) => {
    space.write({ "a.ts": `${old}// ${round}\n` });
    await doomed(...onEvent(["typecheck"], payload));
    const call = { ...write(space.path("a.ts"), `${old}export const fresh: number = "";\n`), id: "1" };
    await emit(["typecheck"], before(call));
    space.write({ "a.ts": call.input.content });
    const { context } = await emit(["typecheck"], batch(call));
    expect(context?.match(/a\.ts:\d/g), `round ${round}`).toEqual(["a.ts:2"]);
  });
});

test("undo offers only whole copies, and a restore can be run again", async () => {
  const space = workspace();
  const script = standalone("shell-guard");
  const saved = { "notes/a.md": "the first idea\n", "notes/b.md": "the second idea\n" };
  const entries = async () => JSON.parse((await node(space, [script, "undo", "--json"])).stdout);
  const texts = () => Object.keys(saved).map(space.read);
  space.write(saved);
  await atEachWrite(space, async ({ emit, doomed }) => {
    await doomed(...onEvent(["shell-guard"], before(bash("rm -rf notes"))));
    expect((await emit(["shell-guard"], before(bash("rm -rf notes")))).decision).toBe("ask");
  });
  const all = await entries();
  for (const { id } of all) {
    rmSync(space.path("notes"), { recursive: true });
    await node(space, [script, "undo", id]);
    expect(texts()).toEqual(Object.values(saved));
  }
  await atEachWrite(space, async ({ doomed, round }) => {
    const newer = `newer work ${round}\n`;
    space.write({ "notes/a.md": newer });
    await doomed([script, "undo", all[0].id]);
    expect((await node(space, [script, "undo", all[0].id])).code).toBe(0);
    expect(texts()).toEqual(Object.values(saved));
    await node(space, [script, "undo", (await entries())[0].id]);
    expect(space.read("notes/a.md")).toBe(newer);
  });
});

test("the env file always runs, and the next event completes it", async () => {
  const space = workspace({ "package.json": { name: "app" }, ".env": "GREETING=hello\n" });
  await atEachWrite(space, async ({ emit, doomed, round }) => {
    const env = { CLAUDE_ENV_FILE: join(space.root, `env-${round}.sh`) };
    const script = '[ ! -f "$CLAUDE_ENV_FILE" ] || . "$CLAUDE_ENV_FILE"; echo "$GREETING"';
    const shell = () => runProgram("sh", ["-c", script], { env: { ...space.env, ...env } });
    await doomed(...onEvent(["env-loader"], sessionStart()), env);
    expect(await shell()).toMatchObject({ code: 0, stderr: "" });
    await emit(["env-loader"], sessionStart("resume"), env);
    expect((await shell()).stdout).toBe("hello\n");
  });
});

test("the activity log keeps every entry but the one that was cut short", async () => {
  const space = workspace();
  const hooks = ["notify", "activity-log"];
  const commands: string[] = [];
  await atEachWrite(space, async ({ emit, doomed, round }) => {
    await emit(hooks, sessionStart());
    await doomed(...onEvent(hooks, round % 2 ? batch(bash("ls")) : prompt("go")));
    commands.push(`echo round-${round}`);
    expect((await emit(hooks, batch(bash(commands.at(-1))))).silent).toBe(true);
  });
  const { stdout } = await node(space, [standalone("activity-log"), "log", "--json"]);
  for (const command of commands) expect(stdout).toContain(command);
});

test("a sandbox whose making or update was cut short holds no change", async () => {
  const space = workspace();
  await atEachWrite(space, async ({ emit, doomed, round }) => {
    space.write({ "a.txt": `the real text of round ${round}\n` });
    await doomed([standalone("sandbox"), "start"]);
    expect((await node(space, [standalone("sandbox"), "status"])).stdout).toContain("no changes");
    await emit(["sandbox"], before(read(space.path("a.txt"))));
    expect(space.read(copyIn(space, "a.txt"))).toBe(space.read("a.txt"));
  });
});

test.for(["apply", "undo", "discard", "restore"])("no change is lost in sandbox %s", async (verb) => {
  const space = await sandboxed({ "a.txt": "first\n", "b.txt": "first\n" });
  const names = ["a.txt", "b.txt"];
  await atEachWrite(space, async ({ doomed, round }) => {
    const changed = `the change of round ${round}\n`;
    for (const name of names) space.write({ [space.copy(name)]: changed });
    if (verb === "restore") await space.run("discard");
    if (verb === "undo") await space.run("apply");
    await doomed([standalone("sandbox"), verb]);
    const isShort = Object.keys(await space.states()).length < names.length;
    expect(space.read("a.txt"), `round ${round}`).toBe(space.read("b.txt"));
    if (/discard|restore/.test(verb) && isShort) await space.run("restore");
    expect((await space.run("apply")).code).toBe(0);
    expect(names.map(space.read), `round ${round}`).toEqual([changed, changed]);
  });
});

test("the wiki's index keeps what people wrote, and its log and sources stay readable", async () => {
  const space = wikiProject({ "index.md": "# Index\n\nOur own words.\n" });
  const script = standalone("wiki");
  await atEachWrite(space, async ({ doomed, round }) => {
    space.put({ [`${CONCEPTS}/page-${round}.md`]: page(`Page ${round}`) });
    await doomed([script, "index"]);
    expect(space.get("index.md")).toContain("Our own words.");
    await space.wiki(["index"]);
    expect(space.get("index.md")).toContain(`page-${round}`);
  });
  await atEachWrite(space, async ({ doomed, round }) => {
    space.write({ "cut.md": `cut ${round}\n`, "next.md": `next ${round}\n` });
    await doomed([script, "capture", "cut.md"]);
    const { file } = await space.json(["capture", "next.md"]).then((stored) => [stored].flat()[0]);
    expect(space.get("log.md")).toMatch(new RegExp(`^## \\[[\\d-]+\\] capture \\| ${file}$`, "m"));
    const record = space
      .get(LEDGER_FILE)
      .split("\n")
      .find((line) => line.includes(file));
    expect(JSON.parse(record!).file).toBe(file);
  });
});
