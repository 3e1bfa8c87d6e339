import { afterAll, expect, test } from "vitest";
import hook from "../../../hooks/shell-guard.ts";
import { before, edit, tool, write } from "../../../hooks/lib/testing/payloads.ts";
import { listEntries } from "../../../hooks/lib/losses/undo/store.ts";
import { projectState } from "../../../hooks/lib/state/state.ts";
import { decide, inside } from "../../support/decide.ts";
import { noise } from "../../support/credentials.ts";
import { workspace } from "../../../hooks/lib/testing/workspace.ts";

const prose = (seed, count = 20) =>
  Array.from({ length: count }, (_, line) => `Note ${noise(12, `${seed}${line}`)} says so.\n`).join("");
const [saved, unsaved, other] = [prose("saved"), prose("unsaved"), prose("other")];
const cell = (id, text) => ({ id, cell_type: "code", source: text.split(/(?<=\n)/) });

const space = workspace({ ".gitignore": ".env\ndist/\n.claude/\n", "clean.md": saved, "edited.md": saved });
space.write({
  "edited.md": `${saved}One line of my own.\n`,
  "draft.md": unsaved,
  "windows.md": `\uFEFF${unsaved.replaceAll("\n", "\r\n")}`,
  "письмо.md": "Дорогая Анна,\nвот мой черновик.\n",
  "empty.md": "",
  ".env": "PORT=3000\nDB_PASSWORD=not-in-git\n",
  "dist/app.js": unsaved,
  "study.ipynb": { cells: [cell("a", unsaved), cell("b", "print(1)\n")] },
  "../.claude/plans/plan.md": unsaved,
  "../.bashrc": unsaved,
});
afterAll(space.remove);

async function verdict(call, fields = {}, where = space) {
  const outcome = await decide(where, hook, before(call, { session_id: noise(8, Math.random()), ...fields }));
  expect(outcome.reason ?? "").not.toContain("could not be checked");
  return outcome.decision ?? "pass";
}

const notebook = (input) => tool("NotebookEdit", { notebook_path: "study.ipynb", new_source: "", ...input });

test.for<any>([
  ["an untracked document", write("draft.md", other), "ask"],
  ["one saved on Windows", write("windows.md", other), "ask"],
  ["one in another script", write("письмо.md", "Привет\n"), "ask"],
  ["the one uncommitted line", write("edited.md", saved), "ask"],
  [".env", write(".env", "NEW=1\n"), "ask"],
  ["a profile", write("../.bashrc", "alias a=b\n"), "ask"],
  ["an Edit of it all", edit("draft.md", unsaved, "Gone\n"), "ask"],
  ["an Edit of all of one saved on Windows", edit("windows.md", unsaved, "Gone\n"), "ask"],
  ["the only large cell, replaced", notebook({ cell_id: "a", new_source: "x" }), "ask"],
  ["the only large cell, deleted", notebook({ cell_id: "cell-0", edit_mode: "delete" }), "ask"],
  ["a new file", write("new.md", other), "pass"],
  ["a clean file", write("clean.md", other), "pass"],
  ["an empty file", write("empty.md", other), "pass"],
  ["build output", write("dist/app.js", other), "pass"],
  ["the agent's plan", write("../.claude/plans/plan.md", other), "pass"],
  ["all but the uncommitted line", write("edited.md", `${other}One line of my own.\n`), "pass"],
  ["an addition", write(".env", "PORT=3000\nNEW=1\nDB_PASSWORD=not-in-git\n"), "pass"],
  ["the same text wrapped anew", write("draft.md", unsaved.replaceAll(/\s+/g, " ")), "pass"],
  ["other line ends", write("windows.md", unsaved), "pass"],
  ["a small Edit", edit("draft.md", prose("unsaved", 3), ""), "pass"],
  ["an Edit of a short file", edit(".env", "DB_PASSWORD=not-in-git", "A=1"), "pass"],
  ["an Edit that indents it all", edit("draft.md", unsaved, unsaved.replaceAll("Note", "  Note")), "pass"],
  ["a small cell", notebook({ cell_id: "b", edit_mode: "delete" }), "pass"],
  ["a new cell", notebook({ cell_id: "a", edit_mode: "insert" }), "pass"],
])("writing over %s", async ([, call, expected]) => {
  expect(await verdict(call)).toBe(expected);
});

test("a Write that takes a little is silent, and leaves a copy", async () => {
  space.write({ "long.md": unsaved });
  expect(await verdict(write("long.md", prose("unsaved", 18)))).toBe("pass");
  const [newest] = await inside(space, () => listEntries(projectState(space.project, "undo")));
  expect(newest.files.map(({ path }) => path)).toEqual([space.path("long.md")]);
  expect(space.read(`${newest.folder}/0`)).toBe(unsaved);
});

test("the agent may rewrite its own file", async () => {
  const session = { session_id: "own" };
  await verdict(write("own.md", unsaved), session);
  space.write({ "own.md": unsaved });
  expect(await verdict(write("own.md", other), session)).toBe("pass");
  space.write({ "own.md": saved });
  expect(await verdict(write("own.md", other), session)).toBe("ask");
});

test.for<any>([
  ["supabase__execute_sql", { query: "drop table users" }, "ask"],
  ["supabase__apply_migration", { name: "x", query: "alter table a drop column b" }, "ask"],
  ["neon__run_sql_transaction", { sqlStatements: ["select 1", "truncate users"] }, "ask"],
  ["mysql__query", { sql: "# tidy\nDELETE FROM users" }, "ask"],
  ["commander__start_process", { command: "git checkout -- edited.md" }, "ask"],
  ["shell__run", { command: "rm", args: ["draft.md"] }, "ask"],
  ["shell__run", { command: "rm .bashrc", cwd: ".." }, "ask"],
  ["shell__run", { command: "rm -rf ~" }, "deny"],
  ["azure__invoke", { cliCommand: "az storage account delete -n media" }, "ask"],
  ["azure__invoke", { cliCommand: "az storage account list" }, "pass"],
  ["ssh__exec", { command: "rm -rf /srv/uploads" }, "ask"],
  ["files__write_file", { path: "draft.md", content: "x" }, "ask"],
  ["files__move_file", { source: "clean.md", destination: "draft.md" }, "ask"],
  ["files__delete_file", { path: "draft.md" }, "ask"],
  ["s3__delete_object", { bucket: "b", path: "clean.md" }, "ask"],
  ["railway__volumeDelete", { id: "1" }, "ask"],
  ["mongodb__drop-collection", { collection: "users" }, "ask"],
  ["supabase__reset_branch", { branch_id: "1" }, "ask"],
  ["cloud__manage_bucket", { action: "delete", name: "b" }, "ask"],
  ["neon__run_sql_transaction", { params: { sqlStatements: ["delete from users"] } }, "ask"],
  ["neon__reset_from_parent", { branchId: "1" }, "ask"],
  ["graph__write_cypher", { query: "MATCH (n) DETACH DELETE n" }, "ask"],
  ["api__query-graphql", { query: "mutation { projectDelete(id: 1) }" }, "ask"],
  ["api__request", { method: "DELETE", url: "https://api.example.com/users/1" }, "ask"],
  ["api__request", { method: "DELETE", url: "http://localhost:3000/users/1" }, "pass"],
  ["redis__execute_command", { command: "FLUSHALL" }, "ask"],
  ["infra__ExecuteTerraformCommand", { command: "destroy" }, "ask"],
  ["infra__ExecuteTerraformCommand", { command: "plan" }, "pass"],
  ["cluster__run_kubectl", { args: ["delete", "namespace", "shop"] }, "ask"],
  ["cluster__kubectl_delete", { resourceType: "pod", name: "api-1" }, "pass"],
  ["cloud__use_aws", { operation_name: "delete_bucket" }, "ask"],
  ["ide__executeCode", { code: "import os\nos.remove('draft.md')" }, "ask"],
  ["ide__executeCode", { code: "table.drop(columns=['a'])" }, "pass"],
  ["git__git_reset", { mode: "hard" }, "ask"],
  ["git__git_reset", { mode: "soft" }, "pass"],
  ["git__git_push", { force: true, remote: "origin", branch: "main" }, "ask"],
  ["git__git_commit", { message: "rm draft.md" }, "pass"],
  ["tmux__send_keys", { keys: "rm draft.md" }, "ask"],
  ["files__copy_file", { source: "clean.md", destination: "draft.md" }, "ask"],
  ["files__edit_file", { path: "draft.md", edits: [{ oldText: unsaved, newText: "" }] }, "ask"],
  ["mongodb__delete-many", { filter: {} }, "ask"],
  ["mongodb__delete-many", { filter: { _id: 1 } }, "pass"],
  ["files__remove", { target: "draft.md" }, "ask"],
  ["files__rename", { old_path: "clean.md", new_path: "draft.md" }, "ask"],
  ["filesystem__delete_file", { path: "missing.md" }, "pass"],
  ["local__sh", { cmd: "rm draft.md" }, "ask"],
  ["windows__powershell", { command: "Remove-Item draft.md" }, "ask"],
  ["db__execute", { command: "DROP TABLE users" }, "ask"],
  ["git__reset", { mode: "hard" }, "ask"],
  ["git__discard_changes", { path: "edited.md" }, "ask"],
  ["mongodb__count", { query: { action: "delete" } }, "pass"],
  ["logs__search_logs", { method: "DELETE" }, "pass"],
  ["xcode__clean_project", { path: "." }, "pass"],
  ["mobile__terminate_app", { id: "1" }, "pass"],
  ["term__execute", { commands: ["ls", "rm draft.md"] }, "ask"],
  ["term__run_bash", { code: "rm draft.md" }, "ask"],
  ["db__update_data", { sql: "update users set plan = 1" }, "ask"],
  ["db__delete_rows", { table: "users", filter: "" }, "ask"],
  ["forge__force_push", { branch: "main" }, "ask"],
  ["docker__system_prune", { volumes: true }, "ask"],
  ["shell__run", { command: "find", args: ["draft.md", "-delete"] }, "ask"],
  ["tasks__delete_list", { id: "1" }, "ask"],
  ["supabase__execute_sql", { query: "delete from users where id = 4" }, "pass"],
  ["supabase__execute_sql", { query: "select 'drop table users'" }, "pass"],
  ["neon__run_sql", { sql: "drop table users", databaseName: "app_test" }, "pass"],
  ["neon__explain_sql_statement", { sql: "delete from users" }, "pass"],
  ["github__search_code", { query: "drop table users" }, "pass"],
  ["context7__query-docs", { query: "truncate table in postgres" }, "pass"],
  ["github__create_issue", { title: "Delete the bucket", body: "rm -rf ~" }, "pass"],
  ["github__delete_file", { repo: "r", path: "draft.md", branch: "b", message: "m" }, "pass"],
  ["github__remove_label", { name: "bug" }, "pass"],
  ["github__delete_pending_pull_request_review", {}, "pass"],
  ["mail__list_deleted_items", {}, "pass"],
  ["aws__get_delete_markers", {}, "pass"],
  ["playwright__browser_drop", { ref: "e1" }, "pass"],
  ["ui__drag_and_drop", {}, "pass"],
  ["cloud__delete_stack", { dryRun: true }, "pass"],
  ["shell__run", { command: "npm test" }, "pass"],
  ["blender__execute_script", { script: "def f(:\n  print('it" }, "pass"],
  ["files__write_file", { path: "draft.md", content: "x", mode: "append" }, "pass"],
  ["files__move_file", { source: "draft.md", destination: "moved.md" }, "pass"],
  ["files__delete_file", { path: "clean.md" }, "pass"],
  ["files__read_file", { path: "draft.md" }, "pass"],
])("mcp__%s %j: %s", async ([name, input, expected]) => {
  expect(await verdict(tool(`mcp__${name}`, input))).toBe(expected);
});

test("`allow` takes an MCP tool's name", async () => {
  const own = workspace();
  own.write({ "../.claude/hookpack.json": { "shell-guard": { allow: ["mcp__notes__delete_*"] } } });
  expect(await verdict(tool("mcp__notes__delete_note"), {}, own)).toBe("pass");
  expect(await verdict(tool("mcp__cloud__delete_note"), {}, own)).toBe("ask");
  own.remove();
});

test("ExitWorktree is judged by what the worktree holds", async () => {
  const cwd = space.path(".claude/worktrees/try");
  space.git("worktree", "add", "-b", "worktree-try", cwd);
  const exit = (input = {}) =>
    verdict(tool("ExitWorktree", { action: "remove", discard_changes: true, ...input }), { cwd });
  expect(await exit()).toBe("pass");
  space.write({ [`${cwd}/idea.md`]: unsaved });
  expect(await exit()).toBe("ask");
  expect(await exit({ action: "keep" })).toBe("pass");
  expect(await exit({ discard_changes: false })).toBe("pass");
  space.git("-C", cwd, "add", "-A");
  space.git("-C", cwd, "commit", "-m", "Idea");
  expect(await exit()).toBe("ask");
});

test("ExitWorktree is judged in a worktree beside the project too, and not in the project itself", async () => {
  const cwd = space.path("../beside");
  space.git("worktree", "add", "-b", "beside", cwd);
  const exit = tool("ExitWorktree", { action: "remove", discard_changes: true });
  expect(await verdict(exit, { cwd })).toBe("pass");
  space.write({ [`${cwd}/idea.md`]: unsaved });
  expect(await verdict(exit, { cwd })).toBe("ask");
  expect(await verdict(exit)).toBe("pass");
});
