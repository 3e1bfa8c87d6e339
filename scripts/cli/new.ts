/** Writes a first hook and its test. */
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findPackage } from "../../hooks/lib/checks/tools/find.ts";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { shellQuote } from "../../hooks/lib/system/command-line.ts";
import { UsageError } from "../../hooks/lib/system/errors.ts";
import { displayPath } from "../../hooks/lib/system/paths.ts";
import { wrap } from "../../hooks/lib/system/text.ts";
import { changeTo, applyOrPreview } from "./changes.ts";
import { hookNames, packagePath } from "./installed-package.ts";
import { nameFault } from "./own/declaration.ts";
import { knipIgnoring, OWN_FILES, restyle } from "./own/fit-in.ts";

const hookText = (name: string): string => `import { defineHook, deny } from "hookpack";
import { analysisOf, matchesRule } from "hookpack/shell";

export default defineHook({
  name: "${name}",
  summary: "Keeps the agent from publishing the package.",
  on: {
    PreToolUse: {
      // Kinds of tools, or names such as "mcp__github__*".
      tools: ["shell"],
      async run(_event, context) {
        // What the line would run, so the same words in a commit message pass.
        const { commands } = await analysisOf(context);
        const publishes = commands.some((run) => matchesRule(run, "npm publish"));
        const reason = "A person publishes releases. Say that it is ready.";
        return publishes ? deny(reason) : undefined;
      },
    },
  },
});
`;

/** In the shape that strict lint presets ask for, since the project's linter reads it too. */
const casesText = (isDenied: string, isQuiet: string): string => `
describe("the hook", () => {
  it("stops a release", async () => {
    const { decision } = await decide(hook, bash("npm publish"));
    ${isDenied};
  });

  it("says nothing about other commands", async () => {
    const { decision } = await decide(hook, bash("echo npm publish"));
    ${isQuiet};
  });
});
`;

const withExpect = casesText('expect(decision).toBe("deny")', "expect(decision).toBeUndefined()");

/** Each command leaves out the project's configuration, which may look for tests only elsewhere. */
const RUNNERS = [
  {
    needs: "vitest",
    suffix: "ts",
    config: "vitest.config.mjs",
    command: (file: string, config?: string) =>
      `npx vitest run ${config ? `--config ${config} ` : ""}${file}`,
    text: (name: string) => `import { bash, decide } from "hookpack/testing";
import { describe, expect, it } from "vitest";
import hook from "./${name}.ts";
${withExpect}`,
  },
  {
    needs: "jest",
    suffix: "js",
    command: (file: string) => `npx jest --config "{}" ${file}`,
    text: (name: string) => `const { bash, decide, loadHook } = require("hookpack/testing");

const hook = loadHook(require.resolve("./${name}.ts"));
${withExpect}`,
  },
  {
    suffix: "mjs",
    command: (file: string) => `node --test ${file}`,
    text: (name: string) => `import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { bash, decide, loadHook } from "hookpack/testing";

const hook = loadHook(new URL("./${name}.ts", import.meta.url));
${casesText('assert.equal(decision, "deny")', "assert.equal(decision, undefined)")}`,
  },
];

const LINKED =
  "The test finds hookpack through a link in .claude/hooks/node_modules, which git ignores. So it has a name that your own test run passes over.";
const FOR_KNIP = `knip sees nothing that uses the two files. Add "${OWN_FILES}" to its "ignore".`;

/** Lets the test and the editor find hookpack in a project that does not depend on it. */
function linkPackage(folder: string): void {
  const packages = join(folder, "node_modules");
  mkdirSync(packages, { recursive: true });
  writeFileSync(join(packages, ".gitignore"), "*\n");
  // An earlier link may lead to a copy that npx has since dropped.
  rmSync(join(packages, "hookpack"), { force: true });
  symlinkSync(packagePath(), join(packages, "hookpack"), "junction");
}

export function newHook(call: Call): void {
  const { args, project, print } = call;
  const name = args[0]!;
  if (nameFault(name)) throw new UsageError(nameFault(name));
  if (hookNames().includes(name))
    throw new UsageError(
      `${name} is a stock hook. To adapt it: hookpack copy ${name} .claude/hooks --source`,
    );
  const folder = join(project, ".claude/hooks");
  // Without hookpack among its packages, the project's own test run would fail on a teammate's machine.
  const isDependency = Boolean(findPackage("hookpack", project));
  const runner = RUNNERS.find(({ needs }) => !needs || (isDependency && findPackage(needs, project)))!;
  const testName = `${name}.${isDependency ? "test" : "check"}.${runner.suffix}`;
  const [hook, test] = [join(folder, `${name}.ts`), join(folder, testName)];
  const taken = [hook, test].find((file) => existsSync(file));
  const needsLink = !findPackage("hookpack", folder);
  // The link is not committed, so a clone lacks it.
  if (taken && needsLink && !call.flags["dry-run"]) {
    linkPackage(folder);
    return print(`Kept ${displayPath(project, taken)}. Its test and your editor now find hookpack.`);
  }
  if (taken) throw new Error(`${displayPath(project, taken)} exists already.`);
  const isConfigured = readdirSync(project).some((file) => /^vite(st)?\.config\./.test(file));
  const config = runner.config && isConfigured ? join(folder, runner.config) : undefined;
  const knipChanges = !isDependency && findPackage("knip", project) ? knipIgnoring(project) : [];
  const changes = [
    ...changeTo(hook, hookText(name)),
    ...changeTo(test, runner.text(name)),
    ...(config && !existsSync(config) ? changeTo(config, "export default {};\n") : []),
  ];
  if (!applyOrPreview(call, [...changes, ...(knipChanges ?? [])])) return;
  if (needsLink) linkPackage(folder);
  const objectors = restyle(
    changes.map(({ path }) => path),
    project,
  );

  const typed = (file: string): string => shellQuote(displayPath(process.cwd(), file));
  print(`Wrote ${displayPath(project, hook)} and its test. Make it yours, then test and install it:`);
  print(`  ${runner.command(typed(test), config && typed(config))}\n  hookpack install ${typed(hook)}`);
  if (objectors.length > 0) print(`\nRun ${objectors.join(" and ")} on them before you commit.`);
  print(`\nThe manual is ${packagePath("docs/writing-hooks.md")}`);
  if (!isDependency) print(`\n${wrap(LINKED)}`);
  if (!knipChanges) print(wrap(FOR_KNIP));
  for (const { path } of knipChanges ?? [])
    print(`Added ${OWN_FILES} to what knip ignores, in ${displayPath(project, path)}.`);
}
