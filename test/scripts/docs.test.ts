import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { resolveOptions } from "../../hooks/lib/runtime/options.ts";
import { hookReference, verbReference } from "../../scripts/docs/reference.ts";
import { withSection } from "../../scripts/docs/sections.ts";
import { catalog } from "../support/catalog.ts";
import { before, write } from "../../hooks/lib/testing/payloads.ts";
import { node, runProgram, send, standalone } from "../support/run.ts";
import { repository, workspace } from "../support/workspace.ts";

const inRepository = (...parts) => join(repository, ...parts);
const pages = ["README.md", ...readdirSync(inRepository("docs")).map((name) => `docs/${name}`)]
  .filter((name) => name.endsWith(".md"))
  .map((name) => ({ name, text: readFileSync(inRepository(name), "utf8") }));
const blocksAfter = (marker) =>
  pages.flatMap(({ name, text }) =>
    [...text.matchAll(new RegExp(`<!-- ${marker} -->\\s+\`\`\`\\w+\\n(?<body>[^]*?)\`\`\``, "g"))].map(
      (match) => ({
        page: name,
        ...match.groups,
      }),
    ),
  ) as Record<string, string>[];

test.for([
  ["docs/hooks.md", "reference", hookReference(catalog)],
  ["docs/commands.md", "verbs", verbReference()],
] as const)("%s is current: run `npm run docs` if not", async ([name, section, content]) => {
  const page = inRepository(name);
  expect(readFileSync(page, "utf8")).toBe(await withSection(page, section, content));
});

const examples = pages
  .map(({ name, text }) => ({
    name,
    lines: (text.match(/^```sh\n[^]*?^```/gm) ?? []).flatMap((block) => block.match(/^hookpack .*/gm) ?? []),
  }))
  .filter(({ lines }) => lines.length > 0);

test.for(examples)("the example commands in $name work, in their order", async ({ lines }) => {
  const space = workspace({
    "package.json": { name: "sample" },
    ".claude/skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Deploys.\n---\n",
    ".claude/agents/fixer.md": "---\nname: fixer\ndescription: Fixes.\n---\n",
  });
  const env = { ...space.env, CLI: inRepository("dist/hookpack.cjs") };
  for (const line of lines) {
    // --follow never ends, and the picker needs a terminal.
    const typed = line.replace(" --follow", "").replace(/^hookpack install +#.*/, "true");
    const script = `hookpack() { node "$CLI" "$@"; }; ${typed}`;
    expect(await runProgram("sh", ["-c", script], { cwd: space.project, env }), line).toMatchObject({
      code: 0,
      stderr: "",
    });
  }
});

test.for<any>(catalog.hooks)("$name has tests, and describes each option", ({ name, optionsSchema }) => {
  expect(readdirSync(inRepository("test/hooks")).map((entry) => entry.replace(".test.ts", ""))).toContain(
    name,
  );
  expect(Object.values<any>(optionsSchema.properties).filter((option) => !option.description)).toEqual([]);
});

test.for(blocksAfter("options"))("an options example in $page is valid", ({ page, body }) => {
  const { $schema: _, ...sections } = JSON.parse(body!);
  for (const name of Object.keys(sections)) {
    const { hook } = createRequire(import.meta.url)(standalone(name));
    expect(resolveOptions(hook, [{ scope: "local", file: page!, sections }]).problems).toEqual([]);
  }
});

test.for(pages)("the links in $name lead somewhere", ({ name, text }) => {
  const prose = text.replace(/```[^]*?```|`[^`\n]*`/g, "");
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, file, anchor]) => {
    const target = file ? inRepository(dirname(name), file) : inRepository(name);
    if (!existsSync(target) || !anchor) return !existsSync(target);
    const headings = readFileSync(target, "utf8").match(/(?<=^#+ ).*/gm) ?? [];
    return !headings.some(
      (heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-") === anchor,
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the hook in the architecture page builds, passes its test and runs", async () => {
  const space = workspace({}, { git: false });
  for (const part of ["hooks", "scripts", "test/support", "package.json", "tsconfig.json", "LICENSE"]) {
    cpSync(inRepository(part), space.path(part), { recursive: true });
  }
  symlinkSync(inRepository("node_modules"), space.path("node_modules"), "junction");
  space.write(
    Object.fromEntries(blocksAfter("example: (?<file>\\S+)").map(({ file, body }) => [file, body])),
  );
  for (const args of [
    ["node_modules/typescript/bin/tsc"],
    ["--import", "./scripts/strip-types.mjs", "scripts/build/build.ts"],
    ["node_modules/vitest/vitest.mjs", "run", "todo-reminder"],
  ]) {
    const run = await node(space, args);
    expect(run.code, run.stdout + run.stderr).toBe(0);
  }
  const answer = await send(space, ["dist/standalone/todo-reminder.cjs"], before(write("a.ts", "TODO")));
  expect(answer.context).toContain("has a TODO");
});
