/** Each example under the real client. The far ends are stand-ins: a loopback server, a script, a scripted model. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, inject, onTestFinished, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { install } from "../support/packed.ts";
import { bash, write } from "../../hooks/lib/testing/payloads.ts";
import { workspace } from "../support/workspace.ts";

const example = (name) => join(inject("packedPackage" as never), "examples", `${name}.json`);

const NOTES_SERVER = `
const results = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } }),
  "tools/list": () => ({ tools: [{ name: "add_note", inputSchema: { type: "object" } }] }),
  "tools/call": (call) => (require("fs").appendFileSync("notes.log", call.arguments.text), { content: [] }),
};
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const answer = results[method] ? { result: results[method](params) } : { error: { code: -32601, message: "No" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});`;

test("http: the audit webhook gets each call, with its token", async () => {
  const received: object[] = [];
  const server = createServer(async (request, response) => {
    received.push({ token: request.headers.authorization, event: await json(request) });
    response.end("{}");
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const { port } = server.address() as any;
  const space = workspace({
    "audit.json": readFileSync(example("audit-webhook"), "utf8").replace("8787", port),
  });
  await install(space, "audit.json");
  await runClaude(space, { steps: [bash("ls")], env: { AUDIT_TOKEN: "abc" } });
  expect(received).toMatchObject([{ token: "Bearer abc", event: { tool_input: { command: "ls" } } }]);
});

test("mcp_tool: the server gets a note of each edit", async () => {
  const mcpServers = { notes: { command: process.execPath, args: ["server.cjs"] } };
  const space = workspace({ "server.cjs": NOTES_SERVER, "mcp.json": { mcpServers } });
  await install(space, example("mcp-notes"));
  await runClaude(space, { flags: ["--mcp-config", "mcp.json"], steps: [write(space.path("a.txt"), "a")] });
  expect(space.read("notes.log")).toBe(`Edited ${space.path("a.txt")}`);
});

test("prompt: a model's objection stops a push, and other commands are not asked about", async () => {
  const space = workspace();
  await install(space, example("second-opinion"));
  const questions: string[] = [];
  function sideJob(request) {
    if (!JSON.stringify(request.messages).includes("second opinion")) return undefined;
    questions.push(JSON.stringify(request.messages));
    return JSON.stringify({ ok: false, reason: "That push is forced." });
  }
  // The project has no remote, so the push would go nowhere.
  const run = await runClaude(space, { sideJob, steps: [bash("ls"), bash("git push --force")] });
  expect(questions).toEqual([expect.stringContaining("git push --force")]);
  expect(run.toolCalls[1]).toMatchObject({
    isError: true,
    text: expect.stringContaining("That push is forced."),
  });
});

test("agent: a subagent's finding sends the agent back to work", async () => {
  const space = workspace();
  await install(space, example("sensitive-files"));
  const verdict = (input) => ({ tool: "StructuredOutput", input });
  const subagents = {
    "Look for sensitive files": [
      verdict({ ok: false, reason: "dump.sql is not ignored." }),
      verdict({ ok: true }),
    ],
  };
  const run = await runClaude(space, { subagents, steps: ["Finished."] });
  expect(run.turns[1]).toContain("dump.sql is not ignored.");
});

test("command: the team's background check reaches the model", async () => {
  const space = workspace({ "a.txt": "a\n" });
  await install(space, example("team"));
  const run = await runClaude(space, { steps: [write(space.path("a.txt"), "<<<<<<< ours\n")] });
  expect(run.saw).toContain("leftover conflict marker");
});
