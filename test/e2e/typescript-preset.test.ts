/** The main job, from one install and from copied scripts. */
import { expect, test } from "vitest";
import { runClaude } from "../support/claude.ts";
import { install, packedHookpack } from "../support/packed.ts";
import { bash, edit, write } from "../../hooks/lib/testing/payloads.ts";
import { startWebhook } from "../support/webhook.ts";
import { workspace } from "../support/workspace.ts";

const SCENES = {
  "shell-guard": async (space) => {
    space.write({ "notes/idea.md": "Not committed\n", "web/node_modules/a/index.js": "" });
    const run = await runClaude(space, { steps: [bash("rm -rf notes"), bash("rm -rf web/node_modules")] });
    expect(run.toolCalls[0].text).toMatch(
      /would lose 1 untracked file: notes\/idea.md[^]*Ask the person first/,
    );
    expect(["notes/idea.md", "web/node_modules"].map(space.exists)).toEqual([true, false]);
  },
  format: async (space) => {
    const file = space.path("src/b.ts");
    // The second call needs the first one's text as it was written.
    const run = await runClaude(space, {
      steps: [[write(file, "export const   b=1"), edit(file, "b=1", "b=2")]],
    });
    expect(run.toolCalls.filter(({ isError }) => isError)).toEqual([]);
    expect(space.read(file)).toBe("export const b = 2;\n");
  },
  typecheck: async (space) => {
    const file = space.path("src/c.ts");
    const steps = [write(file, 'export const c: number = "3";\n'), "Finished.", edit(file, '"3"', "3")];
    const { turns, saw } = await runClaude(space, { steps });
    expect(turns.map((turn) => /src\/c\.ts:1:\d+ TS2322/.test(turn))).toEqual([false, true, true, false]);
    expect(saw).not.toContain("src/old.ts");
  },
  notify: async (space) => {
    const { url, request } = await startWebhook();
    await runClaude(space, { env: { HOOKPACK_WEBHOOK_URL: url }, steps: ["All is done."] });
    expect(JSON.parse((await request("/")).body)).toMatchObject({
      title: "project (main)",
      body: "All is done.",
    });
  },
  "session-context": async (space) => {
    expect((await runClaude(space, {})).turns[0]).toMatch(/\[session-context\][^]*main/);
  },
};

function typescriptProject() {
  const space = workspace({
    ".gitignore": "node_modules\n",
    ".prettierrc": {},
    "package.json": { name: "app", scripts: { test: "vitest" } },
    "tsconfig.json": { compilerOptions: { strict: true, types: [] }, include: ["src"] },
    "src/old.ts": "export const old: string = 0;\n",
    "../.claude/hookpack.json": { notify: { minSeconds: 0 }, typecheck: { budgetMs: 60_000 } },
  });
  space.link("prettier");
  space.link("typescript5", "typescript");
  return space;
}

test("one install guards, formats, checks and notifies", async () => {
  const space = typescriptProject();
  await install(space, "typescript-preset");
  for (const scene of Object.values(SCENES)) await scene(space);
});

test.for(Object.entries(SCENES))("%s does the same as a copied script", async ([hook, scene]) => {
  const space = typescriptProject();
  const { stdout } = await packedHookpack(space, ["copy", hook, ".claude/hooks", "--json"]);
  space.write({ ".claude/settings.json": stdout });
  await scene(space);
});
