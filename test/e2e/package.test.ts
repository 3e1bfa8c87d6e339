/** What the packed tarball gives to a project that has installed it. */
import { readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, inject, test } from "vitest";
import { succeed } from "../support/installing.ts";
import { install } from "../support/packed.ts";
import { node } from "../support/run.ts";
import { repository, workspace } from "../support/workspace.ts";

test("it bundles the same bytes as this checkout, for every hook", async () => {
  const hooks = readdirSync(join(repository, "hooks")).flatMap((name) => /^(.*)\.ts$/.exec(name)?.[1] ?? []);
  const [there, here] = [workspace(), workspace()];
  await install(there, ...hooks);
  await succeed(here, "install", ...hooks);
  expect(there.read(".claude/hookpack/hooks") === here.read(".claude/hookpack/hooks")).toBe(true);
});

test("every entry point can be imported, with its types", async () => {
  const files = readdirSync(join(repository, "hooks/lib"), { recursive: true, encoding: "utf8" });
  const subjects = files.flatMap((file) => /^([\w-]+)[\\/]index\.ts$/.exec(file)?.[1] ?? []);
  const space = workspace({
    "check.mts": `import { defineHook, deny } from "hookpack";
${subjects.map((subject, index) => `export * as part${index} from "hookpack/${subject}";`).join("\n")}
// @ts-expect-error A session's start cannot be denied.
console.log(defineHook({ name: "mine", on: { SessionStart: () => deny("no") } }).name);`,
  });
  symlinkSync(dirname(inject("packedPackage" as never)), space.path("node_modules"), "junction");
  const types = ["--types", "node", "--typeRoots", join(repository, "node_modules/@types")];
  const tsc = [
    join(repository, "node_modules/typescript/bin/tsc"),
    "--strict",
    "--module",
    "nodenext",
    ...types,
  ];
  expect(await node(space, [...tsc, "check.mts"])).toMatchObject({ code: 0, stdout: "" });
  expect(await node(space, ["check.mjs"])).toEqual({ code: 0, stdout: "mine\n", stderr: "" });
});
