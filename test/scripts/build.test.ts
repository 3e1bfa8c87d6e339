import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { catalog } from "../support/catalog.ts";
import { node, standalone } from "../support/run.ts";
import { repository, workspace } from "../support/workspace.ts";

const chunkFolder = join(repository, "dist/pack/lib");

test("no chunk imports itself through others, where it could read a value before that is set", () => {
  const importsOf = (name) =>
    [...readFileSync(join(chunkFolder, name), "utf8").matchAll(/^(?:let .*)?require\("\.\/(.*?)"\)/gm)].map(
      ([, id]) => id,
    );
  const imports = Object.fromEntries(readdirSync(chunkFolder).map((name) => [name, importsOf(name)]));
  const inCycle = Object.keys(imports).filter((name) => {
    const reached = new Set(imports[name]);
    for (const each of reached) for (const next of imports[each!]!) reached.add(next);
    return reached.has(name);
  });
  expect(Object.values(imports).flat().length).toBeGreaterThan(0);
  expect(inCycle).toEqual([]);
});

test.for<any>(catalog.hooks)("$name runs alone under any name, with its licences", async ({ name }) => {
  const space = workspace({ "package.json": { type: "module" } }, { git: false });
  copyFileSync(standalone(name), space.path("my hook.cjs"));
  expect(await node(space, ["my hook.cjs", "--help"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(name),
  });
  expect(space.read("my hook.cjs")).toMatch(/^hookpack\n\nMIT License[^]*^zod \S+ \(MIT\)/m);
  expect(space.read("my hook.cjs")).not.toContain(repository);
});

test.for<any>(catalog.hooks)("the defaults built into $name are its schema's", ({ name }) => {
  const { hook } = createRequire(import.meta.url)(standalone(name));
  expect(hook.defaults).toStrictEqual(hook.options().parse({}));
});

// An entry has the union of its hooks' matchers, so one such hook would make `format` run between two edits.
test("no hook is installed on PostToolUse for the edit tools", () => {
  const installed = catalog.hooks.flatMap(({ events }) => events).filter(({ manual }) => !manual);
  const matchers = installed.filter(({ event }) => event === "PostToolUse").map(({ matcher }) => matcher);
  expect(matchers.filter((matcher) => !matcher || /\b(Write|Edit)\b/.test(matcher))).toEqual([]);
});
