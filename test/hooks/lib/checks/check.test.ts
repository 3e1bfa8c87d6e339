import { readFileSync } from "node:fs";
import { defineCheck } from "hookpack/checks";
import { expect, test } from "vitest";
import { registrationsOf } from "../../../../hooks/lib/runtime/handlers.ts";
import { agentIn } from "../../../support/agent.ts";
import { decide, inside } from "../../../support/decide.ts";
import { workspace } from "../../../support/workspace.ts";

const noTodos = defineCheck({
  name: "no-todos",
  files: /\.sql$/,
  run: ({ changes }) => ({
    findings: changes
      .filter(({ deleted }) => !deleted)
      .flatMap(({ path }) =>
        readFileSync(path, "utf8")
          .split("\n")
          .flatMap((text, index) =>
            text.includes("TODO")
              ? { path, line: index + 1, column: 1, code: "todo", message: "Finish it." }
              : [],
          ),
      ),
  }),
});

function agentWith(...hooks) {
  const space = workspace();
  return agentIn(space, (payload) => decide(space, hooks, payload));
}

test("a team's own check tells a finding once, though its line moves, and holds the turn for it", async () => {
  const agent = agentWith(noTodos);
  expect((await agent.write("a.md", "TODO\n")).context).toBeUndefined();
  expect((await agent.write("a.sql", "-- TODO\n")).context).toBe(
    "[no-todos] 1 new finding:\na.sql:1:1 todo: Finish it.",
  );
  expect((await agent.write("a.sql", "select 1;\n-- TODO\n")).context).toBeUndefined();
  await agent.shell("echo '-- TODO' > b.sql");
  expect((await agent.stop()).reason).toMatch(/2 new findings:\na.sql:2:1.*\nb.sql:1:1/);
  await agent.shell("rm a.sql b.sql");
  expect((await agent.stop({ stop_hook_active: true })).decision).toBeUndefined();
});

test("the status line counts the findings that stand", async () => {
  const space = workspace();
  const agent = agentIn(space, (payload) => decide(space, noTodos, payload));
  const status = () =>
    inside(space, () => noTodos.status!({ sessionId: "session-1", project: space.project } as any));
  await agent.write("a.sql", "-- TODO\n-- TODO too\n");
  expect(await status()).toBe("no-todos: 2 open findings");
  await agent.shell("rm a.sql");
  await agent.stop();
  expect(await status()).toBeUndefined();
});

test("checks run side by side, after a batch and at the gate, and tests wait for them", async () => {
  const log: string[] = [];
  const logging = (name, more = {}) =>
    defineCheck({
      name,
      files: /./,
      async run() {
        log.push("start");
        await new Promise((resolve) => setTimeout(resolve, 20));
        log.push("end");
      },
      ...more,
    });
  const agent = agentWith(logging("tests", { stage: "test", events: ["Stop"] }), logging("a"), logging("b"));
  await agent.write("a.ts", "1");
  expect(log.splice(0).join(" ")).toBe("start start end end");
  await agent.stop();
  expect(log.join(" ")).toBe("start start end end start end");
});

test("a check that hangs or throws takes no other check's findings with it", async () => {
  const hangs = defineCheck({ name: "hangs", files: /./, timeout: 0.2, run: () => new Promise(() => {}) });
  const throws = defineCheck({ name: "throws", files: /./, run: () => Promise.reject(new Error("broken")) });
  const { context, notice } = await agentWith(hangs, noTodos, throws).write("a.sql", "-- TODO\n");
  expect(context).toContain("a.sql:1:1 todo");
  expect(notice).toMatch(/\[hangs\].*no answer within.*\n\[throws\].*broken/);
});

test("a check gets no entry for a gate that it does not name", () => {
  const check = defineCheck({ name: "x", files: /./, events: ["Stop"], run() {} });
  expect(registrationsOf(check).map(({ event }) => event)).not.toContain("SubagentStop");
});
