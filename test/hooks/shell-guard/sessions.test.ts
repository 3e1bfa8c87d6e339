/** Commands whose verdict turns on what the session's earlier commands have done. */
import { execSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { after, bash, before, tool } from "../../../hooks/lib/testing/payloads.ts";
import hook from "../../../hooks/shell-guard.ts";
import { decide } from "../../support/decide.ts";
import { workspace } from "../../support/workspace.ts";
import { verdict } from "./verdict.ts";

/**
 * The person has changed `src/wip.js` and made `src/new.js`.
 * The guard does not see into `../tool`, which runs `$DO`, or `../bin`.
 */
async function project() {
  const many = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`src/${n}.js`, `${n}\n`]));
  const space = workspace({ ...many, "a.js": "old\n", "Cargo.toml": "[a]\n", "src/wip.js": "saved\n" });
  space.write({ "a.js": "1\n" });
  space.commit();
  space.write({ "src/wip.js": "1 person\n", "src/new.js": "draft\n", "../tool": "system(lc $ENV{DO})" });
  space.write({ "../bin/cargo": "#!/bin/sh\necho x >> Cargo.toml; echo 2 >> a.js\n" });
  chmodSync(space.path("../bin/cargo"), 0o755);
  await setTimeout(20);
  return space;
}

/**
 * A step that starts with `person:` is not the agent's. One with `slow:` runs for a minute, and one with `waits:`
 * waits as long for permission.
 */
async function play(space, steps: readonly string[]) {
  for (const step of steps) {
    const [, how, command = ""] = /^(?:(person|slow|waits): )?(.*)/.exec(step)!;
    const call = { ...bash(command), id: step };
    if (how !== "person") expect((await decide(space, hook, before(call))).decision, step).toBeUndefined();
    await setTimeout(20);
    execSync(`PATH=../bin:$PATH; ${command}`, { cwd: space.project, env: space.env, stdio: "pipe" });
    const clock =
      how && how !== "person" ? vi.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000) : undefined;
    if (how !== "person")
      await decide(space, hook, after(call, { duration_ms: how === "slow" ? 60_000 : 50 }));
    clock?.mockRestore();
    await setTimeout(20);
  }
}

const unseen = (args, work) => `DO='${work}' perl ../tool ${args}`;
const INSTALL = "cargo add x";

test.for([
  ["pass", "git checkout a.js", ["perl -pi -e s/1/2/ a.js"]],
  ["ask", "git checkout src/wip.js", ["perl -pi -e s/1/2/ src/wip.js"]],
  ["ask", "git checkout a.js", ["slow: perl -pi -e s/1/2/ a.js"]],
  ["pass", "git checkout a.js", ["tr 1 2 < a.js > b && mv b a.js"]],
  ["ask", "git checkout a.js", ["waits: perl -pi -e s/1/2/ a.js"]],
  ["ask", "git checkout src/wip.js", ["git stash", "git stash pop && perl -pi -e s/1/2/ src/wip.js"]],
  ["ask", "git checkout src/wip.js", ["git stash", "git show stash:src/wip.js > src/wip.js"]],
  [
    "ask",
    "git checkout HEAD -- src/wip.js",
    ["git stash", "git checkout stash -- src/wip.js", "git stash drop"],
  ],
  ["ask", "git checkout src/wip.js", ["git diff > ../p && git checkout .", "git apply ../p"]],
  ["pass", "git checkout Cargo.toml", [INSTALL]],
  ["pass", "git checkout Cargo.toml", [`slow: ${INSTALL}`]],
  ["ask", "git checkout Cargo.toml", [`waits: ${INSTALL}`]],
  ["ask", "git checkout Cargo.toml", ["person: echo a >> Cargo.toml", INSTALL]],
  ["ask", "git checkout a.js", [INSTALL]],
  ["ask", "git checkout a.js", [unseen("get pods", "echo 2 >> a.js")]],
  ["ask", "git checkout src/wip.js", [unseen("generate", "echo 2 >> src/wip.js")]],
  ["pass", "rm b.js", [unseen("scaffold", "echo 1 > b.js"), "sed -i s/1/2/ b.js"]],
  ["pass", "rm -r old", ["cp -r src old", "sed -i s/1/2/ src/wip.js src/1.js old/10.js"]],
  ["ask", "rm -r old src", ["cp -r src old"]],
  ["ask", "rm -r old", ["cp -r src old", "person: echo more >> old/1.js"]],
  ["ask", "rm -r old", ["cp -r src old", "person: rm src/new.js"]],
  ["ask", "git checkout src/wip.js", ["cp -r src old"]],
  ["pass", "rm c.js", ["cp src/new.js b.js", "mv b.js c.js"]],
  ["pass", "rm wip.bak", ["cp src/wip.js wip.bak && git checkout src/wip.js", "cp wip.bak src/wip.js"]],
  ["ask", "rm wip.bak", ["cp src/wip.js wip.bak && git checkout src/wip.js"]],
  ["ask", "rm src/new.js", ["cp src/new.js ../new.js"]],
  [
    "ask",
    "git checkout src/wip.js",
    ["cp src/wip.js ../w", "sed -i s/1/2/ src/wip.js", "cp ../w src/wip.js"],
  ],
  ["ask", "echo x > src/wip.js", ["cp src/wip.js wip.bak"]],
  ["pass", "rm all.tgz", ["tar czf all.tgz src"]],
  ["ask", "rm all.tgz", ["tar czf all.tgz src && rm -r src"]],
] as const)("%s: %s after %j", async ([expected, command, steps]) => {
  const space = await project();
  await play(space, steps);
  expect(await verdict(space, command)).toBe(expected);
});

test("what an MCP tool wrote is the session's own", async () => {
  const space = await project();
  const call = tool("mcp__filesystem__write_file", { path: space.path("b.js"), content: "agent\n" });
  await decide(space, hook, before(call));
  space.write({ "b.js": "agent\n" });
  expect(await verdict(space, "rm b.js")).toBe("pass");
  space.write({ "b.js": "person\n" });
  expect(await verdict(space, "rm b.js")).toBe("ask");
});
