import { expect, test } from "vitest";
import { bash, before } from "../../../../hooks/lib/testing/payloads.ts";
import { runEntry, succeed, wiringsIn } from "../../../support/installing.ts";
import { workspace } from "../../../support/workspace.ts";
import { copyCommand } from "../../../../scripts/cli/installation/entry-command.ts";

const PACKAGE = `const { writeSync } = require("node:fs");
console.log("loading");
writeSync(1, "loaded");
process.on("exit", () => writeSync(1, "done"));
exports.work = () => require("node:child_process").execSync("echo working", { stdio: "inherit" });`;

const HOOK = `import { ask, defineHook, deny } from "hookpack";
import { work } from "noisy";
export default defineHook({
  name: "own",
  stage: "guard",
  on: {
    PreToolUse({ call }) {
      work();
      if (call.input.command === "echo ask") return ask("Sure?");
      if (call.input.command === "echo deny") return deny("No.");
    },
  },
});`;

test.for(["an install", "a copy", "a command written by hand"])(
  "what a package writes to standard output leaves the reply of %s whole",
  async (way) => {
    const space = workspace({
      ".claude/hooks/own.ts": HOOK,
      "node_modules/noisy/index.js": PACKAGE,
      "node_modules/noisy/package.json": { name: "noisy", version: "1.0.0", license: "MIT" },
    });
    await succeed(space, "install", "shell-guard", ".claude/hooks/own.ts");
    if (way === "a copy") await succeed(space, "copy", ".claude/hooks/own.ts", "out");
    const command = {
      "an install": wiringsIn(space).find(({ event }) => event === "PreToolUse").entry.command,
      "a copy": copyCommand("out/own.cjs", { event: "PreToolUse", hooks: ["own"], guards: ["own"] }),
    }[way];
    const entry = { command: command ?? "node .claude/hookpack/hooks own" };
    for (const decision of ["deny", "ask"]) {
      const { stdout } = await runEntry(space, { entry }, before(bash(`echo ${decision}`)));
      expect(JSON.parse(stdout).hookSpecificOutput.permissionDecision).toBe(decision);
    }
    expect(await runEntry(space, { entry }, before(bash("ls")))).toMatchObject({ code: 0, stdout: "" });
  },
);
