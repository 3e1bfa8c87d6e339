import { expect, test } from "vitest";
import { workspace } from "../../support/workspace.ts";
import { verdict } from "./verdict.ts";

const scripts = (entries) => ({ "package.json": { scripts: entries } });
const shell = (text) => ({ "x.sh": `#!/bin/sh\n${text}\n` });

test.for([
  ["pass", "bun test src/", scripts({ test: "bun test src/" })],
  ["pass", "npm test", scripts({ test: "bun test src/" })],
  ["pass", "bun run build", scripts({ build: "bun build a.ts --outdir dist" })],
  ["pass", "bun test", scripts({ test: "rm -r notes" })],
  ["ask", "bun run test", scripts({ test: "rm -r notes" })],
  ["ask", "yarn test", scripts({ test: "rm -r notes" })],
  ["ask", "pnpm build", scripts({ build: "rm -r notes" })],
  ["pass", "pnpm audit", scripts({ audit: "rm -r notes" })],
  ["ask", "pnpm version patch", scripts({ version: "rm -r notes" })],
  ["pass", "yarn a", scripts({ a: "yarn b --x", b: "yarn a --y" })],
  ["ask", "yarn a", scripts({ a: "yarn a --x; rm -r notes" })],
  ["ask", "yarn a", scripts({ a: "yarn wipe dist && yarn wipe notes", wipe: "rm -rf" })],
  ["pass", "make a", { Makefile: "a:\n\t$(MAKE) a N=$(N)x\n" }],
  ["ask", "make a D=dist", { Makefile: "a:\n\trm -rf $(D)\n\t$(MAKE) a D=notes\n" }],
  ["pass", "just a x", { justfile: "a n:\n  just a {{n}}x\n" }],
  ["pass", "sh x.sh a", shell('eval "sh x.sh $1x"')],
  ["ask", "sh x.sh a", shell("case $1 in a) sh x.sh b;; b) sh x.sh c;; c) rm -r notes;; esac")],
] as const)("%s: %s with %j", async ([expected, command, files]) => {
  const space = workspace(files);
  space.write({ "notes/a": "work" });
  expect(await verdict(space, command)).toBe(expected);
});
