import { expect, test } from "vitest";
import { runCopilot } from "../support/copilot.ts";
import { install, packedHookpack } from "../support/packed.ts";
import { copyIn } from "../support/sandbox.ts";
import { guardedProject } from "../support/team-project.ts";
import { workspace, writeFiles } from "../support/workspace.ts";

const shell = (command) => ({ tool: "bash", input: { command, description: "Run" } });
const patch = (...lines) => ({
  tool: "apply_patch",
  input: { input: ["*** Begin Patch", ...lines, "*** End Patch\n"].join("\n") },
});

async function teamProject(...presets) {
  const space = workspace({
    ".gitignore": "node_modules\ndist\n.env\n",
    ".env": "PASSWORD=not-for-the-model\n",
    ".prettierrc": {},
    "package-lock.json": "{}\n",
    "tsconfig.json": { compilerOptions: { strict: true, types: [] }, include: ["src"] },
    "src/a.ts": "export const a: number = 1;\n",
  });
  space.link("prettier");
  space.link("typescript5", "typescript");
  await install(space, ...presets);
  space.commit();
  space.write({ "notes/idea.md": "uncommitted\n", "dist/out.js": "" });
  return space;
}

test("a committed preset stops losses and leaks under Copilot", async () => {
  const space = await teamProject("typescript-preset");
  const run = await runCopilot(space, {
    steps: [
      shell("rm -rf notes"),
      { tool: "view", input: { path: space.path(".env") } },
      { tool: "grep", input: { pattern: "PASSWORD", paths: ["src", ".env"], output_mode: "content" } },
      { tool: "edit", input: { path: space.path("package-lock.json"), old_str: "{}", new_str: "[]" } },
    ],
  });
  const stoppedBy = run.toolCalls.map(({ text }) => /\[([\w-]+)\]/.exec(text)?.[1]);
  expect(stoppedBy).toEqual(["shell-guard", "secret-guard", "secret-guard", "protect-files"]);
  expect([space.read("notes/idea.md"), space.read("package-lock.json")]).toEqual(["uncommitted\n", "{}\n"]);
  expect(run.saw).not.toContain("not-for-the-model");
});

test("ordinary work goes through, is formatted, and is checked at the end", async () => {
  const space = await teamProject("typescript-preset");
  const run = await runCopilot(space, {
    steps: [
      shell("git status && rm -rf dist"),
      { tool: "view", input: { path: space.path("src/a.ts") } },
      { tool: "glob", input: { pattern: "**/*.ts" } },
      { tool: "grep", input: { pattern: "const", paths: "src", output_mode: "content" } },
      { tool: "create", input: { path: space.path("src/b.ts"), file_text: "export const   b=2" } },
      { tool: "edit", input: { path: space.path("src/a.ts"), old_str: "1", new_str: '"1"' } },
      "finished",
      { tool: "edit", input: { path: space.path("src/a.ts"), old_str: '"1"', new_str: "3" } },
    ],
  });
  expect(run.turns[0]).toContain("[session-context]");
  expect(run.saw).not.toContain("Denied");
  expect(run.turns[7]).toContain("TS2322");
  expect(space.exists("dist")).toBe(false);
  expect([space.read("src/a.ts"), space.read("src/b.ts")]).toEqual([
    "export const a: number = 3;\n",
    "export const b = 2;\n",
  ]);
});

test("a GPT model's patches are judged file by file", async () => {
  const space = await teamProject("safety-preset");
  const run = await runCopilot(space, {
    model: "gpt-5.4",
    steps: [
      patch(
        "*** Add File: src/b.ts",
        "+export {};",
        "*** Update File: package-lock.json",
        "@@",
        "-{}",
        "+[]",
      ),
      patch("*** Delete File: notes/idea.md"),
      patch("*** Add File: src/c.ts", "+export {};"),
    ],
  });
  expect(run.toolCalls.map(({ text }) => text.startsWith("Denied"))).toEqual([true, true, false]);
  expect(["src/b.ts", "notes/idea.md", "src/c.ts"].map(space.exists)).toEqual([false, true, true]);
});

test("the sandbox holds Copilot's edits too", async () => {
  const space = await teamProject("sandbox-preset");
  const { toolCalls } = await runCopilot(space, {
    steps: [
      { tool: "create", input: { path: space.path("src/b.ts"), file_text: "b" } },
      { tool: "grep", input: { pattern: "^b$", paths: "src" } },
      { tool: "glob", input: { pattern: "*.ts", paths: ["src", "notes"] } },
    ],
  });
  expect(toolCalls[1]!.text).toContain("b.ts");
  expect(toolCalls[2]!.text).toContain(`Name ${copyIn(space, "src")}`);
  await runCopilot(space, { model: "gpt-5.4", steps: [patch("*** Add File: src/c.ts", "+c")] });
  expect(space.read(copyIn(space, "src/b.ts"))).toBe("b");
  expect(["src/b.ts", "src/c.ts"].map(space.exists)).toEqual([false, false]);
});

test("rules cover Copilot's MCP calls, and so do the guards by themselves", async () => {
  const space = await guardedProject();
  const forge = { type: "local", command: "node", args: ["server.cjs"], cwd: space.project, tools: ["*"] };
  writeFiles(space.home, { ".copilot/mcp-config.json": { mcpServers: { forge } } });
  const ruled = await runCopilot(space, { steps: [{ tool: "forge-merge", input: {} }] });
  expect(ruled.toolCalls[0]!.text).toContain("No merges");
  await packedHookpack(space, ["uninstall", "rules"]);
  const { toolCalls } = await runCopilot(space, {
    steps: [
      { tool: "forge-merge", input: {} },
      { tool: "forge-write_file", input: { path: "package-lock.json", content: "[]" } },
      { tool: "forge-delete-repository", input: {} },
    ],
  });
  expect(toolCalls.map(({ text }) => text)).toEqual(
    [/This result held a secret/, /is a lockfile/, /delete-repository deletes through forge/].map((each) =>
      expect.stringMatching(each),
    ),
  );
});
