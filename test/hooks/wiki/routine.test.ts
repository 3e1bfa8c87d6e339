import { linkSync, symlinkSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { bash, before, edit, read, tool, write } from "../../../hooks/lib/testing/payloads.ts";
import hook from "../../../hooks/wiki.ts";
import { decide } from "../../support/decide.ts";
import { standalone } from "../../support/run.ts";
import { inVault, page, wikiProject } from "../../support/wiki.ts";
import { makeWorkspace, workspace } from "../../support/workspace.ts";

const PAGES = ".llmwiki/wiki/team";
const WIKI = `node ${standalone("wiki")}`;
const space = makeWorkspace({
  ...inVault({ "wiki/team/a.md": page("A"), "raw/team/a.md": "" }),
  "README.md": "",
  "docs/b.md": "",
  "nested/.claude/hookpack.json": {},
});
symlinkSync(space.path("README.md"), space.path(`${PAGES}/link.md`));
symlinkSync(space.path("docs"), space.path(`${PAGES}/out`));
linkSync(space.path("docs/b.md"), space.path(`${PAGES}/hard.md`));
afterAll(space.remove);

const decisionOn = async (call, fields = {}, where: any = space) =>
  (await decide(where, hook, before(typeof call === "string" ? bash(call) : call, fields))).decision;

test.for([
  write(`${PAGES}/new/页.md`, "New"),
  edit(`${PAGES}/a.md`, "A", "B"),
  `${WIKI} status`,
  `node "${standalone("wiki").replace("/wiki.cjs", "/x/../wiki.cjs")}" wiki lint --fix 2>&1`,
  `${WIKI} search --sources --limit=3 连接池 "two words" '$(a); it'\\''s'`,
  `${WIKI} search - <<'WIKI_TEXT'\n$(touch ran)\nWIKI_TEXT`,
  `${WIKI} log ingest 'a.md into b.md'`,
  `${WIKI} search a | head -20`,
  `${WIKI} lint 2>/dev/null | tail -n 5`,
  `${WIKI} review a`,
  `${WIKI} coverage src`,
])("no prompt: %j", async (call) => expect(await decisionOn(call)).toBe("allow"));

test.for([
  ...[
    "link.md",
    "out/new.md",
    "hard.md",
    "run.sh",
    "CLAUDE.md",
    "x/SKILL.md",
    ".claude/rules/a.md",
    "../../AGENTS.md",
    "../../raw/team/new.md",
  ].map((name) => write(`${PAGES}/${name}`, "New")),
  ...[
    "; touch a",
    " && touch a",
    " | sh",
    " | head -1 ../a",
    " | sh | head",
    " > a",
    " &",
    "\ntouch a",
    " $(touch a)",
    ' "`touch a`"',
    " $A",
    " *",
    " 'open",
  ].map((rest) => `${WIKI} search a${rest}`),
  `${WIKI} search - <<END\n$(touch a)\nEND`,
  `${WIKI} search - <<'END'\na\nEND\ntouch a\nEND`,
  `${WIKI} search ' <<'END'\n'; touch a\nEND`,
  ...[
    "capture a.md",
    "distill",
    "init",
    "remove raw/team/a.md",
    "lint --accept a",
    "index --vault=docs",
    "status '--project' docs",
  ].map((rest) => `${WIKI} ${rest}`),
  `NODE_OPTIONS=--require=./a.js ${WIKI} status`,
  `node -r ./a.js ${standalone("wiki")} status`,
  "node wiki.cjs status",
  tool("Bash", { command: `${WIKI} status`, dangerouslyDisableSandbox: true }),
])("the usual prompt: %j", async (call) => expect(await decisionOn(call)).toBeUndefined());

test("nothing is written in plan mode, and no other project's vault is reached", async () => {
  const plan = { permission_mode: "plan" };
  expect(await decisionOn(write(`${PAGES}/a.md`, ""), plan)).toBeUndefined();
  expect(await decisionOn(`${WIKI} lint --fix`, plan)).toBeUndefined();
  expect(await decisionOn(`${WIKI} lint`, plan)).toBe("allow");
  expect(await decisionOn(`${WIKI} index`, { cwd: space.path("nested") })).toBeUndefined();
});

test.for([
  ["notes", "allow"],
  [".", undefined],
  ["~", undefined],
  ["~/notes", undefined],
  [".claude/commands", undefined],
  [".cursor/rules", undefined],
] as const)("a committed option names %s as the vault", async ([vault, decision]) => {
  const file = `${vault.replace("~", "..")}/wiki/a.md`;
  const project = workspace({ ".claude/hookpack.json": { wiki: { vault } }, "a.txt": "" });
  project.write({ [file]: "" });
  expect(await decisionOn(write(file, "New"), {}, project)).toBe(decision);
});

test("a link makes no other folder a vault, and no other file its log", async () => {
  const linked = workspace({}, { git: false });
  linked.write({ "../notes/wiki/a.md": "" });
  symlinkSync("../notes", linked.path(".llmwiki"));
  expect(await decisionOn(write(".llmwiki/wiki/a.md", ""), {}, linked)).toBeUndefined();
  const project = wikiProject();
  symlinkSync("../README.md", project.path(".llmwiki/index.md"));
  expect(await decisionOn(`${WIKI} index`, {}, project)).toBeUndefined();
});

test.for(["raw", "wiki"])("no command is approved where %s is a link", async (part) => {
  const project = workspace({ [`.llmwiki/${part === "raw" ? "wiki" : "raw"}/a.md`]: "", "private/a.md": "" });
  symlinkSync("../private", project.path(`.llmwiki/${part}`));
  expect(await decisionOn(`${WIKI} search a`, {}, project)).toBeUndefined();
});

test("a committed link leads no search, inbox or record out of the vault", async () => {
  const project = wikiProject({ ".inbox/.keep": "" }, { git: true });
  project.write({ "../notes/diary.md": "Dear diary" });
  const link = (target, file) => {
    symlinkSync(`${project.home}/${target}`, project.path(`.llmwiki/${file}`));
    project.commit();
  };
  link("notes", "wiki/notes");
  link("notes", ".inbox/project");
  expect((await project.json(["search", "--scene", "notes", "diary"])).hits).toEqual([]);
  expect((await project.json(["status"])).inbox).toEqual([]);
  link("notes/diary.md", ".baselines.jsonl");
  expect((await project.wiki(["index"])).stderr).toContain("There is no vault");
  expect(project.read("../notes/diary.md")).toBe("Dear diary");
});

test("the person's shared vault is read and written, and nothing beside it", async () => {
  const project = workspace();
  project.write({
    "../.claude/hookpack.json": { wiki: { vault: "~/notes" } },
    "../notes/wiki/a.md": "",
    "../wiki/a.md": "",
  });
  const at = (file) => `${project.home}/notes/${file}`;
  const decisions = async (...calls) => {
    const all: unknown[] = [];
    for (const call of calls) all.push(await decisionOn(call, {}, project));
    return new Set(all);
  };
  const glob = (pattern) => tool("Glob", { path: at("wiki"), pattern });
  const inside = [read(at("AGENTS.md")), read(at("raw/a.pdf")), write(at("wiki/a.md"), ""), glob("**/*.md")];
  expect(await decisions(...inside)).toEqual(new Set(["allow"]));
  const beside = [read(at("diary.md")), read(at("raw/.env")), read(at(".inbox/other/a.md")), glob("../../*")];
  expect(await decisions(...beside)).toEqual(new Set([undefined]));
  const atTop = (...patterns) =>
    decisions(...patterns.map((pattern) => tool("Glob", { path: at(""), pattern })));
  expect(await atTop("wiki/**/*.md", "raw/*", at("wiki/*"))).toEqual(new Set(["allow"]));
  expect(await atTop("**/*.md", "index.md", "wiki*/*", "!wiki/*", "/*/a")).toEqual(new Set([undefined]));
  expect(await decisions(glob(at("*")), glob("/*"))).toEqual(new Set([undefined]));
  project.write({ "../.claude/hookpack.json": { wiki: { vault: "~" } } });
  expect(await decisionOn(write("../wiki/a.md", ""), {}, project)).toBeUndefined();
});
