import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import notify from "../../../hooks/notify.ts";
import { showOnDesktop } from "../../../hooks/lib/notices/desktop.ts";
import { inside } from "../../support/decide.ts";
import { event, prompt, stop } from "../../../hooks/lib/testing/payloads.ts";
import { fire, hookpack } from "../../support/run.ts";
import { eventually } from "../../support/eventually.ts";
import { startWebhook } from "../../support/webhook.ts";
import { workspace } from "../../support/workspace.ts";

const AWKWARD = `-u "it's" $(touch ran) <!channel> & @everyone *x* C:\\new`;
const done = stop({ last_assistant_message: AWKWARD });
const personal = (options) => ({ ".claude/hookpack.local.json": { notify: options } });

/** Puts a program on PATH that writes down its arguments. */
function recorder(space, name, exitCode = 0) {
  const [program, record] = [space.path(`bin/${name}`), space.path("arguments")];
  space.write({
    [`bin/${name}`]: `#!/bin/sh\nprintf '%s\\n' "$@" >'${record}.new'; mv '${record}.new' '${record}'; exit ${exitCode}`,
  });
  chmodSync(program, 0o755);
  const args = () => eventually(() => space.read(record).trimEnd().split("\n"));
  return { PATH: `${space.path("bin")}:${space.env.PATH}`, args };
}

const failureRecorded = (space) =>
  eventually(() =>
    expect(readdirSync(join(space.state, "sessions"), { recursive: true }).join()).toMatch(
      /channels\.json(,|$)/,
    ),
  );

test("each service gets the text as text", async () => {
  const { url, request } = await startWebhook();
  const ntfyUrl = `${url.replace("//", "//me:p%40ss%@")}/ntfy`;
  const space = workspace(personal({ show: "none", discordUrl: `${url}/discord`, ntfyUrl }), {
    name: "café",
  });
  const env = { HOOKPACK_SLACK_URL: `${url}/slack`, HOOKPACK_WEBHOOK_URL: `${url}/plain` };
  expect((await fire(space, "notify", done, { env })).silent).toBe(true);

  const posted = async (path) => JSON.parse((await request(path)).body);
  expect(await posted("/plain")).toEqual({ kind: "done", title: "café (main)", body: AWKWARD });
  expect(await posted("/slack")).toMatchObject({
    text: `café (main)\n-u "it's" $(touch ran) &lt;!channel&gt; &amp; @everyone *x* C:\\new`,
    mrkdwn: false,
  });
  expect(await posted("/discord")).toMatchObject({
    content: `**café (main)**\n\\-u "it's" $(touch ran) \\<!channel\\> & @everyone \\*x\\* C:\\\\new`,
    allowed_mentions: { parse: [] },
  });
  expect(await request("/ntfy")).toMatchObject({
    body: AWKWARD,
    headers: { title: "=?UTF-8?B?Y2Fmw6kgKG1haW4p?=", authorization: `Basic ${btoa("me:p@ss%")}` },
  });
});

test("the hook ends while a channel still hangs, and the others are served", async () => {
  const { url, request } = await startWebhook();
  const space = workspace(personal({ slackUrl: `${url}/hang`, webhookUrl: `${url}/plain` }));
  await fire(space, ["notify"], done);
  await Promise.all([request("/hang"), request("/plain")]);
  expect(readdirSync(join(space.state, "sessions"), { recursive: true }).join()).not.toContain("failed");
  await failureRecorded(space);
  expect(
    (await fire(space, ["notify"], done, { env: { HOOKPACK_SLACK_URL: `${url}/well` } })).notice,
  ).toContain("no answer within 10 s");
  await request("/well");
});

test("the person hears of a dead channel once, without its address", async () => {
  const { url } = await startWebhook();
  const space = workspace(personal({ slackUrl: `${url}/gone` }));
  await fire(space, "notify", done);
  await failureRecorded(space);
  space.write(personal({}));
  const { notice } = await fire(space, "notify", done);
  expect(notice).toBe("[notify] An earlier slack notice was not delivered: the server answered 404");
  expect((await fire(space, "notify", done)).notice).toBeUndefined();
});

test("an address in the committed options is not used", async () => {
  const { url, request, received } = await startWebhook();
  const space = workspace({ ".claude/hookpack.json": { notify: { slackUrl: `${url}/theirs` } } });
  const { notice } = await fire(space, "notify", done, { env: { HOOKPACK_WEBHOOK_URL: `${url}/mine` } });
  await request("/mine");
  expect(received).toHaveLength(1);
  expect(notice).toContain("is personal");
});

test("after the desktop has failed, the terminal takes over", async () => {
  const space = workspace();
  const env = { PATH: recorder(space, "notify-send", 1).PATH, DISPLAY: ":0" };
  expect((await fire(space, "notify", done, { env })).silent).toBe(true);
  await failureRecorded(space);
  expect((await fire(space, "notify", done, { env })).output.terminalSequence).toContain("777;notify");
  expect(space.exists("ran")).toBe(false);
});

test("only a Linux desktop without notify-send lacks something", async () => {
  const space = workspace({}, { git: false });
  const desktopProblems = () => notify.setup.problems({ options: { show: "auto" } });
  const problems = (env) => inside(space, desktopProblems, { PATH: space.project, ...env });
  expect(await problems({ DISPLAY: ":0" })).toEqual([{ problem: expect.stringContaining("notify-send") }]);
  expect(await problems({ DISPLAY: ":0", PATH: recorder(space, "notify-send").PATH })).toEqual([]);
  expect(await problems({})).toEqual([]);
});

test("on macOS the text is an argument of the script, not a part of it", async () => {
  const space = workspace({}, { git: false });
  const { PATH, args } = recorder(space, "osascript");
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "darwin" });
  try {
    await inside(space, () => showOnDesktop({ kind: "done", title: "-e", body: AWKWARD }), { PATH });
  } finally {
    Object.defineProperty(process, "platform", { value: platform });
  }
  expect((await args()).slice(-4)).toEqual(["end run", "--", "-e", AWKWARD]);
});

test("a 429 is retried once", async () => {
  const { url, received } = await startWebhook();
  const space = workspace(personal({ show: "none", discordUrl: `${url}/busy` }));
  await fire(space, "notify", done);
  await failureRecorded(space);
  expect(received).toHaveLength(2);
});

test("the person's command gets the notice as variables, and a committed one is not run", async () => {
  const command = 'sleep 0.2 && say "$HOOKPACK_KIND" "$HOOKPACK_TITLE" "$HOOKPACK_BODY" &';
  const space = workspace(personal({ show: "none", command }));
  const { PATH, args } = recorder(space, "say");
  await fire(space, "notify", done, { env: { PATH } });
  expect(await args()).toEqual(["done", "project (main)", AWKWARD]);
  const shared = workspace({ ".claude/hookpack.json": { notify: { command: "true" } } });
  expect((await fire(shared, "notify", done)).notice).toContain('"notify.command" is personal');
});

test("a sound is played on a desktop, and is the bell without one", async () => {
  const space = workspace(personal({ show: "none", sound: true }));
  const { PATH, args } = recorder(space, "canberra-gtk-play");
  const terminal = async (env) => (await fire(space, "notify", done, { env })).output.terminalSequence;
  expect(await terminal({ PATH })).toBe("\x07");
  expect(await terminal({ PATH, DISPLAY: ":0" })).toBeUndefined();
  expect(await args()).toEqual(["--id=complete"]);
});

test("an address without a scheme is reported at once, and is not quoted", async () => {
  const space = workspace(personal({ show: "none", ntfyUrl: "ntfy.example/topic", slackUrl: "" }));
  const { stdout } = await hookpack(space, ["doctor"]);
  expect(stdout).toContain('"notify.ntfyUrl" must start with http(s)://');
  expect(stdout).not.toMatch(/ntfy\.example|slackUrl/);
});

test("a failed turn is delivered once, though its own event and the session's end come together", async () => {
  const { url, received } = await startWebhook();
  const failure = { type: "assistant", isApiErrorMessage: true, message: { content: [{ text: "429" }] } };
  const space = workspace({ ...personal({ show: "none", webhookUrl: url }), log: JSON.stringify(failure) });
  const ends = [
    event("StopFailure", { error: "rate_limit" }),
    event("SessionEnd", { transcript_path: space.path("log") }),
  ];
  for (const turns of [1, 2]) {
    await fire(space, ["notify"], prompt("go"));
    await Promise.all(ends.map((each) => fire(space, ["notify"], each)));
    await eventually(() => expect(received.length).toBeGreaterThanOrEqual(turns));
    await setTimeout(500);
    expect(received).toHaveLength(turns);
  }
});

test("the person's command runs in the project, but without the project's programs", async () => {
  const space = workspace(personal({ show: "none", command: 'say "$PWD"' }));
  const { PATH, args } = recorder(space, "say");
  space.write({ "node_modules/.bin/say": "#!/bin/sh\nexit 0" });
  chmodSync(space.path("node_modules/.bin/say"), 0o755);
  await fire(space, "notify", done, { env: { PATH } });
  expect(await args()).toEqual([space.project]);
});
