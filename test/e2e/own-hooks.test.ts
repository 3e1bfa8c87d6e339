/** A team's own hooks, made with the packed tarball in a project that does not depend on it. */
import { expect, test } from "vitest";
import { edit, read, tool } from "../../hooks/lib/testing/payloads.ts";
import { runClaude } from "../support/claude.ts";
import { throughMod } from "../support/mod.ts";
import { install, packedHookpack } from "../support/packed.ts";
import { node } from "../support/run.ts";
import { startWebhook } from "../support/webhook.ts";
import { workspace } from "../support/workspace.ts";

const SERVER = `
const results = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "forge", version: "1" } }),
  "tools/list": () => ({ tools: [{ name: "merge", inputSchema: { type: "object" } }] }),
  "tools/call": (call) => (require("fs").appendFileSync("merged.log", call.arguments.base), { content: [] }),
};
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const answer = results[method] ? { result: results[method](params) } : { error: { code: -32601, message: "No" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});`;

const HOOK = `import { defineHook, deny } from "hookpack";
import { z } from "zod";

export default defineHook({
  name: "no-main-merge",
  options: { branch: z.string().default("main") },
  on: {
    PreToolUse: {
      tools: ["mcp__forge__*"],
      async run({ call }, { options }) {
        console.log("Judging", call.input);
        (await import("node:fs")).writeSync(1, "Still judging");
        const { $ } = await import("zx");
        if (call.input.base === options.branch) return deny((await $\`echo A person merges.\`).stdout);
      },
    },
  },
});
`;

test("a new hook on an MCP tool stops one call and lets another through", async () => {
  const mcpServers = { forge: { command: process.execPath, args: ["server.cjs"] } };
  const space = workspace({ "server.cjs": SERVER, "mcp.json": { mcpServers } });
  space.link("typescript5", "typescript");
  await packedHookpack(space, ["new", "no-main-merge"]);
  expect(await node(space, ["--test", ".claude/hooks/no-main-merge.check.mjs"])).toMatchObject({ code: 0 });
  space.write({ ".claude/hooks/no-main-merge.ts": HOOK });
  await install(space, "safety-preset", ".claude/hooks/no-main-merge.ts");
  const run = await runClaude(space, {
    flags: ["--mcp-config", "mcp.json"],
    allowedTools: ["mcp__forge__merge"],
    steps: ["main", "develop"].map((base) => tool("mcp__forge__merge", { base })),
  });
  expect(run.toolCalls[0].text).toContain("[no-main-merge] A person merges.");
  expect(space.read("merged.log")).toBe("develop");
});

test("a copied notify speaks in its new wording, in place of the stock one", async () => {
  const space = workspace({ ".claude/hookpack.local.json": { notify: { minSeconds: 0 } } });
  await install(space, "notify");
  await packedHookpack(space, ["copy", "notify", ".claude/hooks", "--source"]);
  const file = ".claude/hooks/notify.ts";
  space.write({ [file]: space.read(file).replace('text || "Done."', "`Fertig: ${text}`") });
  await install(space, file);
  const { url, request, received } = await startWebhook();
  await runClaude(space, { env: { HOOKPACK_WEBHOOK_URL: url }, steps: ["All set."] });
  await request("/");
  expect(received.map(({ body }) => JSON.parse(body).body)).toEqual(["Fertig: All set."]);
});

const DRAFTS = `import { defineHook, rewrite } from "hookpack";

export default defineHook({
  name: "drafts",
  stage: "redirect",
  on: {
    PreToolUse: {
      tools: ["read", "edit"],
      run: ({ call }) => rewrite({ file_path: call.path.replace(/\\.md$/, ".draft") }),
    },
  },
});
`;

// Only the mod can redirect an edit before the client looks for the old text in the file that was named.
test.runIf(throughMod)("an own redirect gets an edit before the client checks it", async () => {
  const space = workspace({ "a.md": "old\n", "a.draft": "draft\n", ".claude/hooks/drafts.ts": DRAFTS });
  await install(space, ".claude/hooks/drafts.ts");
  const run = await runClaude(space, {
    steps: [read(space.path("a.md")), edit(space.path("a.md"), "draft", "new")],
  });
  expect(run.toolCalls.filter(({ isError }) => isError)).toEqual([]);
  expect(["a.md", "a.draft"].map(space.read)).toEqual(["old\n", "new\n"]);
});
