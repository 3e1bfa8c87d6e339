import { relative } from "node:path";
import { expect, test, vi } from "vitest";
import { failedTests, without } from "../../../hooks/lib/checks/tests/failed-tests.ts";
import { failingPart } from "../../../hooks/lib/checks/tests/failing-part.ts";
import { changedLibraries } from "../../../hooks/lib/checks/tests/importers.ts";
import { planTests } from "../../../hooks/lib/checks/tests/plan.ts";
import { inside } from "../../support/decide.ts";
import { workspace } from "../../support/workspace.ts";

const scripts = (all) => ({ "package.json": { scripts: all } });

test.for([
  { files: scripts({ test: "vitest" }), command: /vitest\.mjs related --run .* \S+a\.js$/ },
  {
    files: scripts({ test: "vitest run --coverage -c x.ts" }),
    command: /related .*enabled=false \S+a\.js -c x\.ts$/,
  },
  { files: scripts({ test: "npm run unit", unit: "vitest watch" }), command: /related --run/ },
  { files: scripts({ pretest: "tsc", test: "vitest" }), command: /^npm run pretest && / },
  { files: scripts({ test: "vitest" }), changed: "gone.js", command: /vitest\.mjs run$/ },
  { files: { "vitest.config.ts": "" }, changed: "vitest.config.ts", command: /vitest\.mjs run$/ },
  { files: scripts({ test: "vitest run --passWithNoTests" }), command: /--passWithNoTests \S+ \S+a\.js$/ },
  { files: scripts({ test: "ng test --watch=false" }), command: /^npm run test$/ },
  { files: scripts({ test: "ng test --watch false" }), command: /^npm run test$/ },
  { files: scripts({ test: "tsc && vitest -w" }), command: /^tsc && vitest$/ },
  { files: scripts({ test: "node --test --watch" }), command: /^node --test$/ },
  { files: { ...scripts({ test: "mocha" }), "pnpm-lock.yaml": "" }, command: /^pnpm run test$/ },
  { files: { ...scripts({ test: "mocha" }), "pytest.ini": "" }, changed: "a.py", command: /^pytest -q$/ },
  { files: { "go.mod": "" }, changed: "cmd/a.go", command: /^go test \.\/\.\.\.$/ },
  { files: { "Cargo.toml": "" }, changed: "src/a.rs", command: /^cargo test --no-fail-fast$/ },
  { files: { Makefile: "test:\n\ttrue\n" }, changed: "a.c", command: /^make test$/ },
])("$files: $command", ({ files, changed = "a.js", command }) => {
  const space = workspace({ "a.js": "", ...files }, { git: false });
  space.link("vitest");
  expect(planTests(space.project, [space.path(changed)])).toEqual([
    { folder: space.project, command: expect.stringMatching(command) },
  ]);
});

test.for([
  { own: { test: "vitest" }, expected: ["lib", ..."0123456789".split("")] },
  { own: {}, expected: ["."] },
])("the packages that use a changed one are tested once, and ten at most", ({ own, expected }) => {
  const users = "0123456789x".split("").flatMap((name) => [
    [`${name}/package.json`, { scripts: { test: "vitest" } }],
    [`${name}/a.js`, 'import "lib";'],
  ]);
  const files = { "lib/package.json": { name: "lib", scripts: own }, "lib/a.js": "" };
  const space = workspace({ ...scripts({ test: "turbo test" }), ...files, ...Object.fromEntries(users) });
  space.link("vitest");
  const planned = planTests(space.project, [space.path("lib/a.js")]);
  expect(planned.map(({ folder }) => folder)).toEqual(expected.map((name) => space.path(name)));
});

test.for([
  { changed: ["a/src/x.js"], main: "src/x.js", expected: ["a/src/x.js"] },
  { changed: ["a/lib/x.js"], main: "lib/x.js", expected: ["a/lib/x.js"] },
  { changed: ["a/src/x.test.js"], main: "lib/x.js", expected: ["a/src/x.test.js"] },
  { changed: ["a/src/x.js"], main: "lib/x.js", expected: ["build in .", "a/src/x.js b/y.js c/z.js"] },
  {
    changed: ["b/y.js", "a/src/x.js"],
    main: "lib/x.js",
    expected: ["build in .", "build in b", "b/y.js a/src/x.js c/z.js"],
  },
])("one runner for all packages is led past a build: $changed, $main", ({ changed, main, expected }) => {
  const space = workspace({
    ...scripts({ test: "vitest", build: "tsc -b" }),
    "a/package.json": { name: "@x/a", main },
    "b/package.json": { name: "@x/b", exports: "./dist/y.js", scripts: { build: "tsc" } },
    "b/y.js": 'export * from "@x/a";',
    "c/package.json": {},
    "c/z.js": 'require("@x/b/y");',
    "c/other.js": 'import "@x/ab";',
    [changed.at(-1)!]: "",
  });
  space.link("vitest");
  const planned = planTests(space.project, changed.map(space.path)).map(({ folder, command, isBuild }) =>
    isBuild
      ? `build in ${relative(space.project, folder) || "."}`
      : command.replace(/.*=false /, "").replaceAll(`${space.project}/`, ""),
  );
  expect(planned).toEqual(expected);
});

test.for([
  { all: { test: "npm run format && mocha", format: "prettier --write ." }, rewrites: true },
  { all: { test: "mocha", pretest: "xo --fix" }, rewrites: true },
  { all: { test: 'run-s "check:*"', "check:a": "yarn tidy", tidy: "prettier . -w" }, rewrites: true },
  { all: { test: "npm run lint && mocha", lint: "eslint", "lint:fix": "eslint --fix" } },
  { all: { test: "eslint --fix-dry-run && mocha", format: "prettier --write ." } },
  { all: { test: "mocha format/*.js test/*", format: "prettier --write ." } },
])("a test script that rewrites the sources is known: $all", ({ all, rewrites }) => {
  const space = workspace({ "a.js": "", ...scripts(all) }, { git: false });
  expect(planTests(space.project, [space.path("a.js")]).map((run) => run.rewrites)).toEqual([rewrites]);
});

const chatter = (word) => Array.from({ length: 2000 }, (_, index) => `${word} ${index}`);

test("a long output is cut to its first failure and its summary", () => {
  const shown = failingPart(
    [...chatter("before"), "--- FAIL: TestSum", "got 2", ...chatter("after"), "1 failed"].join("\r\n"),
  );
  expect(shown).toMatch(/^--- FAIL: TestSum\ngot 2\n[^]*\n…\n[^]*1 failed$/);
  expect(shown.length).toBeLessThan(3100);
});

test("output of an unknown form is shown by its end", () => {
  const shown = failingPart([...chatter("line"), "it broke"].join("\n"));
  expect(shown).toMatch(/^…\nline 1\d+\n[^]*line 1999\nit broke$/);
  expect(shown.length).toBeLessThan(3100);
});

test("the lines that TAP gives a passing test are left out", () => {
  const passed = "# Subtest: a\nok 1 - a\n  ---\n  duration_ms: 0.2\n  type: 'test'\n  ...\n1..1\n";
  expect(failingPart(`${passed}ERROR: Coverage is too low`)).toBe("ERROR: Coverage is too low");
});

test("a workspace's output is shown from its first failure", () => {
  const lines = [...chatter("line"), "not ok 1 - old", "not ok 2 - new", "why", ...chatter("line")];
  const output = lines.map((line) => `libs/a test: ${line}`).join("\n");
  expect(failingPart(output)).toMatch(/^libs\/a test: not ok 1/);
  expect(failingPart(output, failedTests(output)[1])).toMatch(/^libs\/a test: not ok 2/);
});

test("errors outside any test are told apart by their messages", () => {
  const output = "⎯⎯ Unhandled Rejection ⎯⎯\nError: one\n⎯⎯ Unhandled Rejection ⎯⎯\nError: two\n";
  expect(failedTests(output)).toEqual(["Unhandled Error: one", "Unhandled Error: two"]);
});

test.for([
  {
    runner: "Mocha",
    output:
      "  1) top\n  a\n    2) works: x\n\n  2 failing\n\n  1) top:\n     Error: e\n\n  2) a\n       works: x:\n     Error: e\n",
    names: ["top", "a › works: x"],
  },
  {
    runner: "Cargo",
    output: "test old ... FAILED\ntest result: FAILED. 0 passed\ntest src/lib.rs - a (line 1) ... FAILED\n",
    names: ["old", "src/lib.rs - a"],
  },
  {
    runner: "Go",
    output:
      "--- FAIL: TestOld (0.00s)\nFAIL\nFAIL\tx/a\t0.006s\npanic: x\nFAIL\tx/b\t0.009s\nFAIL\tx/c [build failed]\nFAIL\n",
    names: ["TestOld", "x/a", "x/b", "x/c [build failed]"],
  },
  {
    runner: "A Go build",
    output: "# x/a\n./a.go:3:39: undefined: Nill\nFAIL\tx/a [build failed]\n    a_test.go:5:1: logged\n",
    names: ["undefined: Nill", "x/a [build failed]"],
  },
  {
    runner: "AVA",
    output: "\n  ✘ [fail]: adds\n  ✘ [fail]: throws Error thrown in test\n  ✔ ok\n",
    names: ["adds", "throws Error thrown in test"],
  },
  {
    runner: "A script that compiles and lints first",
    output:
      "a.ts(1,7): error TS2322: No.\n  12:44  error    Expected '==='  eqeqeq\n  1:1  warning  Slow  x\n  ✖  18:5  Unused.   no-unused\nerror[E0308]: mismatched types\n",
    names: ["TS2322: No.", "Expected '==='", "Unused.", "mismatched types"],
  },
  {
    runner: "A test of a compiler",
    output: "a.ts(1,7): error TS2322: No.\nnot ok 1 - builds\n",
    names: ["builds"],
  },
  {
    runner: "pnpm",
    output:
      "libs/a test$ jest\nlibs/a test: FAIL a.js\nlibs/b test: FAIL b.js\nlibs/a test:   ● one\nlibs/a test: Failed\n",
    names: ["libs/a test: a.js › one"],
  },
  {
    runner: "Turborepo",
    output: "@x/a:test:unit:  FAIL  a.test.ts > one\r\n@x/b:test:unit:  FAIL  a.test.ts > one\r\n",
    names: ["@x/a:test:unit: a.test.ts > one", "@x/b:test:unit: a.test.ts > one"],
  },
])("$runner's failures have names that stay the same from run to run", ({ output, names }) => {
  expect(failedTests(output)).toEqual(names);
});

test("a failure that node:test repeats at the end counts once, in each of two runs", () => {
  const run = (name) => `✖ ${name} (1.0ms)\n\n✖ failing tests:\n\ntest at a.test.js:1:1\n✖ ${name} (1.0ms)\n`;
  expect(failedTests(run("adds") + run("rounds"))).toEqual(["adds", "rounds"]);
});

test("one search finds the importers of all changed packages", async () => {
  const numbers = [0, 1, 2, 3, 4, 5];
  const packages = numbers.flatMap((n) => [
    [`p${n}/package.json`, { name: `@a/p${n}`, scripts: { test: "vitest" } }],
    [`p${n}/index.js`, ""],
    [`p${n}/uses.js`, `import "@a/p${n - 1}/x"; import '@a/p${n - 2}';\n`],
  ]);
  const space = workspace(Object.fromEntries(packages));
  space.git("config", "grep.lineNumber", "true");
  space.env.GIT_TRACE = space.path("../trace");
  const changed = numbers.map((n) => space.path(`p${n}/index.js`));
  const libraries = await inside(space, async () => changedLibraries(space.project, changed));
  expect(libraries.map(({ importers }) => importers.length)).toEqual([5, 4, 3, 2, 1, 0]);
  expect(space.read("../trace").match(/git grep/g)).toHaveLength(1);
});

test("each failure's name is looked at once", () => {
  const names = Array.from({ length: 100 }, (_, index) => `test ${index}`);
  const keyOf = vi.fn((name: string) => name);
  expect(without([...names, "test 1"], names, keyOf)).toEqual(["test 1"]);
  expect(keyOf).toHaveBeenCalledTimes(201);
});
