import { afterAll, expect, test } from "vitest";
import { before, tool } from "../../hooks/lib/testing/payloads.ts";
import { workspace } from "../../hooks/lib/testing/workspace.ts";
import protectFiles from "../../hooks/protect-files.ts";
import secretGuard from "../../hooks/secret-guard.ts";
import { noise } from "../support/credentials.ts";
import { decide } from "../support/decide.ts";

const token = `ghp_${noise(36, "mcp")}`;
const space = workspace({ ".gitignore": ".env\n", "package-lock.json": {}, "a.ts": "one\n" });
space.write({ ".env": `TOKEN=${token}\n`, ".claude/settings.json": {} });
afterAll(space.remove);

async function verdict(hook, name, input) {
  const { decision = "pass", reason = "" } = await decide(space, hook, before(tool(`mcp__${name}`, input)));
  expect(reason).not.toMatch(/could not be checked|ghp_/);
  return decision;
}

test.for<any>([
  ["files__write_file", { path: "package-lock.json", content: "{}" }, "deny"],
  ["files__edit_file", { path: "package-lock.json", edits: [{ oldText: "{", newText: "[" }] }, "deny"],
  ["ide__replace_text_in_file", { pathInProject: "package-lock.json", newText: "[" }, "deny"],
  ["files__write_file", { path: ".claude/settings.json", content: "{}" }, "ask"],
  ["files__move_file", { source: ".claude/settings.json", destination: "old.json" }, "ask"],
  ["shell__run", { command: "git commit --no-verify -m x" }, "ask"],
  ["windows__powershell", { command: "$env:HUSKY = 0; git commit -m x" }, "ask"],
  ["git__git_commit", { message: "x", noVerify: true }, "ask"],
  ["files__edit_file", { path: "package-lock.json", edits: [{ newText: "[" }], dryRun: true }, "pass"],
  ["files__read_file", { path: "package-lock.json" }, "pass"],
  ["files__write_file", { path: "a.ts", content: "two" }, "pass"],
  ["github__create_or_update_file", { repo: "r", path: "package-lock.json", content: "{}" }, "pass"],
])("protect-files on mcp__%s %j: %s", async ([name, input, expected]) => {
  expect(await verdict(protectFiles, name, input)).toBe(expected);
});

test.for<any>([
  ["shell__run", { command: "cat .env" }, "deny"],
  ["files__read_multiple_files", { paths: ["a.ts", ".env"] }, "deny"],
  ["files__search_file_content", { path: ".env", pattern: "TOKEN" }, "deny"],
  ["editor__text_editor", { command: "view", path: ".env" }, "deny"],
  ["git__git_add", { files: [".env"], force: true }, "ask"],
  ["files__write_file", { path: "b.ts", content: token }, "ask"],
  ["files__edit_file", { path: "a.ts", edits: [{ oldText: "one", newText: token }] }, "ask"],
  ["github__push_files", { repo: "r", files: [{ path: "b.ts", content: token }] }, "ask"],
  ["shell__run", { command: "cut -d= -f1 .env" }, "pass"],
  ["files__get_file_info", { path: ".env" }, "pass"],
  ["files__write_file", { path: ".env", content: `OTHER=${token}` }, "pass"],
  ["github__push_files", { repo: "r", files: [{ path: "b.ts", content: "two" }] }, "pass"],
])("secret-guard on mcp__%s, case %#", async ([name, input, expected]) => {
  expect(await verdict(secretGuard, name, input)).toBe(expected);
});
