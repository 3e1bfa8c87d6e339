/** `update` on the layout of 0.1.0: a script for each hook, and run.cjs. The scripts are stand-ins. */
import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { bash, before } from "../../../hooks/lib/testing/payloads.ts";
import { bundledHooks, runEntry, SETTINGS, succeed, wiringsIn } from "../../support/installing.ts";
import { workspace } from "../../support/workspace.ts";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const SKILL = ".claude/skills/deploy/SKILL.md";
const HARM = before(bash("rm -rf ."));

function oldScripts(base, record) {
  const names = ["run.cjs", "shell-guard.cjs", "lib/runtime-d31559f0.cjs"].map((name) => `hookpack/${name}`);
  const files = Object.fromEntries(names.map((name) => [name, sha256("// 0.1.0\n")]));
  return {
    ...Object.fromEntries(names.map((name) => [`${base}/${name}`, "// 0.1.0\n"])),
    [`${base}/hookpack/hookpack.lock`]: { format: 1, version: "0.1.0", files, ...record },
  };
}

test("the person's own commands follow the hook into the bundle", async () => {
  const script = (root) => `${root}/.claude/hookpack/shell-guard.cjs`;
  const entry = (fields) => ({ hooks: [{ type: "command", ...fields }] });
  const space = workspace({
    ...oldScripts(".claude", { bundles: [{ name: "shell-guard", hooks: ["shell-guard"] }] }),
    [SETTINGS]: {
      permissions: { allow: [`Bash(node ${script(".")} explain:*)`] },
      hooks: {
        PreToolUse: [
          entry({ command: `node "${script("$CLAUDE_PROJECT_DIR")}"` }),
          entry({ command: `node "$CLAUDE_PROJECT_DIR"${script("")}` }),
          entry({ command: "node", args: [script(".")] }),
        ],
      },
    },
    [SKILL]: `Run \`node "\${CLAUDE_SKILL_DIR}/../../hookpack/shell-guard.cjs" undo\`, not node my/shell-guard.cjs.\r\n`,
  });
  await succeed(space, "update");
  const [quoted, partlyQuoted, withArguments] = wiringsIn(space);
  for (const wiring of [quoted, partlyQuoted])
    expect((await runEntry(space, wiring, { ...HARM, tool_use_id: wiring.entry.command })).stdout).toContain(
      "[shell-guard]",
    );
  expect(withArguments.entry.args).toEqual(["./.claude/hookpack/hooks", "shell-guard"]);
  expect(space.read(SETTINGS)).toContain("Bash(node ./.claude/hookpack/hooks shell-guard explain:*)");
  expect(space.read(SKILL)).toBe(
    `Run \`node "\${CLAUDE_SKILL_DIR}/../../hookpack/hooks" shell-guard undo\`, not node my/shell-guard.cjs.\r\n`,
  );
  expect(space.exists(".claude/hookpack/lib")).toBe(false);
});

test("attached hooks are moved too, with nothing else installed, and still detach cleanly", async () => {
  const block = `hooks:
  PreToolUse:
    - matcher: Bash
      hooks:
        - type: command
          command: node "$CLAUDE_PLUGIN_ROOT/hookpack/run.cjs" PreToolUse shell-guard
          statusMessage: Checking
`;
  const space = workspace({
    ...oldScripts(".claude/skills/deploy", { original: "", written: sha256(block) }),
    [SKILL]: `---\nname: deploy\n${block}---\nBody\n`,
  });
  expect(await succeed(space, "update")).toContain(SKILL);
  expect(space.read(SKILL)).toMatch(/set -- PreToolUse shell-guard;[^]*statusMessage: Checking/);
  expect(bundledHooks(space, ".claude/skills/deploy/hookpack")).toEqual(["shell-guard"]);
  await succeed(space, "detach", SKILL);
  expect(space.read(SKILL)).toBe("---\nname: deploy\n---\nBody\n");
  expect(space.exists(".claude/skills/deploy/hookpack")).toBe(false);
});
