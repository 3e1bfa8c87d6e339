import { expect, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { install, packedHookpack } from "../support/packed.ts";
import { bash, edit, read, write } from "../../hooks/lib/testing/payloads.ts";
import { workspace } from "../support/workspace.ts";

const notebook = {
  nbformat: 4,
  nbformat_minor: 5,
  metadata: {},
  cells: [{ id: "c1", cell_type: "code", source: "x=1", metadata: {}, outputs: [], execution_count: null }],
};

async function sandboxed(files, ...hooks) {
  const space = workspace(files);
  await install(space, "sandbox-preset", ...hooks);
  space.commit();
  return { ...space, copy: (name) => space.path(`.hookpack/sandbox/${name}`) };
}

test.for([[], ["--model", "claude-haiku-4-5"]])(
  "every kind of edit ends in the overlay (%#)",
  async (flags) => {
    const space = await sandboxed({ "a.txt": "one\n", "b.txt": "one\n", "n.ipynb": notebook });
    const { path, copy } = space;
    const editCell = (notebook_path) => ({
      tool: "NotebookEdit",
      input: { notebook_path, cell_id: "c1", new_source: "x=2" },
    });
    const run = await runClaude(space, {
      flags,
      allowedTools: ["Bash", "Grep"],
      steps: [
        // As briefed: no call is wasted.
        read(copy("a.txt")),
        edit(copy("a.txt"), "one", "two"),
        edit(copy("a.txt"), "two", "three"),
        // By the real paths, following each hint.
        read(path("b.txt")),
        edit(path("b.txt"), "one", "two"),
        read(copy("b.txt")),
        edit(copy("b.txt"), "one", "two"),
        edit(path("b.txt"), "two", "three"),
        write(path("new.txt"), "one\n"),
        edit(path("new.txt"), "one", "two"),
        edit(copy("new.txt"), "one", "two"),
        read(path("n.ipynb")),
        editCell(path("n.ipynb")),
        read(copy("n.ipynb")),
        editCell(copy("n.ipynb")),
        read(path("a.txt")),
        { tool: "Grep", input: { pattern: "three" } },
        bash("echo shell > a.txt"),
        bash("node .claude/hookpack/hooks sandbox apply"),
      ],
    });

    expect(run.turns[0]).toContain("reading makes it");
    const failed = run.toolCalls.flatMap((call, index) => (call.isError ? index : []));
    expect(failed).toEqual([4, 7, 9, 12, 17, 18]);
    expect(run.turns[8]).toContain(copy("b.txt"));
    expect(run.turns[10]).toContain(copy("new.txt"));
    expect(run.toolCalls[15].text).toContain("three");
    expect(run.turns[17]).toContain("missed your changes in .hookpack/sandbox/a.txt");
    expect(space.git("status", "--porcelain")).toBe("");

    expect((await packedHookpack(space, ["sandbox", "apply"])).code).toBe(0);
    expect(["a.txt", "b.txt", "new.txt"].map(space.read)).toEqual(["three\n", "two\n", "two\n"]);
    expect(space.read("n.ipynb")).toContain("x=2");
  },
);

test("the guards, the person's rules and the formatter treat a copy as the real file", async () => {
  const space = await sandboxed(
    {
      ".env": "PASSWORD=not-for-the-model\n",
      "package-lock.json": "{}\n",
      "src/.prettierrc": { semi: false },
      ".gitignore": "node_modules\n",
      ".claude/settings.json": { permissions: { deny: ["Edit(/legal/**)"] } },
    },
    "format",
  );
  space.link("prettier");
  const { path, copy } = space;
  const run = await runClaude(space, {
    steps: [
      read(copy(".env")),
      write(copy("package-lock.json"), "[]"),
      write(path("legal/terms.md"), "x"),
      write(copy("legal/terms.md"), "x"),
      write(path("src/a.ts"), "let   a=1;"),
    ],
  });
  expect(run.toolCalls.map(({ isError }) => isError)).toEqual([true, true, true, true, false]);
  expect(run.saw).not.toContain("not-for-the-model");
  expect(space.read(copy("src/a.ts"))).toBe("let a = 1\n");
});
