/** What `hookpack doctor` says of a file has to be what the real client does with it. */
import { expect, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { packedHookpack } from "../support/packed.ts";
import { bash } from "../../hooks/lib/testing/payloads.ts";
import { workspace } from "../support/workspace.ts";

const entry = (command, more = {}) => ({ type: "command", command, ...more });
const group = (...args: [string, object?]) => ({ hooks: [entry(...args)] });

async function bothViews(settings, call) {
  const space = workspace({ ".claude/settings.json": settings }, { git: false });
  const { findings } = JSON.parse((await packedHookpack(space, ["doctor", "--json"])).stdout);
  await runClaude(space, { steps: [bash(call)] });
  return { space, findings };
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
])("whether a hook works: %j %j", async (args) => {
  const { space, findings } = await bothViews({ hooks: { PreToolUse: [group(args[0], args[1])] } }, "true");
  expect(findings.length === 0).toBe(space.exists("ran"));
});
