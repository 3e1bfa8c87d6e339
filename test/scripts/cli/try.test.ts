import { expect, test } from "vitest";
import { SETTINGS, succeed } from "../../support/installing.ts";
import { workspace } from "../../support/workspace.ts";

async function trial(entry, args: string[] = [], settings = {}) {
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", ...entry }] }] };
  const space = workspace({ [SETTINGS]: { ...settings, hooks } }, { git: false });
  return JSON.parse(await succeed(space, "try", "PreToolUse", "--run", "--json", ...args));
}

test("a hook gets the variables of settings, and no env file outside its events", async () => {
  const command = 'echo "$TEAM:$CLAUDE_ENV_FILE" >&2; exit 2';
  const { result } = await trial({ command }, [], { env: { TEAM: "ours" } });
  expect(result).toMatchObject({ decision: "deny", model: ["ours:"] });
});

test.for([
  ["NotebookEdit", "notebook_path"],
  ["Grep", "path"],
  ["Wait", "file_path"],
])("--file reaches %s as %s", async ([tool, field]) => {
  const { result } = await trial({ command: "cat >&2; exit 2" }, ["--tool", tool!, "--file", "a"]);
  expect(JSON.parse(result.model[0]).tool_input[field!]).toMatch(/project.a$/);
});

test("a condition holds for a command that does not parse", async () => {
  const { result } = await trial({ command: "exit 2", if: "Bash(git *)" }, ["--command", "echo 'open"]);
  expect(result.decision).toBe("deny");
});

test("a background job that holds a hook's pipes is not waited for", async () => {
  const { result } = await trial({ command: "(sleep 4; echo late >&2) & echo early >&2; exit 2" });
  expect(result.model).toEqual(["early"]);
});

test("a trial leaves nothing in the activity log", async () => {
  const space = workspace();
  await succeed(space, "install", "shell-guard", "activity-log");
  expect(await succeed(space, "try", "PreToolUse", "--command", "rm -rf .", "--run")).toContain("deny");
  expect(await succeed(space, "log")).not.toContain("deny");
});

test("a tool's sample has the fields that the client requires, so the guards judge it", async () => {
  const space = workspace({ "src/a.ts": "" });
  await succeed(space, "install", "safety-preset", "rules");
  const tools = ["Glob", "Read", "Write", "Edit", "NotebookEdit", "PowerShell"];
  for (const args of [["Grep", "--file", "src"], ...tools.map((tool) => [tool])])
    expect(await succeed(space, "try", "PreToolUse", "--run", "--tool", ...args)).toContain("Decision: none");
});
