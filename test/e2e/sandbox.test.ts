import { expect, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { install, packedHookpack } from "../support/packed.ts";
import { bash, edit, read, tool, write } from "../../hooks/lib/testing/payloads.ts";
import { throughMod } from "../support/mod.ts";
import { contentsOf, copyIn } from "../support/sandbox.ts";
import { CONCEPTS, page } from "../support/wiki.ts";
import { workspace } from "../support/workspace.ts";

const notebook = {
  nbformat: 4,
  nbformat_minor: 5,
  metadata: {},
  cells: [{ id: "c1", cell_type: "code", source: "x=1", metadata: {}, outputs: [], execution_count: null }],
};

const PROJECT = {
  ".gitignore": "node_modules\n",
  "package.json": { type: "module", scripts: { test: "node --test", generate: "node generate.js" } },
  "generate.js":
    'import { writeFileSync } from "node:fs";\nwriteFileSync("src/made.js", "export const made = 2;\\n");\n',
  "src/sum.js": "export const sum = 1;\n",
  "src/old.js": "",
  "src/CLAUDE.md": "Keep sums small.",
  "a.test.js":
    'import assert from "node:assert";\nimport { sum } from "./src/total.js";\nimport { made } from "./src/made.js";\nassert.equal(sum + made, 5);\n',
  "n.ipynb": notebook,
};

async function installed(files, ...hooks) {
  const space = workspace(files);
  await install(space, "sandbox-preset", ...hooks);
  space.commit();
  return { ...space, copy: (name = "") => copyIn(space, name) };
}

// Only the mod can send an edit of the real path to the sandbox before the client checks it.
test.for([[], ["--model", "claude-haiku-4-5"]])(
  "a whole task takes its usual calls, with no prompt (%#)",
  async (flags) => {
    const space = await installed(PROJECT);
    const file = throughMod ? space.path : space.copy;
    const before = contentsOf(space.project);
    const run = await runClaude(space, {
      flags,
      permissionMode: "default",
      allowedTools: ["Bash(npm test)", "Bash(npm run *)", "Bash(git *)", "Bash(rm *)", "Grep", "Glob"],
      steps: [
        read(file("src/sum.js")),
        edit(file("src/sum.js"), "1", "2"),
        edit(file("src/sum.js"), "2", "3"),
        write(file("docs/new.md"), "one\n"),
        edit(file("docs/new.md"), "one", "two"),
        read(file("n.ipynb")),
        tool("NotebookEdit", { notebook_path: file("n.ipynb"), cell_id: "c1", new_source: "x=2" }),
        bash("cd src"),
        bash("git mv sum.js total.js"),
        bash(`rm ${space.path("src/old.js")}`),
        bash(`cd ${space.copy()} && npm run generate`),
        bash("npm test"),
        bash("git add -A && git commit -qm Work"),
        tool("Grep", { pattern: "sum = 3" }),
        tool("Glob", { pattern: "src/*" }),
      ],
    });
    expect(run.toolCalls.filter(({ isError }) => isError)).toEqual([]);
    expect(run.turns[0]).toContain(space.copy());
    expect(run.saw.match(/Keep sums small/g)).toHaveLength(1);
    expect(run.toolCalls[11].text).toContain("pass 1");
    expect(run.toolCalls[13].text).toContain("src/total.js");
    expect(run.toolCalls[14].text).toContain("src/made.js");
    expect(contentsOf(space.project)).toEqual(before);

    expect((await packedHookpack(space, ["sandbox", "status"])).stdout).toContain(
      "result: passed (npm test)",
    );
    expect((await packedHookpack(space, ["sandbox", "apply"])).code).toBe(0);
    expect(contentsOf(space.project, /^\.git$/)).toEqual(contentsOf(space.copy(), /^\.git$/));
    expect(["src/total.js", "docs/new.md"].map(space.read)).toEqual(["export const sum = 3;\n", "two\n"]);
    expect(space.read("n.ipynb")).toContain("x=2");
    expect(["src/sum.js", "src/old.js"].filter(space.exists)).toEqual([]);
  },
);

test("the guards, the person's rules and the checks hold in the sandbox", async () => {
  const space = await installed(
    {
      ".env": "PASSWORD=not-for-the-model\n",
      "private/notes.txt": "kept-from-the-model\n",
      "package-lock.json": "{}\n",
      "src/.prettierrc": { semi: false },
      ".gitignore": "node_modules\n",
      ".claude/settings.json": {
        permissions: { deny: ["Edit(/legal/**)", "Read(/private/**)", "Bash(touch *)"] },
      },
      ".claude/hookpack.json": { "test-gate": { command: "test ! -e src/a.ts || test -e mended" } },
    },
    "format",
    "test-gate",
  );
  space.link("prettier");
  const { path, copy } = space;
  const refused = [
    read(copy(".env")),
    bash("cat .env"),
    bash("cat private/notes.txt"),
    bash(`cat ${copy("private/notes.txt")}`),
    bash(`touch ${path("x")}`),
    write(copy("package-lock.json"), "[]"),
    write(path("legal/terms.md"), "x"),
    write(copy("legal/terms.md"), "x"),
    bash("node .claude/hookpack/hooks sandbox apply"),
  ];
  const search = tool("Grep", { pattern: "kept-from", output_mode: "content" });
  const run = await runClaude(space, {
    allowedTools: ["Bash", "Grep"],
    steps: [...refused, search, write(path("src/a.ts"), "let   a=1;"), "done", bash("echo > mended")],
  });
  expect(run.toolCalls.map(({ isError }) => isError)).toEqual([
    ...refused.map(() => true),
    false,
    false,
    false,
  ]);
  expect(run.saw).not.toMatch(/not-for-the-model|kept-from-the-model/);
  expect(run.saw).toContain("Tests fail");
  expect(space.read(copy("src/a.ts"))).toBe("let a = 1\n");
  expect(space.git("status", "--porcelain")).toBe("");
});

test("tests that were not allowed to run have not passed", async () => {
  const rules = { list: [{ command: "make test", deny: "No." }] };
  const space = await installed({ ".claude/hookpack.json": { rules } }, "rules");
  const steps = [write(space.path("a.txt"), "a"), bash("npm test"), bash("make test")];
  await runClaude(space, { steps, allowedTools: [] });
  expect((await packedHookpack(space, ["sandbox", "status"])).stdout).toContain("No test run was seen");
});

test("the wiki's pages are found in the sandbox, and reach the real vault with the rest", async () => {
  const space = await installed({}, "wiki-preset");
  const before = contentsOf(space.project);
  const name = `.llmwiki/${CONCEPTS}/retries.md`;
  const wiki = `node ${space.path(".claude/hookpack/hooks")} wiki`;
  const steps = [
    write(space.path(name), page("Retries", "A job is retried thrice.")),
    bash(`${wiki} index`),
    bash("node .claude/hookpack/hooks wiki search thrice"),
  ];
  const run = await runClaude(space, { steps, permissionMode: "default", allowedTools: [] });
  expect(run.toolCalls[2].text).toContain("retries.md");
  expect(contentsOf(space.project)).toEqual(before);
  await packedHookpack(space, ["sandbox", "apply"]);
  expect([space.exists(name), space.read(".llmwiki/index.md")]).toEqual([
    true,
    expect.stringContaining("retries"),
  ]);
});
