/** What every hook must do with bad input and bad surroundings. */
import { readdirSync, readFileSync, statSync, symlinkSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { catalog } from "../support/catalog.ts";
import { madeUp } from "../support/credentials.ts";
import { bash, batch, before, event, prompt, read, stop, write } from "../../hooks/lib/testing/payloads.ts";
import { fire, node, send, standalone, withCommonFields } from "../support/run.ts";
import { allButSandbox, expectGuardedButNotBlocked, project, turn } from "../support/turn.ts";
import { workspace } from "../support/workspace.ts";

const names = catalog.hooks.map(({ name }) => name);

describe.for<any>(catalog.hooks)("$name", ({ name, guard }) => {
  test("unreadable input stops a tool call only for a guard, and never a prompt", async () => {
    const space = workspace({}, { git: false });
    const cutOff = (payload) => JSON.stringify(withCommonFields(space, payload)).slice(0, -5);
    for (const [input, stops, cause] of [
      ["", guard, "empty"],
      [cutOff(before(bash("ls"))), guard, "cut off"],
      [cutOff(prompt("hello there")), false, "cut off"],
    ]) {
      const answer = await send(space, [standalone(name)], input);
      expect(answer.decision).toBe(stops ? "deny" : undefined);
      expect(stops ? answer.reason : answer.notice).toContain(cause);
    }
  });

  test("unknown events, tools and fields pass in silence", async () => {
    const space = workspace({}, { git: false });
    const novel = { novelty: { deep: [1] } };
    for (const payload of [
      event("Novelty", novel),
      before({ tool: "Novel", input: novel }),
      // The sandbox has an answer to every call in the project.
      before(name === "sandbox" ? read("../elsewhere") : bash("ls"), novel),
    ]) {
      expect(await fire(space, name, payload)).toMatchObject({ stdout: "", stderr: "", code: 0 });
    }
  });
});

test("10 MB of harmless input passes every hook on every event", async () => {
  const space = project();
  const big = "an ordinary line of text\n".repeat(400_000);
  const output = { ...bash("cat notes/idea.md"), response: big };
  for (const payload of [
    prompt(big),
    before(write(space.path("big.txt"), big)),
    before(bash(`cat > big.txt <<'EOF'\n${big}EOF`)),
    batch(output),
    stop({ last_assistant_message: big }),
  ]) {
    const answer = await fire(space, allButSandbox, payload);
    expect(answer, payload.hook_event_name).toMatchObject({
      code: 0,
      decision: undefined,
      notice: undefined,
    });
  }
});

describe("in poor surroundings the guards stay on and work goes on", () => {
  test("no home folder", async () => {
    const answers = await turn(project(), { HOME: undefined, USERPROFILE: undefined });
    expectGuardedButNotBlocked(answers);
    expect(answers.batch.context).toContain("TS2322");
  });

  test("no git", async () => {
    const space = project();
    const bin = join(space.root, "bin");
    mkdirSync(bin);
    symlinkSync(process.execPath, join(bin, "node"));
    const answers = await turn(space, { PATH: bin });
    expectGuardedButNotBlocked(answers);
    expect(answers.batch.context).toContain("TS2322");
  });

  test("a state folder that cannot be written", async () => {
    const space = project();
    // Modes do not bind root, but nobody can make a folder inside a file.
    const answers = await turn(space, { HOOKPACK_STATE_DIR: space.path("package.json/state") });
    expectGuardedButNotBlocked(answers);
    expect(space.read("src/b.ts")).toBe("export const b: string = 1;\n");
    expect(answers.start.notice).toMatch(/\[typecheck\].*cannot be written/);
    expect(answers.stop.stdout).not.toContain("[typecheck]");
  });

  test.for(["linked", "real"])("a project behind a symlink, with events from its %s path", async (from) => {
    const real = project();
    const linked = join(real.root, "linked");
    symlinkSync(real.project, linked, "junction");
    const space = from === "real" ? real : { ...real, project: linked, path: (file) => join(linked, file) };
    const answers = await turn(space, { CLAUDE_PROJECT_DIR: from === "real" ? linked : real.project });
    expectGuardedButNotBlocked(answers);
    expect(real.read("src/b.ts")).toBe("export const b: string = 1;\n");
    expect(answers.batch.context).toMatch(/^src\/b\.ts:1.*TS2322/m);
  });

  test("broken options", async () => {
    const space = project();
    space.write({
      ".claude/hookpack.json": Object.fromEntries(names.map((name) => [name, { enabled: 0 }])),
      ".claude/hookpack.local.json": "{,}",
    });
    const answers = await turn(space);
    expectGuardedButNotBlocked(answers);
    expect(answers.start.notice).toContain('hookpack.json: "shell-guard.enabled"');
    expect(answers.start.notice).toContain("hookpack.local.json is ignored");
    expect(answers.ordinary.silent).toBe(true);
  });
});

test("50 calls at once each get their own answer and log line", async () => {
  const space = project();
  const commands = Array.from(
    { length: 50 },
    (_, index) => `${index % 2 ? "rm -rf notes" : "ls"} # ${index}`,
  );
  const answers = await Promise.all(
    commands.map((command) => fire(space, allButSandbox, before(bash(command)))),
  );
  expect(answers.map(({ decision }) => decision)).toEqual(
    commands.map((_, index) => (index % 2 ? "ask" : undefined)),
  );
  const { stdout } = await node(space, [standalone("activity-log"), "stats", "--json"]);
  expect(stdout).toContain("25");
});

test("a planted secret reaches no answer, log or wiki file", async () => {
  const space = project();
  const secret = madeUp.github;
  space.write({ ".env": `GITHUB_TOKEN=${secret}\n`, ".claude/hookpack.json": { notify: { minSeconds: 0 } } });
  space.commit(`Use ${secret}`);
  const transcript_path = join(space.root, "transcript.jsonl");
  const said = (role) =>
    JSON.stringify({
      type: role,
      sessionId: "session-1",
      uuid: role,
      message: { role, content: `the token is ${secret}, keep it` },
    });
  space.write({ [transcript_path]: `${said("user")}\n${said("assistant")}\n` });
  await node(space, [standalone("wiki"), "init"]);
  const answers = Object.values<any>(await turn(space, {}, `export const b: 1 = "${secret}";\n`));
  const leaky = {
    ...bash(`curl -H "Authorization: token ${secret}" localhost`),
    response: `Exit code 1\n${secret}`,
  };
  for (const payload of [
    prompt(`use ${secret}`),
    before(read(".env")),
    before(leaky),
    before(bash(`rm -rf notes ${secret}`)),
    before(bash(`psql postgres://app:${secret}@db/app -c 'DROP TABLE users'`)),
    batch(leaky),
    event("StopFailure", { error: "unknown", last_assistant_message: secret }),
    event("Notification", { notification_type: "permission_prompt", message: secret }),
    event("PreCompact", { trigger: "auto", transcript_path }),
  ]) {
    answers.push(await fire(space, allButSandbox, payload));
  }
  expect(
    answers.map(({ stdout, stderr }) => stdout + stderr).filter((text) => text.includes(secret)),
  ).toEqual([]);
  const written = [join(space.state, "projects"), space.path(".llmwiki")]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name))))
    // The checks' baselines are private copies of the project's own sources.
    .filter((file) => statSync(file).isFile() && !file.includes("/texts/"));
  expect(written.some((file) => file.includes("inbox"))).toBe(true);
  expect(
    [...written, join(space.root, "env.sh")].filter((file) => readFileSync(file, "utf8").includes(secret)),
  ).toEqual([]);
});
