/** What `hookpack doctor` says of a file has to be what the real client does with it. */
import { expect, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { packedHookpack } from "../support/packed.ts";
import { bash } from "../../hooks/lib/testing/payloads.ts";
import { workspace } from "../support/workspace.ts";

const entry = (command, more = {}) => ({ type: "command", command, ...more });
const group = (...args: [string, object?]) => ({ hooks: [entry(...args)] });

async function bothViews(settings, call, files = {}, session = {}) {
  const space = workspace({ ".claude/settings.json": settings, ...files }, { git: "flags" in session });
  const { findings } = JSON.parse((await packedHookpack(space, ["doctor", "--json"])).stdout);
  const run = await runClaude(space, { steps: [bash(call)], ...session });
  return { space, findings, run };
}

test.for<any>([
  {},
  { model: null },
  { hooks: [group("true")] },
  { hooks: [] },
  { hooks: null },
  { hooks: "none" },
  { hooks: { PreToolUse: null } },
  { hooks: { PreToolUse: group("true") } },
  { hooks: { Stop: group("true") } },
  { hooks: { PreToolUse: [{ ...group("true"), matcher: null }] } },
  { hooks: { PreToolUse: [group("")] } },
  { hooks: { PreToolUse: [group("true", { timeout: 0 })] } },
  { hooks: { PreToolUse: [group("true", { type: "wasm" })] } },
  { hooks: { PostToolUse: [group("true", { timeout: "5" })] } },
  { hooks: { preToolUse: [group("true")] } },
  { PreToolUse: [group("true")] },
  { PreToolUse: [] },
  { PreToolUse: group("true") },
  { PermissionRequest: [group("true")] },
  { Stop: [group("true")] },
  { hooks: ["true"] },
  { hooks: [{ event: "PostToolUse", command: "true" }] },
  { hooks: group("true") },
  { hooks: { PreToolUse: "true" } },
  { hooks: { PreToolUse: [entry("true")] } },
  { hooks: { hooks: { PreToolUse: [group("true")] } } },
  { Hooks: { PreToolUse: [group("true")] } },
  { permissions: { hooks: { PreToolUse: [group("true")] } } },
  { parked: { PreToolUse: [group("true")] } },
  { _disabledHooks: { PreToolUse: [group("true")] } },
  { parked: { old: { PreToolUse: [group("true")] } } },
  { parked: { Stop: [group("true")] } },
  { parked: { PreToolUse: ["text"] } },
  { hooks: { parked: { PreToolUse: [group("true")] } } },
  { permissions: { allow: [5] } },
])("whether the whole file is ignored: %j", async (settings) => {
  const { space, findings } = await bothViews(
    { env: { LOADED: "yes" }, ...settings },
    "echo $LOADED > loaded",
  );
  const isSaidIgnored = findings.some(({ consequence }) => consequence.includes("ignores the whole file"));
  expect(isSaidIgnored).toBe(space.read("loaded") !== "yes\n");
});

test.for<any>([
  ["[[ a == a ]] && touch ran"],
  ["cat <<< a > ran"],
  ["[ a = a ] && touch ran"],
  ["touch ran", { if: "Bash(true)" }],
  ["touch ran", { if: "bash(true)" }],
  ["touch ran", { if: "command contains true" }],
  ["touch ran", { if: "Bash|Write" }],
  ["touch ran", { if: "Bash(true) Bash(ls *)" }],
  ['a=$(cat); b=$(cat); [ -n "$b" ] && touch ran'],
  ['[ -n "$CLAUDE_TOOL_FILE_PATH" ] && touch ran'],
  ['[ -n "$CLAUDE_CODE_SESSION_ID" ] && [ -n "$CLAUDE_PID" ] && touch ran'],
])("whether a hook works: %j %j", async (args) => {
  const { space, findings } = await bothViews({ hooks: { PreToolUse: [group(args[0], args[1])] } }, "true");
  expect(findings.length === 0).toBe(space.exists("ran"));
});

const ADVICE = 'echo "Remember $((6 * 7))"';
const context = `"hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":"Remember 42"}`;

test.for([
  ["SessionStart", ADVICE],
  ["SessionStart", `${ADVICE} >&2`],
  ["PreToolUse", ADVICE],
  ["PreToolUse", `${ADVICE}; exit 2`],
  ["PreToolUse", `${ADVICE} >&2; exit 1`],
  ["PostToolUse", `${ADVICE} >&2; exit 1`],
  ["PostToolUse", `${ADVICE} >&2; exit 2`],
  ["Stop", ADVICE],
  ["UserPromptSubmit", `echo '{${context}}'`],
  ["UserPromptSubmit", `echo '{"decision":null,${context}}'`],
])("whether the model sees a message: %s %s", async ([event, command]) => {
  const { findings, run } = await bothViews({ hooks: { [event]: [group(command)] } }, "true");
  expect(findings.length === 0).toBe(run.saw.includes("Remember 42"));
});

test.for([
  { continue: false },
  { continue: false, decision: "block" },
  { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "escalate" } },
])("whether an answer stops the call: %j", async (answer) => {
  const settings = { hooks: { PreToolUse: [group(`echo '${JSON.stringify(answer)}'`)] } };
  const { space, findings } = await bothViews(settings, "touch called");
  expect(findings.length === 0).toBe(!space.exists("called"));
});

test.for(["python3 gone.py", "sh gone.sh", "bash gone.sh", "echo 'open"])(
  "whether prompts are blocked: %s",
  async (command) => {
    const { space, findings } = await bothViews(
      { hooks: { UserPromptSubmit: [group(command)] } },
      "touch called",
    );
    expect(findings.some(({ consequence }) => consequence.includes("blocks every prompt"))).toBe(
      !space.exists("called"),
    );
  },
);

test.for([
  ["../.claude/settings.json", "CLAUDE_CODE_SIMPLE"],
  ["../.claude/settings.json", "CLAUDE_CODE_SAFE_MODE"],
  [".claude/settings.local.json", "CLAUDE_CODE_SIMPLE"],
])("whether %s switches hooks off with %s", async ([file, name]) => {
  const settings = { hooks: { PreToolUse: [group("touch ran")] } };
  const { space, findings } = await bothViews(settings, "true", { [file]: { env: { [name]: "1" } } });
  expect(findings.length === 0).toBe(space.exists("ran"));
});

test.for(["mkdir made", 'mkdir made; echo "$PWD/made"'])(
  "whether a worktree is made: %s",
  async (command) => {
    const settings = { hooks: { WorktreeCreate: [group(command)] } };
    const { findings, run } = await bothViews(settings, "true", {}, { flags: ["--worktree", "a"] });
    expect(findings.length === 0).toBe(!run.stderr.includes("no worktree path"));
  },
);
