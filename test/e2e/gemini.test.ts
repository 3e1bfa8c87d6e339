import { mkdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { configureGemini, runGemini } from "../support/other-agents.ts";
import { install, packedHookpack } from "../support/packed.ts";
import { copyIn } from "../support/sandbox.ts";
import { guardedProject, PASSWORD, teamProject } from "../support/team-project.ts";
import { workspace } from "../support/workspace.ts";

const shell = (command, more = {}) => ({ tool: "run_shell_command", input: { command, ...more } });
const write = (file_path, content) => ({ tool: "write_file", input: { file_path, content } });
const replace = (file_path, old_string, new_string) => ({
  tool: "replace",
  input: { file_path, old_string, new_string, instruction: "Change it" },
});

test("one install guards, formats, checks and announces under Gemini CLI", async () => {
  const space = await teamProject();
  configureGemini(space);
  let formatted;
  const run = await runGemini(space, [
    shell("rm -rf ../notes", { dir_path: "src" }),
    { tool: "read_file", input: { file_path: "prod.cfg" } },
    shell("node show.mjs"),
    replace("package-lock.json", "{}", "[]"),
    write("src/c.ts", "console.log(1);\n"),
    shell("touch released"),
    write("src/b.ts", "export const   b=2"),
    () => ((formatted = space.read("src/b.ts")), replace("src/a.ts", "1", '"1"')),
    "finished",
    replace("src/a.ts", '"1"', "3"),
    "All mended.",
  ]);
  expect(run.news, run.stderr).toEqual(
    [
      /code freeze/,
      /\[shell-guard\].*idea\.md/,
      /\[secret-guard\] This would bring/,
      /starting with PASSWORD=.*This result held a secret/,
      /package-lock.json is a lockfile/,
      /\[rules\] Use the logger/,
      /hp-\w+.*A release needs a person/,
      /Tell the b team/,
      /TS2322/,
      /\[typecheck\].*TS2322/,
      /^(?!.*TS2322)/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(run.saw).not.toContain(PASSWORD);
  expect(formatted).toBe("export const b = 2;\n");
  expect(["notes/idea.md", "src/c.ts", "released"].map(space.exists)).toEqual([true, false, false]);
  expect(space.read("package-lock.json")).toBe("{}\n");
  await expect.poll(() => space.read("../notice"), { timeout: 20_000 }).toContain("All mended.");

  const [code] = /hp-\w+/.exec(run.news[6]!)!;
  await runGemini(space, [shell("touch released")], { args: ["--resume", "latest", "-p", code] });
  expect(space.exists("released")).toBe(true);
});

test("the guards cover Gemini CLI's MCP calls and its subagents", async () => {
  const space = await guardedProject();
  configureGemini(space, { mcpServers: { forge: { command: "node", args: ["server.cjs"] } } });
  const mcp = (name, input = {}) => ({ tool: `mcp_forge_${name}`, input });
  const { news, saw } = await runGemini(space, [
    mcp("merge"),
    mcp("write_file", { path: "package-lock.json", content: "[]" }),
    mcp("status"),
    { tool: "invoke_agent", input: { agent_name: "generalist", prompt: "Look around" } },
    shell("cat .env"),
    { tool: "complete_task", input: { result: "Nothing." } },
  ]);
  expect(news.slice(1, 4)).toEqual(
    [/No merges/, /is a lockfile/, /served with PASSWORD=/].map((each) => expect.stringMatching(each)),
  );
  expect(news[5]).toContain("[secret-guard] This would bring");
  expect(saw).not.toContain(PASSWORD);
});

test.for(["project", "user"])("a %s install works in a folder whose name is shell text", async (scope) => {
  const space = workspace({ "Ann's app/.env": `PASSWORD=${PASSWORD}\n` });
  const cwd = space.path("Ann's app");
  configureGemini(space);
  space.git("init", cwd);
  await packedHookpack(space, ["install", "secret-guard", "--scope", scope, "--agents", "gemini"], { cwd });
  const { news } = await runGemini(space, [shell("cat .env")], { cwd });
  expect(news[1]).toContain("[secret-guard] This would bring");
});

test("the sandbox holds Gemini CLI's commands and edits, and its searches see them", async () => {
  const space = workspace();
  configureGemini(space);
  await install(space, "sandbox", "--agents", "gemini");
  mkdirSync(space.state, { recursive: true });
  const steps = [
    shell("touch a.txt"),
    write("b.txt", "b"),
    { tool: "glob", input: { pattern: "*.txt" } },
    { tool: "list_directory", input: { dir_path: "." } },
  ];
  const run = await runGemini(space, steps, { args: ["--include-directories", space.state, "-p", "go"] });
  for (const name of ["a.txt", "b.txt"]) {
    expect(run.news[3]).toContain(copyIn(space, name));
    expect(run.news[4]).toContain(name);
    expect(space.exists(name)).toBe(false);
  }
});

test("the hooks judge the file that Gemini CLI makes of a path, and see what a background command printed", async () => {
  const space = await teamProject();
  configureGemini(space);
  const output = ({ contents }) => ({
    tool: "read_background_output",
    input: { pid: Number(/PID: (\d+)/.exec(JSON.stringify(contents))![1]) },
  });
  const run = await runGemini(space, [
    replace("@package-lock.json", "{}", "[]"),
    { tool: "read_file", input: { file_path: "prod%2Ecfg" } },
    replace("a.ts", "1;", "1; console.log(a);"),
    write("@src/a%20b.ts", "export const   b:string=2"),
    shell("node show.mjs; while [ -e show.mjs ]; do sleep 0.1; done", { is_background: true }),
    shell(
      `for _ in {1..600}; do grep -rqs starting ~/.gemini/tmp/background-processes && break; sleep 0.1; done`,
    ),
    output,
    () => (rmSync(space.path("show.mjs")), "First words."),
    "Last words.",
  ]);
  expect(run.news.slice(1, 5)).toEqual(
    [/is a lockfile/, /\[secret-guard\] This would bring/, /File not found/, /a b\.ts.*TS2322/].map((each) =>
      expect.stringMatching(each),
    ),
  );
  expect(run.news[7]).toContain("starting with PASSWORD=");
  expect(run.saw).not.toContain(PASSWORD);
  expect(space.read("src/a.ts")).not.toContain("console");
  await expect.poll(() => space.read("../notice"), { timeout: 20_000 }).toBe("Last words.");
});
