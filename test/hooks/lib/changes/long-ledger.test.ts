import { statSync } from "node:fs";
import { relative } from "node:path";
import { expect, test } from "vitest";
import { glob } from "zx";
import { defineCheck } from "hookpack/checks";
import customChecks from "../../../../hooks/custom-checks.ts";
import { agentIn, byPerson } from "../../../support/agent.ts";
import { decide } from "../../../support/decide.ts";
import { workspace } from "../../../support/workspace.ts";
import { APP, errorsIn, typedProject } from "../../typecheck/project.ts";

const WRITE_MANY = `mkdir many && for n in $(seq 1001); do echo > many/$n.txt; done`;

test("after a command has changed many files, an edit handles only its own, and the gate all", async () => {
  const space = workspace({ "a.ts": "a1\na2\na3\n", "b.ts": "b\n" });
  let seen = {};
  const check = defineCheck({
    name: "spy",
    files: /./,
    run({ changes }) {
      seen = Object.fromEntries(changes.map((each) => [relative(space.project, each.path), each.before()]));
    },
  });
  const agent = agentIn(space, (payload) => decide(space, check, payload));
  await agent.start();
  await agent.shell(`${WRITE_MANY}; sed -i s/a1/shell/ a.ts`);
  await agent.edit("b.ts", "b", "c");
  await byPerson(() => space.write({ "a.ts": "shell\na2\na3\nperson\n" }));
  await agent.edit("a.ts", "a2", "edit");
  expect(seen).toEqual({ "a.ts": "shell\na2\na3\nperson\n", "b.ts": "b\n" });
  const [ledger] = await glob("**/ledger.json", { cwd: space.state, absolute: true });
  expect(statSync(ledger!).size).toBeLessThan(2000);

  const whole = { "a.ts": "a1\na2\na3\nperson\n", "b.ts": "b\n" };
  await agent.stop();
  expect(seen).toMatchObject(whole);
  expect(Object.keys(seen)).toHaveLength(1003);

  await agent.prompt();
  await agent.edit("b.ts", "c", "d");
  expect(seen).toEqual({ "b.ts": "c\n" });
  await agent.shell("echo new > new.ts");
  await agent.stop();
  expect(seen).toMatchObject({ ...whole, "new.ts": null });
  expect(Object.keys(seen)).toHaveLength(1004);
});

test("an edit's type errors are told at once, and the command's at the gate", async () => {
  const { agent } = typedProject("typescript5", APP);
  await agent.start();
  await agent.shell(`${WRITE_MANY}; mv src/old.ts src/moved.ts; sed -i 's/double(2)/double()/' src/main.ts`);
  expect(errorsIn(await agent.edit("src/moved.ts", "first =", "first: string ="))).toEqual([
    "src/moved.ts:1 TS2322",
  ]);
  expect(errorsIn(await agent.stop())).toEqual(["src/main.ts:2 TS2554", "src/moved.ts:1 TS2322"]);
});

test("a custom check that passes on the latest edit is still run on the file that failed it", async () => {
  const list = [{ files: "*.sql", run: "! grep -H bad {files}", when: "edit" }];
  const space = workspace({ ".claude/hookpack.json": { "custom-checks": { list } } });
  const agent = agentIn(space, (payload) => decide(space, customChecks, payload));
  await agent.start();
  expect((await agent.shell(`${WRITE_MANY}; echo bad > a.sql`)).context).toContain("a.sql:bad");
  await agent.write("b.sql", "good\n");
  expect((await agent.stop()).reason).toContain("a.sql:bad");
});
