import { join } from "node:path";
import { expect, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { madeUp } from "../support/credentials.ts";
import { textOf } from "../../scripts/scripted-client/mock-api.ts";
import { install, packedHookpack } from "../support/packed.ts";
import { bash, edit, read, tool, write } from "../../hooks/lib/testing/payloads.ts";
import { CONCEPTS, overview, page, serve, withWiki } from "../support/wiki.ts";
import { runProgram } from "../support/run.ts";
import { repository, workspace } from "../support/workspace.ts";

const QUEUE = `${CONCEPTS}/job-queue.md`;

async function installed(vaultFiles = {}, files = {}) {
  const space = withWiki(workspace(files));
  await install(space, "wiki-preset");
  space.put(vaultFiles);
  return space;
}

const shownSoFar = (request) => request.messages.map(({ content }) => textOf(content)).join("\n");

/** Runs a command with the script that the Skill named, as a model that had read it would. */
const wiki = (rest) => (request) => {
  const [script] = /node "\S*skills\S*hooks" wiki/.exec(shownSoFar(request))!;
  return bash(`${script} ${rest}`);
};
const savedSource = (request) => /Saved \.llmwiki\/(\S+)/.exec(shownSoFar(request))![1];
const failures = (run) => run.toolCalls.filter(({ isError }) => isError);

test("a page is captured and ingested, and a query finds what to cite", async () => {
  const space = await installed();
  const url = await serve((_, response) => {
    response.writeHead(200, { "content-type": "text/html" });
    response.end("<title>Queue design</title><p>Jobs are retried three times.");
  });
  const capture = await runClaude(space, {
    prompt: `/wiki-capture ${url}`,
    steps: [wiki(`capture -- '${url}'`)],
  });
  const [source] = (await space.json(["status"])).pending;
  expect(source).toMatch(/^raw\/team\/queue-design/);

  const text = page("Job queue", `Jobs are retried three times ([[${source}]]).`, { sources: [source] });
  const ingest = await runClaude(space, {
    prompt: "/wiki-ingest",
    allowedTools: [],
    steps: [
      wiki("status"),
      read(space.path(`.llmwiki/${source}`)),
      write(space.path(`.llmwiki/${QUEUE}`), text),
      wiki("log ingest 'design into queue'"),
    ],
  });
  expect(ingest.turns[0]).toContain("1 pending source");
  expect(ingest.toolCalls[1].text).toContain("Jobs are retried three times.");
  expect(space.get("index.md")).toContain("job-queue|Job queue");
  expect(space.get("log.md")).toMatch(/capture \| raw[^]*ingest \| design into queue/);

  const question = "How many retries? $(touch ran) !`touch ran`";
  const query = await runClaude(space, {
    prompt: `/wiki-query ${question}`,
    allowedTools: [],
    steps: [
      wiki(`search - <<'WIKI_TEXT'\n${question}\nWIKI_TEXT`),
      (request) => `Three, says [[${/([\w-]+)\.md:\d+/.exec(shownSoFar(request))![1]}]].`,
    ],
  });
  expect(query.turns[0]).toContain("1 page, 0 pending sources");
  expect(query.result.result).toBe("Three, says [[job-queue]].");
  expect(space.exists("ran")).toBe(false);
  expect([capture, ingest, query].flatMap(failures)).toEqual([]);
});

test("one conversation's handoff appears in the next, and git sees no chat", async () => {
  const space = await installed();
  space.commit();
  const first = await runClaude(space, {
    prompt: `Plan it with ${madeUp.github}`,
    steps: ["Next: shard the orders table."],
  });
  const next = await runClaude(space, {});
  expect(first.turns[0]).not.toContain("last conversation");
  expect(next.turns[0]).toMatch(/Plan it with \[redacted\][^]*Next: shard the orders table/);
  expect(space.git("status", "--porcelain")).toBe("");
});

test("the conversation is saved before it is compacted", async () => {
  const space = await installed();
  const { sessionId } = await runClaude(space, { steps: ["We chose Redis."] });
  const extract = `.inbox/project/${sessionId}.md`;
  space.put({ [extract]: "" });
  let saved;
  const summarise = () => ((saved ??= space.get(extract)), "Summary");
  await runClaude(space, {
    prompt: "/compact",
    flags: ["--resume", sessionId],
    steps: [summarise],
    sideJob: summarise,
  });
  expect(saved).toContain("We chose Redis.");
});

test("a distilled conversation is merged into an existing page", async () => {
  const space = await installed({ [QUEUE]: page("Job queue", "Runs jobs.") });
  const path = space.path(`.llmwiki/${QUEUE}`);
  const talk = await runClaude(space, {
    prompt: `Redis or Kafka? The key is ${madeUp.stripe}`,
    steps: [bash("echo tool-$((40 + 2))"), "Redis: Kafka is too much to run."],
  });
  const run = await runClaude(space, {
    prompt: "/wiki-distill",
    flags: ["--resume", talk.sessionId],
    steps: [
      wiki("distill"),
      read(path),
      (request) =>
        write(
          path,
          page("Job queue", "Runs jobs on Redis. Kafka was rejected.", { sources: [savedSource(request)] }),
        ),
      write(
        space.path(".llmwiki/wiki/team/handoffs/project-handoff.md"),
        page("Handoff", "Set up Redis.", { type: "handoff" }),
      ),
      wiki("lint --fix"),
    ],
  });
  expect(failures(run)).toEqual([]);
  const source = space.get(savedSource(run.requests.at(-1)!.body));
  expect(source).toMatch(/Redis or Kafka\? The key is \[redacted\][^]*Bash echo[^]*too much to run/);
  expect(source).not.toMatch(/tool-42|system-reminder|Base directory/);
  expect(await space.json(["status"])).toMatchObject({ pages: 2, sources: 1, pending: [] });
  expect((await runClaude(space, {})).turns[0]).toMatch(/Handoff \(.*\n> Set up Redis/);
});

test("everyday work on a shared vault raises no prompt, also in the turn after a Skill", async () => {
  const space = withWiki(workspace());
  space.write({ "../.claude/hookpack.json": { wiki: { vault: "~/notes" } } });
  await install(space, "wiki-preset");
  const at = (file) => join(space.home, "notes", file);
  const strict = { permissionMode: "default", allowedTools: [] };
  const first = await runClaude(space, {
    ...strict,
    steps: [tool("Skill", { skill: "wiki-status" }), wiki("status")],
  });
  const next = await runClaude(space, {
    ...strict,
    flags: ["--resume", first.sessionId],
    steps: [
      read(at("AGENTS.md")),
      write(at(QUEUE), page("Job queue", "Runs jobs.")),
      edit(at(QUEUE), "Runs", "Retries"),
      ...["search jobs", "review job-queue", "log ingest 'a into b'", "lint --fix"].map(wiki),
    ],
  });
  expect([first, next].flatMap(failures)).toEqual([]);
  expect(space.read(`../notes/${QUEUE}`)).toMatch(/reviewed: [^]*Retries jobs/);
});

test("in a sandbox the wiki's commands and pages are the sandbox's, with no prompt", async () => {
  const space = workspace();
  await install(space, "wiki-preset", "sandbox");
  space.commit();
  const run = await runClaude(space, {
    prompt: "/wiki-status",
    permissionMode: "default",
    allowedTools: [],
    steps: [write(space.path(`.llmwiki/${QUEUE}`), page("Job queue", "Runs jobs.")), wiki("search jobs")],
  });
  expect(failures(run)).toEqual([]);
  expect(run.toolCalls[1].text).toContain("Runs jobs.");
  expect(space.git("status", "--porcelain")).toBe("");
});

test("the person's rules, the guards and the prompt for anything else still hold", async () => {
  const permissions = { deny: ["Edit(/.llmwiki/wiki/denied.md)"], ask: ["Edit(/.llmwiki/wiki/asked.md)"] };
  const space = workspace({
    ".claude/settings.json": { permissions },
    ".claude/hookpack.json": { "protect-files": { files: ["guarded.md"] } },
  });
  await install(space, "wiki-preset", "protect-files");
  const files = ["wiki/free.md", "wiki/denied.md", "wiki/asked.md", "wiki/guarded.md", "raw/new.md"];
  const run = await runClaude(space, {
    prompt: "/wiki-status",
    permissionMode: "default",
    allowedTools: [],
    steps: [
      ...files.map((file) => write(space.path(`.llmwiki/${file}`), overview())),
      wiki("status && touch ran"),
    ],
  });
  expect(run.toolCalls.map(({ isError }) => isError)).toEqual([false, true, true, true, true, true]);
  expect([...files, "../ran"].filter((file) => space.exists(`.llmwiki/${file}`))).toEqual(["wiki/free.md"]);
});

test("an edit of a source and a rewrite of the log are refused", async () => {
  const space = await installed({ "raw/team/a.md": "Original\n" });
  const path = space.path(".llmwiki/raw/team/a.md");
  const run = await runClaude(space, {
    steps: [
      read(path),
      edit(path, "Original", "Changed"),
      bash("echo x > .llmwiki/raw/team/a.md"),
      bash("echo x > .llmwiki/log.md"),
    ],
  });
  expect(failures(run).map(({ text }) => /never changes|only grows/.exec(text)?.[0])).toEqual([
    "never changes",
    "never changes",
    "only grows",
  ]);
  expect([space.get("raw/team/a.md"), space.get("log.md")]).toEqual(["Original\n", "# Log\n"]);
});

test("lint finds and mends a damaged vault, and Stop returns a new fault once", async () => {
  const home = "wiki/team/overviews/home.md";
  const space = await installed({
    [home]: overview("[[Job Queue]] and [[gone]]"),
    [QUEUE]: "# Job queue\n\nRuns jobs.\n",
    [`${CONCEPTS}/retries.md`]: page("Retries"),
  });
  const path = space.path(`.llmwiki/${home}`);
  const run = await runClaude(space, {
    prompt: "/wiki-lint",
    steps: [
      wiki("lint"),
      wiki("lint --fix"),
      read(path),
      edit(path, "[[gone]]", "[[retrys]]"),
      "Mended.",
      edit(path, "retrys", "retries"),
      "Now it is.",
    ],
  });
  expect(run.toolCalls[0].text).toContain("5 faults");
  expect(run.toolCalls[1].text).toMatch(/Mended[^]*2 faults/);
  expect(run.turns.filter((turn) => turn.includes("[[retrys]] leads to no file"))).toHaveLength(1);
  expect(run.result.result).toBe("Now it is.");
  expect(await packedHookpack(space, ["wiki", "lint"])).toMatchObject({ code: 0, stdout: "No faults.\n" });
});

test("ordinary work hears nothing after the digest", async () => {
  const space = await installed({ [QUEUE]: page("Job queue", "[[an-old-fault]]") });
  const run = await runClaude(space, { steps: [write(space.path("a.ts"), "1"), bash("rm -f *.tmp")] });
  const later = run.hookRuns.filter(({ hook_event }) => hook_event !== "SessionStart");
  expect(later.map(({ hook_event, output }) => hook_event + output)).toEqual([
    "UserPromptSubmit",
    "PreToolUse",
    "PreToolUse",
    "Stop",
  ]);
});

test("install makes the vault and the pointer, and uninstall takes only the pointer", async () => {
  const original = "# Rules\r\n\r\nBe brief.";
  const space = await installed({}, { "AGENTS.md": original });
  expect(space.read("AGENTS.md")).toMatch(
    /^# Rules[^]*`\.llmwiki\/`[^]*project-handoff\.md[^]*hooks wiki search/,
  );
  expect(space.read("AGENTS.md")).not.toContain(space.root);
  space.put({ "AGENTS.md": "Our own conventions.\n" });
  space.commit();
  await install(space, "wiki-preset");
  expect(space.git("status", "--porcelain")).toBe("");
  await packedHookpack(space, ["uninstall"]);
  expect(space.read("AGENTS.md")).toBe(original);
  expect(space.git("status", "--porcelain", ".llmwiki")).toBe("");
});

test("a local install shows nothing in git status", async () => {
  const space = withWiki(workspace());
  await install(space, "wiki-preset", "--scope", "local");
  await space.wiki(["capture", "-"], { input: "Text" });
  expect((await space.json(["status"])).sources).toBe(1);
  expect(space.git("status", "--porcelain")).toBe("");
});

test("Biome leaves the vault and the Skills alone", async () => {
  const space = workspace({ "biome.json": "{}\n", "own.json": '{"a":  1}' });
  await install(space, "wiki-preset");
  space.write({ ".llmwiki/raw/team/a.json": '{"a":  1}' });
  space.commit();
  const biome = join(repository, "test/tools/node_modules/.bin/biome");
  await runProgram(biome, ["check", "--write"], { cwd: space.project, env: space.env });
  expect(space.read("own.json")).toBe('{ "a": 1 }\n');
  expect(space.git("diff", "--name-only", ".llmwiki", ".claude/skills/wiki-*")).toBe("");
});
