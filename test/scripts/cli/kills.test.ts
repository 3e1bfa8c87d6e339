/** Each command is killed after each of its writes in turn. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bundledHooks, runEntry, SETTINGS, succeed, wiringsIn } from "../../support/installing.ts";
import { sessionStart } from "../../../hooks/lib/testing/payloads.ts";
import { repository, workspace, writeFiles } from "../../support/workspace.ts";

const KILL_AT_STEP = `const fs = require("node:fs");
let left = Number(process.env.STEP);
for (const name of ["renameSync", "rmSync"]) {
  const real = fs[name];
  fs[name] = (...args) => { real(...args); if (--left === 0) process.kill(process.pid, "SIGKILL"); };
}`;

async function isKilled(space, args, step) {
  writeFiles(space.root, { "kill.cjs": KILL_AT_STEP });
  const program = ["--require", join(space.root, "kill.cjs"), join(repository, "dist/hookpack.cjs"), ...args];
  // Its own temp folder spares the next command the wait for the dead one's turn to lapse.
  const env = { ...space.env, STEP: String(step), TMPDIR: workspace({}, { git: false }).env.TMPDIR };
  const [, signal] = await once(
    spawn(process.execPath, program, { cwd: space.project, env, stdio: "ignore" }),
    "exit",
  );
  expect(signal !== null || step > 3).toBe(true);
  return signal !== null;
}

test.for([["install", "session-context"], ["uninstall"]])(
  "a kill during %s leaves working settings",
  async (args) => {
    const space = workspace({ [SETTINGS]: "{ }" });
    for (let step = 1, killed = true; killed; step++) {
      if (args[0] === "uninstall") await succeed(space, "install", "session-context");
      killed = await isKilled(space, args, step);
      for (const wiring of wiringsIn(space))
        expect((await runEntry(space, wiring, sessionStart())).stdout).toContain("First");
      await succeed(space, "uninstall");
      expect(space.git("status", "--porcelain")).toBe("");
    }
  },
);

test("a kill during an update that swaps a guard leaves no entry without its hook", async () => {
  const space = workspace({ "team.json": { hooks: { "protect-files": {} } } });
  await succeed(space, "install", "team.json");
  space.write({ "team.json": { hooks: { "secret-guard": {} } } });
  space.commit();
  for (let step = 1, killed = true; killed; step++) {
    killed = await isKilled(space, ["update"], step);
    const named = space.exists(SETTINGS)
      ? (space.read(SETTINGS).match(/protect-files|secret-guard/g) ?? [])
      : [];
    expect(bundledHooks(space)).toEqual(expect.arrayContaining(named));
    // Another command than the killed one must not take the new bundle for an edit.
    await succeed(space, "uninstall");
    expect(space.exists(".claude/hookpack")).toBe(false);
    space.git("checkout", ".");
  }
});
