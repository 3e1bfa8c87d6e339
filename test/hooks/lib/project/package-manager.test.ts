import { expect, test } from "vitest";
import {
  addDevCommand,
  packageManager,
  runScriptCommand,
} from "../../../../hooks/lib/project/package-manager.ts";
import { workspace } from "../../../support/workspace.ts";

const project = (files) => workspace({ ".git/HEAD": "", ...files }, { git: false });

test.for([
  ["npm", {}],
  ["npm", { "package.json": "{ broken" }],
  ["npm", { "../yarn.lock": "" }],
  ["npm", { "pnpm-lock.yaml": "", "web/package-lock.json": "" }],
  ["pnpm", { "pnpm-workspace.yaml": "" }],
  ["pnpm", { "yarn.lock": "", "package.json": '\uFEFF{"packageManager":"pnpm@9.1.0"}' }],
  ["yarn", { "yarn.lock": "", "package-lock.json": "" }],
  ["yarn", { "package.json": { devEngines: { packageManager: [{ name: "yarn" }] } } }],
  ["bun", { "bun.lockb": "", "package.json": { packageManager: 7 } }],
] as const)("a package uses %s given %j", ([name, files]) => {
  expect(packageManager(project(files).path("web"))).toBe(name);
});

test("commands are in the manager's own words", () => {
  const space = project({ "pnpm-workspace.yaml": "", "tool/bun.lock": "" });
  expect(addDevCommand(space.project, "prettier")).toBe("pnpm add -D -w prettier");
  expect(addDevCommand(space.path("web"), "a", "b")).toBe("pnpm add -D a b");
  expect(runScriptCommand(space.path("tool"), "test all")).toBe("bun run 'test all'");
});
