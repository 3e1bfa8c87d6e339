import { symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { typeProblems } from "hookpack/checks/setup";
import { byPerson } from "../../support/agent.ts";
import { madeUp } from "../../support/credentials.ts";
import { batch, read } from "../../../hooks/lib/testing/payloads.ts";
import { workerOf } from "../../support/worker.ts";
import { APP, errorsIn, tsconfig, typedProject } from "./project.ts";

vi.setConfig({ testTimeout: 60_000 });

const BAD = 'export const bad: boolean = "no";\n';
const project = (files: object = APP, options = {}) => typedProject("typescript", files, options);

test.for([
  ["without a worker", { env: { HOOKPACK_WORKER: "off" } }, undefined],
  ["outside git", { git: false }, undefined],
  ["copied, on PostToolUse alone", { hooks: "typecheck" }, ["PostToolUse"]],
  ["copied, on PostToolBatch alone", { hooks: "typecheck" }, ["PostToolBatch"]],
] as const)("gives the same answer %s", async ([, options, events]) => {
  const agent = project(APP, options).join({ events });
  expect(errorsIn(await agent.edit("src/old.ts", "first = 1", "first: string = 1"))).toEqual([
    "src/old.ts:1 TS2322",
  ]);
});

test("errors of the person, another session and another branch are not the agent's", async () => {
  const { space, agent, join } = project();
  space.git("checkout", "-b", "other");
  space.write({ "src/branch.ts": BAD });
  space.commit();
  space.git("checkout", "main");
  await agent.start();
  await agent.edit("src/math.ts", "n * 2", "n + n");
  await byPerson(() => space.write({ "src/math.ts": space.read("src/math.ts") + BAD }));
  const other = join({ fields: { session_id: "other" } });
  expect(errorsIn(await other.write("src/theirs.ts", BAD))).toEqual(["src/theirs.ts:1 TS2322"]);
  await agent.shell("git checkout other");
  expect((await agent.edit("src/main.ts", "(2)", "(3)")).silent).toBe(true);
  expect((await agent.stop()).silent).toBe(true);
});

test("the baseline outlives the worker and a resume", async () => {
  const { space, agent } = project();
  await agent.write("src/new.ts", BAD);
  process.kill(workerOf(space).pid, "SIGKILL");
  await agent.start("resume");
  expect((await agent.edit("src/main.ts", "(2)", "(3)")).silent).toBe(true);
  expect(errorsIn(await agent.stop())).toEqual(["src/new.ts:1 TS2322"]);
});

test("a slow check reports with a later batch, and the gate waits for it", async () => {
  const { agent } = project({ ...APP, ".claude/hookpack.json": { typecheck: { budgetMs: 0 } } });
  expect((await agent.write("src/new.ts", BAD)).context).toContain("Still running");
  let late;
  while ((late = await agent.emit(batch(read("src/new.ts")))).silent) await sleep(50);
  expect(errorsIn(late)).toEqual(["src/new.ts:1 TS2322"]);
  await agent.write("src/newer.ts", BAD);
  expect(errorsIn(await agent.stop())).toEqual(["src/new.ts:1 TS2322", "src/newer.ts:1 TS2322"]);
  expect((await agent.emit(batch(read("src/new.ts")))).silent).toBe(true);
});

test("a flood is capped, a syntax error comes alone, and unused names wait for the gate", async () => {
  const { agent } = project({ ...APP, "tsconfig.json": tsconfig({ noUnusedLocals: true }) });
  expect((await agent.write("src/a.ts", 'import { double } from "./math";\n')).silent).toBe(true);
  expect(errorsIn(await agent.stop())).toEqual(["src/a.ts:1 TS6133"]);
  const flood = await agent.write(
    "src/a.ts",
    Array.from({ length: 200 }, (_, n) => `missing${n};`).join("\n"),
  );
  expect(flood.context).toMatch(/^\[typecheck\] 200 new type errors:\n(.*\n){10}and 190 more$/);
  expect(errorsIn(await agent.write("src/math.ts", "export const = ;\n")).join()).toMatch(
    /^(src\/math.ts:1 TS1\d{3},?)+$/,
  );
});

test("a file that the config reaches through a link is checked, and not called unchecked", async () => {
  const { space, agent } = project({ ...APP, "shared/one.ts": "export const one: number = 1;\n" });
  symlinkSync("../shared", space.path("src/common"));
  expect((await agent.edit("src/common/one.ts", "1", "2")).context).toBeUndefined();
  expect((await agent.write("shared/two.ts", "export const two = 2;\n")).context).toBeUndefined();
  expect(errorsIn(await agent.edit("shared/one.ts", "2", '"2"'))).toEqual(["src/common/one.ts:1 TS2322"]);
});

test("says once that a file is unchecked, unless a side config covers it", async () => {
  const { agent } = project({ ...APP, "tsconfig.test.json": tsconfig({}, { include: ["test"] }) });
  expect((await agent.write("tools/x.ts", BAD)).context).toBe(
    "[typecheck] Not type-checked, because no tsconfig.json covers it: tools/x.ts",
  );
  expect((await agent.edit("tools/x.ts", "no", "never")).silent).toBe(true);
  expect(errorsIn(await agent.write("test/x.ts", BAD))).toEqual(["test/x.ts:1 TS2322"]);
});

test.for([
  [{ typecheck: "tsc && tsc -p tsconfig.test.json" }, ["test/x.ts:2 TS2554"]],
  [{ types: "tsc --project=./tsconfig.test.json --noEmit" }, ["test/x.ts:2 TS2554"]],
  [{ build: "tsc -p tsconfig.test.json" }, []],
] as const)("a side config counts if a script checks with it: %j", async ([scripts, errors]) => {
  const { agent } = project({
    ...APP,
    "package.json": { scripts },
    "tsconfig.test.json": tsconfig({}, { include: ["test"] }),
    "src/one.ts": "export const one = () => 1;\n",
    "test/x.ts": 'import { one } from "../src/one";\none();\n',
  });
  expect(errorsIn(await agent.edit("src/one.ts", "() => 1", "(n: number) => n"))).toEqual(errors);
});

test("a package that was never installed holds nobody, but a new dependency does", async () => {
  const { agent } = project({
    ...APP,
    "example/package.json": { dependencies: { absent: "1" } },
    "example/tsconfig.json": tsconfig(),
    "app/package.json": {},
    "app/tsconfig.json": tsconfig(),
  });
  const text = 'export { a } from "absent";\n';
  expect(errorsIn(await agent.write("example/a.ts", text))).toEqual(["example/a.ts:1 TS2307"]);
  const { reason, notice } = await agent.stop();
  expect(reason).toBeUndefined();
  expect(notice).toMatch(/warnings:\nexample\/a.ts:1/);
  await agent.write("app/package.json", '{ "dependencies": { "absent": "1" } }');
  await agent.write("app/a.ts", text);
  expect((await agent.stop()).reason).toContain("app/a.ts:1");
});

test("says so when TypeScript is missing", async () => {
  const { space, agent } = typedProject(undefined);
  expect(typeProblems(space.project)).toMatchObject([{ fix: "npm install -D typescript" }]);
  expect((await agent.write("src/a.ts", BAD)).context).toMatch(/TypeScript is not installed: src\/a.ts/);
  expect((await agent.write("src/b.ts", BAD)).silent).toBe(true);
  space.link("typescript");
  expect(typeProblems(space.project)).toEqual([]);
  expect(errorsIn(await agent.stop())).toHaveLength(2);
});

test("a file is judged by its nearest config, and a moved package keeps its old errors", async () => {
  const { agent } = project({
    "tsconfig.json": tsconfig(),
    "loose/tsconfig.json": tsconfig({ strict: false }),
    "loose/old.ts": BAD,
  });
  expect((await agent.write("loose/a.ts", "export const same = (x) => x;\n")).silent).toBe(true);
  await agent.shell("mv loose moved");
  expect((await agent.stop()).silent).toBe(true);
});

test("a worktree has its own baseline, and borrows the checkout's TypeScript", async () => {
  const { space, agent, join } = project();
  await agent.start();
  await agent.shell("git worktree add .claude/worktrees/w");
  const inTree = join({ fields: { cwd: space.path(".claude/worktrees/w"), agent_id: "sub" } });
  await inTree.shell("echo 'four.x;' >> .claude/worktrees/w/src/main.ts");
  expect(errorsIn(await inTree.stop())).toEqual(["src/main.ts:3 TS2339"]);
  expect((await agent.stop()).silent).toBe(true);
});

test("a later turn that changes only prose is not held for errors left earlier", async () => {
  const { agent } = project();
  await agent.write("src/new.ts", BAD);
  await agent.prompt();
  await agent.write("README.md", "Notes\n");
  expect((await agent.stop()).silent).toBe(true);
});

test("a secret in a literal type stays out of the message", async () => {
  const { agent } = project({ ...APP, "src/key.ts": `export const key = "${madeUp.github}";\n` });
  const { context } = await agent.write("src/a.ts", 'import { key } from "./key";\nconst a: "a" = key;\n');
  expect(context).toMatch(/TS2322: Type '"\[redacted\]"'/);
});

test("names a config that makes the compiler throw", async () => {
  const { agent } = typedProject("typescript5", { "tsconfig.json": { references: [null] } });
  expect((await agent.write("a.ts", BAD)).context).toMatch(
    /Not type-checked, because TypeScript fails on tsconfig.json/,
  );
});

test("keeps up with more packages than stay loaded", async () => {
  const names = Array.from({ length: 11 }, (_, index) => `user${String(index).padStart(2, "0")}`);
  const packages = names.flatMap((name) => [
    [`${name}/tsconfig.json`, tsconfig()],
    [`${name}/use.ts`, 'import { double } from "../src/math";\ndouble(1);\n'],
  ]);
  const { agent } = project({ ...APP, ...Object.fromEntries(packages) });
  await agent.start();
  expect((await agent.edit("src/math.ts", "n: number", "n: number, by: 2")).context).toMatch(
    / 12 new type errors/,
  );
  await agent.edit("src/math.ts", "by: 2", "by?: 2");
  expect((await agent.stop()).silent).toBe(true);
});
