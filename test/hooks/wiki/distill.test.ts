import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { extractConversation } from "../../../hooks/lib/wiki/conversation/extract.ts";
import { madeUp } from "../../support/credentials.ts";
import { jsonLines, said, wikiProject } from "../../support/wiki.ts";
import { writeFiles } from "../../support/workspace.ts";

function extracted(text, characters = 100_000) {
  const space = wikiProject();
  space.write({ "t.jsonl": text });
  return extractConversation(space.path("t.jsonl"), { characters })!;
}

const item = (payload) => ({ type: "response_item", payload });
const codexSaid = (role, text) => item({ type: "message", role, content: [{ type: "input_text", text }] });
const CODEX = jsonLines(
  { type: "session_meta", payload: { id: "t-1" } },
  codexSaid("developer", "Rules"),
  codexSaid("user", "# AGENTS.md instructions for /p"),
  codexSaid("user", "<environment_context>x</environment_context>"),
  codexSaid("user", "Which database?"),
  { type: "event_msg", payload: { type: "user_message", message: "Which database?" } },
  item({ type: "function_call", name: "exec_command", arguments: '{"cmd":"ls"}' }),
  item({ type: "function_call_output", output: "Output" }),
  item({ type: "custom_tool_call", name: "apply_patch", input: "*** Begin Patch\n*** Add File: a.txt\n+x" }),
  codexSaid("assistant", "SQLite."),
);

test("of a Claude Code transcript only what was said and done is kept", () => {
  const transcript = jsonLines(
    said("user", "<command-name>/clear</command-name><command-args></command-args>"),
    said("user", "Skill text", { isMeta: true }),
    said("user", "Pick a queue<system-reminder>Note</system-reminder>"),
    { type: "api-request-blob", message: { role: "user", content: "Copy" } },
    said("assistant", [
      { type: "thinking", thinking: "Hmm" },
      { type: "tool_use", name: "Read", input: { file_path: "a" } },
      { type: "tool_use", name: "Bash", input: { command: "npm test" } },
    ]),
    said("user", [{ type: "tool_result", content: "Output" }]),
    said("assistant", "Subagent", { isSidechain: true }),
    said("assistant", [{ type: "text", text: "\u001b[31mRedis.\u001b[0m\0" }]),
    said("user", "<command-name>/go</command-name>\n<command-args>on</command-args>"),
  );
  const expected = {
    title: "Pick a queue",
    origin: "claude-code:abc",
    markdown: "## User\n\nPick a queue\n\n## Assistant\n\n- `Bash npm test`\n\nRedis.\n\n## User\n\n/go on\n",
  };
  expect(extracted(transcript)).toEqual(expected);
  expect(extracted(`\uFEFF${transcript.replaceAll("\n", "\r\n\r\n")}`)).toEqual(expected);
  expect(extracted(`{"cut\n${transcript}`).markdown).toMatch(/go on\n\n_1 record not read: damaged/);
});

test("so it is for Codex", () => {
  expect(extracted(CODEX)).toMatchObject({
    origin: "codex:t-1",
    markdown:
      "## User\n\nWhich database?\n\n## Assistant\n\n- `exec_command ls`\n- `apply_patch a.txt`\n\nSQLite.\n",
  });
});

test("secrets are removed, also where a message is cut short", () => {
  const { title, markdown } = extracted(
    jsonLines(
      said("user", `${"a ".repeat(32)}${madeUp.github}`),
      said("user", `${"b ".repeat(2990)}${madeUp.github}${" c".repeat(50_000)}`),
      said("assistant", [
        { type: "tool_use", name: "Bash", input: { command: `${"d ".repeat(70)}${madeUp.github}` } },
      ]),
      said("assistant", madeUp.privateKey),
    ),
  );
  expect(title + markdown).not.toContain(madeUp.github.slice(0, 8));
  expect(markdown).not.toContain(madeUp.privateKey.split("\n")[1]);
});

test("a long conversation keeps its start and its end, and says what is left out", () => {
  const records = Array.from({ length: 1000 }, (_, n) => said(n % 2 ? "assistant" : "user", `Message ${n}.`));
  const { markdown } = extracted(jsonLines(...records), 2000);
  expect(markdown).toMatch(
    /Message 0\.[^]*_9\d\d messages left out here\._[^]*Message 998\.[^]*Message 999\.\n$/,
  );
});

test("a transcript far larger than the heap is distilled", async () => {
  const space = wikiProject();
  const transcript = space.path("t.jsonl");
  appendFileSync(transcript, jsonLines(said("user", "Start"), said("user", "x".repeat(20 * 2 ** 20))));
  const turn = jsonLines(said("assistant", "word ".repeat(200_000)));
  for (let megabytes = 0; megabytes < 80; megabytes++) appendFileSync(transcript, turn);
  appendFileSync(transcript, jsonLines(said("assistant", "The end.")));
  const { file } = await space.json(["distill", transcript], {
    env: { NODE_OPTIONS: "--max-old-space-size=40" },
  });
  expect(space.get(file)).toMatch(/The end\.\n\n_1 record not read: damaged, or over 16 MB\._\n$/);
});

test("with no transcript named, the running Codex conversation is found", async () => {
  const space = wikiProject();
  writeFiles(space.home, { ".codex/sessions/2030/01/31/rollout-2030-t-1.jsonl": CODEX });
  const { file } = await space.json(["distill"], { env: { CODEX_THREAD_ID: "t-1" } });
  expect(file).toMatch(/^raw\/team\/sessions\/which-database-/);
  expect(await space.wiki(["distill"])).toMatchObject({ code: 2 });
  expect((await space.wiki(["distill", ".llmwiki/log.md"])).stderr).toContain("holds no conversation");
});
