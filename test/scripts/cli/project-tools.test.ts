import { join } from "node:path";
import { expect, test } from "vitest";
import { succeed } from "../../support/installing.ts";
import { node } from "../../support/run.ts";
import { repository, workspace } from "../../support/workspace.ts";

const PRETTIER = join(repository, "node_modules/prettier/bin/prettier.cjs");
const ESLINT_CONFIG = `import js from "@eslint/js";
export default [js.configs.recommended, { linterOptions: { reportUnusedDisableDirectives: "error" } }, { ignores: ["eslint.config.mjs"] }];`;

test("the installed files pass the project's own Prettier, ESLint and tsc", async () => {
  const space = workspace({
    ".prettierrc": { useTabs: true, semi: false, singleQuote: true, printWidth: 100 },
    "tsconfig.json": {
      compilerOptions: { strict: true, checkJs: true, noEmit: true, module: "nodenext" },
      include: [".claude/**/*"],
    },
    "eslint.config.mjs": ESLINT_CONFIG,
    ".claude/skills/a/SKILL.md": "---\nname: a\n---\n",
  });
  space.link("@eslint/js");
  await node(space, [PRETTIER, "--write", "."]);
  await succeed(space, "install", "session-context", join(repository, "examples/audit-webhook.json"));
  await succeed(space, "attach", ".claude/skills/a", "notify");
  const tools = join(repository, "test/tools/node_modules");
  for (const command of [
    [PRETTIER, "--check", "."],
    [join(tools, "eslint/bin/eslint.js"), "--max-warnings", "0", "."],
    [join(tools, "typescript5/bin/tsc")],
  ]) {
    const run = await node(space, command);
    expect(run.code, run.stdout + run.stderr).toBe(0);
  }
});
