import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { resolveOptions } from "../../hooks/lib/runtime/options.ts";
import { hookReference, verbReference } from "../../scripts/docs/reference.ts";
import { withSection } from "../../scripts/docs/sections.ts";
import { catalog } from "../support/catalog.ts";
import { bash, batch, before, sessionStart, stop, write } from "../../hooks/lib/testing/payloads.ts";
import { succeed } from "../support/installing.ts";
import { runProgram, send, standalone } from "../support/run.ts";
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
  ["docs/reference.md", "reference", hookReference(catalog)],
  ["docs/reference.md", "verbs", verbReference()],
] as const)("%s is current: run `npm run docs` if not", async ([name, section, content]) => {
  const page = inRepository(name);
  expect(readFileSync(page, "utf8")).toBe(await withSection(page, section, content));
});

/** A page's example files and commands, in their order. */
const examples = pages
  .map(({ name, text }) => ({
    name,
    steps: [...text.matchAll(/^(?:<!-- example: (\S+) -->\s+```\w+|```sh)\n([^]*?)^```/gm)].flatMap(
      ([, file, body]): any =>
        file ? { [file]: body } : (body!.match(/^(hookpack|node --test) .*/gm) ?? []),
    ),
  }))
  .filter(({ steps }) => steps.length > 0);

test.for(examples)("the examples in $name work, in their order", async ({ steps }) => {
  const space = workspace({
    "package.json": { name: "sample" },
    ".claude/skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Deploys.\n---\n",
    ".claude/agents/fixer.md": "---\nname: fixer\ndescription: Fixes.\n---\n",
  });
  space.link("typescript");
  const env = { ...space.env, CLI: inRepository("dist/hookpack.cjs") };
  for (const step of steps) {
    if (typeof step === "object") {
      space.write(step);
      continue;
    }
    // --follow never ends, and the picker needs a terminal.
    const typed = step.replace(" --follow", "").replace(/^hookpack install +#.*/, "true");
    const script = `hookpack() { node "$CLI" "$@"; }; ${typed}`;
    expect(await runProgram("sh", ["-c", script], { cwd: space.project, env }), step).toMatchObject({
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
    const hook = createRequire(import.meta.url)(standalone(name)).hooks[name]();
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

test("the guard and the check in the page on writing hooks do what it says", async () => {
  const files = blocksAfter("example: (?<file>\\S+)").map(({ file, body }) => [file, body]);
  const space = workspace(Object.fromEntries(files));
  await succeed(space, "install", ".claude/hooks/no-deploy.ts", ".claude/hooks/no-focus.ts");
  const fire = (name, payload) =>
    send(space, [space.path(".claude/hookpack/loader"), payload.hook_event_name, name], payload);
  expect((await fire("no-deploy", before(bash("cd web && sudo sh -c 'fly deploy'")))).decision).toBe("ask");
  expect((await fire("no-deploy", before(bash("echo fly deploy")))).silent).toBe(true);
  await fire("no-focus", sessionStart());
  const call = write(space.path("a.test.ts"), "test.only()");
  await fire("no-focus", before(call));
  space.write({ "a.test.ts": "test.only()" });
  expect((await fire("no-focus", batch(call))).context).toContain("a.test.ts:1:5 only");
  expect((await fire("no-focus", stop())).decision).toBe("block");
});
