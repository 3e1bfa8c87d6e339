import { appendFileSync, readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import activityLog from "../../../hooks/activity-log.ts";
import { withoutFileContents } from "../../../hooks/lib/log/command-text.ts";
import { logFolder } from "../../../hooks/lib/log/store.ts";
import { defineHook } from "../../../hooks/lib/api/hook.ts";
import { ask, deny } from "../../../hooks/lib/api/outcomes.ts";
import { decodeEvent } from "../../../hooks/lib/clients/decode.ts";
import { dispatch } from "../../../hooks/lib/runtime/dispatch.ts";
import { oneLine } from "../../../hooks/lib/system/text.ts";
import { logged } from "../../support/activity.ts";
import { madeUp } from "../../support/credentials.ts";
import { decide, inside } from "../../support/decide.ts";
import {
  after,
  bash,
  batch,
  before,
  edit,
  event,
  prompt,
  read,
  write,
} from "../../../hooks/lib/testing/payloads.ts";
import { fire } from "../../support/run.ts";
import { workspace, writeFiles } from "../../support/workspace.ts";

const folder = () => workspace({}, { git: false });
const folderOf = (space) => inside(space, () => logFolder(space.project));
const filesIn = (log) => readdirSync(log).map((name) => join(log, name));

test("it records edits, commands, failures, subagents and compactions, and no secrets or contents", async () => {
  const space = folder();
  const agent = { agent_id: "a1", agent_type: "Explore" };
  const missed = "<tool_use_error>String to replace not found in file.\nString: CONTENT</tool_use_error>";
  const events = [
    prompt("CONTENT"),
    batch(write("src/a.ts", "CONTENT"), read("b.ts"), {
      ...bash(`gh auth ${madeUp.github}`),
      response: "CONTENT",
    }),
    batch(
      { ...bash("npm test"), response: "Exit code 1\nCONTENT" },
      { ...edit("a", "CONTENT", ""), response: missed },
    ),
    event("SubagentStart", agent),
    event("PreCompact", { trigger: "auto" }),
    event("StopFailure", { error: "rate_limit" }),
  ];
  for (const payload of events) expect((await fire(space, "activity-log", payload)).silent).toBe(true);
  expect(await logged(space)).toMatchObject([
    { v: 1, session: "session-1", type: "edit", tool: "Write", path: "src/a.ts" },
    { type: "command", command: "gh auth [redacted]" },
    { type: "failure", command: "npm test", detail: "Exit code 1" },
    { type: "failure", tool: "Edit", path: "a", detail: "String to replace not found in file." },
    { type: "subagent", agent: "a1", detail: "Explore started" },
    { type: "compaction", detail: "auto" },
    { type: "failure", detail: "rate_limit" },
  ]);
  const log = await folderOf(space);
  expect(
    filesIn(log)
      .map((file) => readFileSync(file, "utf8"))
      .join(),
  ).not.toContain("CONTENT");
  expect([log, ...filesIn(log)].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test("it records each hook's decision and time", async () => {
  const space = folder();
  const hook = (name, run) =>
    defineHook({
      name,
      on: { PreToolUse: { timeout: 5, run } },
    });
  const hooks = [
    hook("quiet", () => {}),
    hook("strict", () => deny(`Not with ${madeUp.aws}.\nquoted source`)),
    hook("checker", () => ({ context: "1 error:\na.ts:3:9 quoted source" })),
    hook("broken", () => Promise.reject(new Error("no luck"))),
  ];
  await decide(space, [...hooks, activityLog], before(bash("deploy")));
  expect(await logged(space, "--all")).toMatchObject([
    { type: "hook", hook: "quiet", event: "PreToolUse", decision: "pass", ms: expect.any(Number) },
    { hook: "strict", decision: "deny", command: "deploy", detail: "Not with [redacted]." },
    { hook: "checker", decision: "context", detail: "1 error: a.ts:3" },
    { hook: "broken", decision: "error", detail: "no luck" },
  ]);
});

test("a question that became a refusal is logged with its reason", async () => {
  const space = folder();
  const asks = defineHook({ name: "asks", on: { PreToolUse: () => ask("Releases need a person.") } });
  await decide(space, [asks, activityLog], { ...before(bash("deploy")), permission_mode: "auto" });
  expect(await logged(space)).toMatchObject([{ decision: "deny", detail: "Releases need a person." }]);
});

test("so is one that the person refused in a dialog", async () => {
  const space = folder();
  const asks = defineHook({ name: "asks", on: { PreToolUse: () => ask("Releases need a person.") } });
  const call = decodeEvent({ ...before(bash("deploy")), cwd: space.project, permission_mode: "auto" })!;
  const hooks = [asks, activityLog].map((hook) => ({ hook, script: [space.path("hooks")] }));
  await inside(space, () => dispatch(call, hooks, { askPerson: async () => false }));
  expect(await logged(space)).toMatchObject([{ decision: "deny", detail: "Releases need a person." }]);
});

test("a call that arrives alone and again in its batch is logged once", async () => {
  const space = folder();
  const [one, two] = ["one", "two"].map((id) => ({ ...bash(id), id }));
  await fire(space, ["activity-log"], after(one, { duration_ms: 12 }));
  await fire(space, ["activity-log"], batch(one, two));
  expect(await logged(space)).toMatchObject([{ command: "one" }, { command: "two" }]);
});

test("where single calls stand in for batches, each is logged with its time", async () => {
  const space = folder();
  await fire(space, "activity-log", after(bash("one"), { duration_ms: 12 }));
  expect(await logged(space)).toMatchObject([{ command: "one", ms: 12 }]);
});

test.for([
  ["cat > a <<'EOF'\nit's text\nEOF\nnpm test", "cat > a <<'EOF' … ↵ npm test"],
  ["cat > ci.yml <<EOF\nrun: cat <<EOF\n  EOF\ntext\nEOF", "cat > ci.yml <<EOF …"],
  ["# Let's clean up\nrm -r build\n\nnpm test\n", "# Let's clean up ↵ rm -r build ↵ npm test"],
  ["ls # it's here\necho 'one\ntwo' > a", "ls # it's here ↵ echo … > a"],
  ["printf '%s' \\\n  one \\\r\n  two > a", "printf … > a"],
  ["echo one\nls > a", "echo one ↵ ls > a"],
  ["echo $((1 << 4))\nls", "echo $((1 << 4)) ↵ ls"],
  ["cat <<-END | tee a\r\n\ttext\r\n\tEND", "cat <<-END | tee a …"],
  ["cat > a <<EOF\nnever closed", "cat > a <<EOF …"],
  ["Set-Content a @'\ntext\n'@", "Set-Content a @'…'@"],
  ["python -c 'one\ntwo' \"x\"\nls", "python -c '…' \"x\" ↵ ls"],
  ["echo 'a > b' >> notes && printf x | sudo tee c", "echo … >> notes && printf … | sudo tee c"],
  ["echo one; echo 'a > b' >&2; echo hi 2>err; grep x <<< y", undefined],
  ["echo hi > /dev/null && make > log", undefined],
])("%j is logged without the text that it writes", ([command, expected]) => {
  expect(oneLine(withoutFileContents(command!))).toBe(expected ?? command);
});

test("parallel writers lose nothing, even as the file fills up", async () => {
  const space = folder();
  await decide(space, activityLog, batch(bash("first")));
  const log = await folderOf(space);
  appendFileSync(filesIn(log)[0]!, "\n".repeat((1 << 20) - 20_000));
  const calls = (writer) =>
    Array.from({ length: 20 }, (_, call) => bash(`${writer}-${call} ${"é ".repeat(200)}`));
  await Promise.all(
    Array.from({ length: 16 }, (_, writer) => fire(space, ["activity-log"], batch(...calls(writer)))),
  );
  expect(new Set((await logged(space, "-n", "999")).map(({ command }) => command)).size).toBe(16 * 20 + 1);
  expect(filesIn(log)).toHaveLength(2);
});

test("files past the limits of age and number are removed", async () => {
  const space = folder();
  const log = await folderOf(space);
  const plant = (name, daysAgo) => {
    writeFiles(log, { [name]: "" });
    utimesSync(join(log, name), 0, Date.now() / 1000 - daysAgo * 86_400);
  };
  plant("2020-01-01-0000.jsonl", 31);
  plant("2020-01-02-0000.jsonl", 29);
  await decide(space, activityLog, batch(bash("ls")));
  expect(readdirSync(log).filter((name) => name.startsWith("2020"))).toEqual(["2020-01-02-0000.jsonl"]);
  appendFileSync(filesIn(log)[1]!, "\n".repeat(1 << 20));
  for (let number = 10; number < 70; number++) plant(`2020-01-03-00${number}.jsonl`, 1);
  await decide(space, activityLog, batch(bash("ls")));
  expect(filesIn(log)).toHaveLength(50);
});

test("a write that was cut short costs only its own entry", async () => {
  const space = folder();
  await decide(space, activityLog, batch(bash("one")));
  appendFileSync(filesIn(await folderOf(space))[0]!, '{"v":1,"time":"20');
  await decide(space, activityLog, batch(bash(`echo '{"v":'`)));
  expect((await logged(space)).map(({ command }) => command)).toEqual(["one", `echo '{"v":'`]);
});
