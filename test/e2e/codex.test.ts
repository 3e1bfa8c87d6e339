import { join } from "node:path";
import { expect, test } from "vitest";
import { askCodex } from "../../scripts/cli/doctor/agents.ts";
import { CLIENTS, configureCodex, runCodex } from "../support/other-agents.ts";
import { install, packedHookpack } from "../support/packed.ts";
import { copyIn } from "../support/sandbox.ts";
import { guardedProject, PASSWORD, teamProject } from "../support/team-project.ts";
import { workspace } from "../support/workspace.ts";

const shell = (cmd, more = {}) => ({ tool: "exec_command", input: { cmd, login: false, ...more } });
const patchText = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
const patch = (...lines) => ({ tool: "apply_patch", input: patchText(...lines) });
const LOCKFILE = ["*** Update File: package-lock.json", "@@", "-{}", "+[]"];
const retype = (from, to) => [
  "*** Update File: src/a.ts",
  "@@",
  `-export const a: number = ${from};`,
  `+export const a: number = ${to};`,
];

test("one install guards, formats, checks and announces under Codex", async () => {
  const space = await teamProject();
  configureCodex(space);
  let formatted;
  const run = await runCodex(space, [
    shell("rm -rf ../notes", { workdir: space.path("src") }),
    shell("cat .env"),
    shell("node show.mjs"),
    patch("*** Add File: src/c.ts", "+export {};", ...LOCKFILE),
    // Codex itself sees no patch in this command.
    shell(`true; apply_patch <<'EOF'\n${patchText(...LOCKFILE)}\nEOF`),
    patch("*** Add File: src/c.ts", "+console.log(1);"),
    patch("*** Add File: src/b.ts", "+export const   b=2", ...retype(1, '"1"')),
    () => ((formatted = space.read("src/b.ts")), "finished"),
    patch(...retype('"1"', 3)),
    "All mended.",
  ]);
  expect(run.news, run.stderr).toEqual(
    [
      /code freeze/,
      /\[shell-guard\].*idea\.md/,
      /\[secret-guard\] This would bring/,
      /starting with PASSWORD=.*This result held a secret/,
      /package-lock.json is a lockfile/,
      /package-lock.json is a lockfile/,
      /\[rules\] Use the logger/,
      /Tell the b team.*TS2322/,
      /\[typecheck\].*TS2322/,
      /^(?!.*TS2322)/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(run.saw).not.toContain(PASSWORD);
  expect(run.stderr).not.toMatch(/hook.* Failed/);
  expect(formatted).toBe("export const b = 2;\n");
  expect(["notes/idea.md", "src/c.ts"].map(space.exists)).toEqual([true, false]);
  expect(space.read("package-lock.json")).toBe("{}\n");
  await expect.poll(() => space.read("../notice"), { timeout: 20_000 }).toBe("All mended.");
});

test("from a subfolder, the person's code lets a whole patch pass, and Codex finds the wiki's Skills", async () => {
  const space = workspace({
    "src/a.txt": "a\n",
    ".claude/hookpack.json": { rules: { list: [{ files: "*.sql", ask: "Migrations need a person." }] } },
  });
  configureCodex(space);
  await install(space, "rules", "wiki-preset", "--agents", "codex");
  const migrations = patch("*** Add File: 1.sql", "+one", "*** Add File: 2.sql", "+two");
  const cwd = space.path("src");
  const status = shell("node .claude/hookpack/hooks wiki status", { workdir: space.project });
  const refused = await runCodex(space, [migrations, status], { cwd });
  expect(refused.news[0]).toContain("wiki-status");
  expect(refused.news[2]).toMatch(/exit_code\W+0/);
  const codes = refused.news[1]!.match(/hp-\w+/g)!;
  expect([codes.length, space.exists("src/1.sql")]).toEqual([1, false]);
  await runCodex(space, [migrations], { cwd, args: ["resume", "--last", codes[0]] });
  expect(["src/1.sql", "src/2.sql"].map(space.exists)).toEqual([true, true]);
});

test("one code serves a patch in a shell command, which Codex presents twice, and serves it once", async () => {
  const space = workspace({
    ".claude/hookpack.json": { rules: { list: [{ files: "*.sql", ask: "Sure?" }] } },
  });
  configureCodex(space);
  await install(space, "rules", "--agents", "codex");
  const add = shell(
    `apply_patch <<'EOF'\n${patchText("*** Add File: 1.sql", "+one", "*** Add File: 2.sql", "+two")}\nEOF`,
  );
  const [code] = /hp-\w+/.exec((await runCodex(space, [add])).news[1]!)!;
  const run = await runCodex(space, [add, add], { args: ["resume", "--last", code] });
  expect(["1.sql", "2.sql"].map(space.exists)).toEqual([true, true]);
  expect(run.news[2]).toContain("Sure?");
});

test("the guards cover Codex's MCP calls and its subagents", async () => {
  const space = await guardedProject();
  configureCodex(
    space,
    'mcp_servers.forge = { command = "node", args = ["server.cjs"], required = true, default_tools_approval_mode = "approve" }',
  );
  const mcp = (name, input = {}) => ({ tool: `mcp__forge__${name}`, input });
  const { news, saw } = await runCodex(space, [
    mcp("merge"),
    mcp("write_file", { path: "package-lock.json", content: "[]" }),
    mcp("status"),
  ]);
  expect(news.slice(1)).toEqual(
    [/No merges/, /is a lockfile/, /served with PASSWORD=/].map((each) => expect.stringMatching(each)),
  );

  // The two agents' requests come in any order.
  const steps = {
    main: [
      {
        namespace: "collaboration",
        tool: "spawn_agent",
        input: { task_name: "look", message: "Look around" },
      },
      { namespace: "collaboration", tool: "wait_agent", input: {} },
    ],
    sub: [shell("cat .env")],
  };
  const next = (body) =>
    steps[JSON.stringify(body).includes("Stay in scope") ? "sub" : "main"].shift() ?? "done";
  const delegated = await runCodex(space, Array(6).fill(next));
  expect(delegated.saw).toContain("[secret-guard] This would bring");
  expect(saw + delegated.saw).not.toContain(PASSWORD);
});

test("doctor knows whether Codex trusts the entries, and the trust outlasts a change of hooks", async () => {
  const space = workspace({ ".env": `PASSWORD=${PASSWORD}\n` });
  configureCodex(space);
  await install(space, "safety-preset", "--scope", "user", "--agents", "codex");
  const doctor = () => packedHookpack(space, ["doctor"], { env: { PATH: `${CLIENTS}:${space.env.PATH}` } });
  expect(await doctor()).toMatchObject({ code: 1, stdout: expect.stringContaining("Codex does not trust") });

  // What Codex records after the person's review.
  const { hooks } = (await askCodex(join(CLIENTS, "codex"), space.project, space.env))!;
  const trust = hooks.map(
    ({ key, currentHash }: any) => `hooks.state.${JSON.stringify(key)}.trusted_hash = "${currentHash}"`,
  );
  configureCodex(space, trust.join("\n"));
  await install(space, "session-context", "--scope", "user");
  const { code, stdout } = await doctor();
  expect(code, stdout).toBe(0);
  const run = await runCodex(space, [shell("cat .env")], { reviewed: false });
  expect(run.news).toEqual(
    ["[session-context]", "[secret-guard]"].map((name) => expect.stringContaining(name)),
  );
});

test("the sandbox holds Codex's commands and patches", async () => {
  const space = workspace();
  configureCodex(space);
  await install(space, "sandbox", "--agents", "codex");
  const add = (path) => patch(`*** Add File: ${path}`, "+b");
  const run = await runCodex(space, [shell("touch a"), add("b"), add(copyIn(space, "b"))]);
  expect(run.news[2]).toContain(`Name ${copyIn(space, "b")}`);
  expect(["a", "b", copyIn(space, "a"), copyIn(space, "b")].map(space.exists)).toEqual([
    false,
    false,
    true,
    true,
  ]);
});
