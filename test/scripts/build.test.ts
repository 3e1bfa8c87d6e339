import { execFileSync } from "node:child_process";
import { copyFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { UNCACHED } from "../../hooks/lib/runtime/code-cache.ts";
import { bundleHooks, loadDeclarations } from "../../scripts/build/bundle.ts";
import { catalog } from "../support/catalog.ts";
import { bash, before, prompt } from "../../hooks/lib/testing/payloads.ts";
import { node, runner, send, standalone } from "../support/run.ts";
import { repository, workspace } from "../support/workspace.ts";

test.for<any>(catalog.hooks)("$name runs alone under any name, with its licences", async ({ name }) => {
  const space = workspace({ "package.json": { type: "module" } }, { git: false });
  copyFileSync(standalone(name), space.path("my hook.cjs"));
  expect(await node(space, ["my hook.cjs", "--help"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(name),
  });
  const text = space.read("my hook.cjs");
  expect(text).toMatch(/^hookpack\n\nMIT License[^]*^zod \S+ \(MIT\)/m);
  expect(text).toMatch(/^Copyright .* Colin McDonnell$[^]*^Permission is hereby granted/m);
  expect(text).not.toContain(repository);
  expect(text.match(/[ \t]$|[^\0-\x7f]/m)).toBeNull();
});

/** In kB. Raise one only for code that the hook really needs. */
const MAX_SIZES = {
  // Half of their sizes in 0.1.0.
  notify: 219.066 / 2,
  wiki: 1445.668 / 2,
  // About 4% above their sizes.
  "activity-log": 99,
  "auto-approve": 356,
  "custom-checks": 439,
  "env-loader": 119,
  format: 454,
  lint: 192,
  "protect-files": 380,
  rules: 408,
  sandbox: 436,
  "secret-guard": 419,
  "session-context": 99,
  setup: 102,
  "shell-guard": 431,
  "test-gate": 165,
  typecheck: 200,
};

test.for<any>(catalog.hooks)("$name has not grown", ({ name }) => {
  expect(statSync(standalone(name)).size / 1000).toBeLessThan(MAX_SIZES[name]);
});

// An entry has the union of its hooks' matchers, so one such hook would make `format` run between two edits.
test("no hook is installed on PostToolUse for the edit tools", () => {
  const installed = catalog.hooks.flatMap(({ events }) => events);
  const matchers = installed.filter(({ event }) => event === "PostToolUse").map(({ matcher }) => matcher);
  expect(matchers.filter((matcher) => !matcher || /\b(Write|Edit)\b/.test(matcher))).toEqual([]);
});

test("a quiet shell command loads none of Node's slow modules", async () => {
  const record = `process.on("exit", () => require("fs").writeFileSync("loaded", process.moduleLoadList.join("\\n")))`;
  const space = workspace({ "record.cjs": record });
  const args = [
    "--require",
    "./record.cjs",
    runner,
    "PreToolUse",
    "shell-guard",
    "secret-guard",
    "protect-files",
  ];
  expect((await send(space, args, before(bash("ls -la")))).silent).toBe(true);
  expect(space.read("loaded")).toMatch(/^NativeModule vm$/m);
  expect(
    space.read("loaded").match(/^NativeModule (child_process|crypto|net|tty|zlib|stream)$/gm),
  ).toBeNull();
});

// Only a bundle has the stand-ins for the parser's wildcards and arithmetic.
test.for(["rm -r n*s", "rm notes/[a-c].m?", "echo $((1 + $(rm -r notes)))", "((n = `rm -r notes`))"])(
  "a built guard follows %s",
  async (command) => {
    const space = workspace();
    space.write({ "notes/a.md": "mine" });
    expect((await send(space, [standalone("shell-guard")], before(bash(command)))).reason).toContain(
      "notes/a.md",
    );
  },
);

test("a copy that is wired for Codex stops the call, and says to install", async () => {
  const args = [standalone("shell-guard"), "PreToolUse", "--codex"];
  expect(await node(workspace(), args, { input: JSON.stringify(before(bash("ls"))) })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Run: hookpack install --agents"),
  });
});

test("a stock hook's source also builds from the package's own folder", async () => {
  const space = workspace({ "package-lock.json": {} });
  const copy = [join(repository, "dist/hookpack.cjs"), "copy", "./protect-files.ts", space.path("out")];
  execFileSync(process.execPath, copy, { cwd: join(repository, "hooks"), env: space.env });
  const lockfile = before(bash("echo >> package-lock.json"));
  expect((await send(space, ["out/protect-files.cjs"], lockfile)).reason).toMatch(/is a lockfile/);
});

test("a copy that cannot ask says nothing of a prompt with a code", async () => {
  expect((await send(workspace(), [standalone("notify")], prompt("hp-0123abcd"))).silent).toBe(true);
});

describe("a hook from outside the package", () => {
  const hook = (imports, context) => `${imports}
export default { name: "own", on: { UserPromptSubmit: {
  async run(event: unknown, { project }: { project: string }) { return { context: String(${context}) }; } } } };`;

  async function built(files) {
    const space = workspace(files, { git: false });
    space.write({ "own.cjs": await bundleHooks([{ name: "own", file: space.path("own.ts") }], []) });
    return { space, answer: async () => (await send(space, ["own.cjs"], prompt("hi"))).context };
  }

  test("has zx follow the working folder, which changes under the mod", async () => {
    const { answer } = await built({
      "own.ts": hook('import { $ } from "zx";', '(process.chdir("web"), await $`pwd -P`.text())'),
      "web/index.html": "",
    });
    expect((await answer()).trim()).toMatch(/web$/);
  });

  test("gets this package's zod and zx where the project has none", async () => {
    const imports = `import * as z from "zod"; import { $ } from "zx";`;
    const { space, answer } = await built({
      "own.ts": hook(imports, "z.string().parse(await $`echo hi`.text())"),
    });
    expect(await answer()).toMatch(/^\[own\] hi/);
    expect(space.read("own.cjs")).toMatch(/^zx \S+ \(Apache-2.0\)/m);
  });

  test("gets the project's own zod, but never another hookpack", async () => {
    const { answer } = await built({
      "node_modules/zod/package.json": { name: "zod", version: "0.0.0" },
      "node_modules/zod/index.js": `exports.origin = "the project's";`,
      "node_modules/hookpack/package.json": { name: "hookpack" },
      "node_modules/hookpack/index.js": `exports.deny = "a stranger";`,
      "own.ts": hook(
        `import { origin } from "zod"; import { deny } from "hookpack";`,
        "[origin, typeof deny]",
      ),
    });
    expect(await answer()).toBe("[own] the project's,function");
  });

  test("gets only what it takes from a lazy import, and runs that only when it is reached", async () => {
    const lazy = `async () => { const { used } = await import("./part.ts"); return used; }`;
    const { space, answer } = await built({
      "part.ts": `globalThis.ran = true; export const used = 7; export const unused = () => "left out";`,
      "own.ts": hook(`const load = ${lazy};`, "[globalThis.ran, await load(), globalThis.ran]"),
    });
    expect(await answer()).toBe("[own] ,7,true");
    expect(space.read("own.cjs").includes("left out")).toBe(false);
    expect(space.read("own.cjs").slice(-100)).not.toContain(UNCACHED);
  });

  test("runs its imports in their order, though another hook shares one", async () => {
    const imports = `import "./first.ts"; import { seen } from "./(shared)+.ts";`;
    const space = workspace(
      {
        "first.ts": `globalThis.first = 1;`,
        "(shared)+.ts": `export const seen = [globalThis.first];`,
        "own.ts": hook(imports, "seen"),
        "other.ts": hook(`import { seen } from "./(shared)+.ts";`, "seen"),
      },
      { git: false },
    );
    const sources = ["own", "other"].map((name) => ({ name, file: space.path(`${name}.ts`) }));
    space.write({ "both.cjs": await bundleHooks(sources, []) });
    expect((await send(space, ["both.cjs", "own"], prompt("hi"))).context).toBe("[own] 1");
  });

  test("can import a project's ES module on every run", async () => {
    const { answer } = await built({
      "config.mjs": "export default await 7;",
      "own.ts": hook("", "(await import(`file://${project}/config.mjs`)).default"),
    });
    expect([await answer(), await answer()]).toEqual(["[own] 7", "[own] 7"]);
  });

  test.for([
    [`import "not-installed";`, /own\.ts:1:.*not-installed/],
    [`import "hookpack/nothing";`, /own\.ts imports "hookpack\/nothing"/],
    ["\nconst = 1;", /own\.ts:2/],
  ] as const)("does not build with %j", async ([source, error]) => {
    await expect(built({ "own.ts": hook(source, "1") })).rejects.toThrow(error);
  });

  test("is described without a build of its own", async () => {
    const space = workspace({ "own.ts": hook("", "1") }, { git: false });
    expect(await loadDeclarations([space.path("own.ts")])).toMatchObject({ hooks: [{ name: "own" }] });
  });
});
