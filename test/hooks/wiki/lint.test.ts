import { renameSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fixVault } from "../../../hooks/lib/wiki/lint/fix.ts";
import { lint } from "../../../hooks/lib/wiki/lint/lint.ts";
import { inside } from "../../support/decide.ts";
import { CONCEPTS, overview, page, wikiProject, withWiki } from "../../support/wiki.ts";
import { workspace, writeFiles } from "../../support/workspace.ts";

const HOME = "wiki/team/overviews/home.md";
const QUEUE = `${CONCEPTS}/job-queue.md`;
const vaultOf = (space) => ({ root: space.path(".llmwiki"), project: space.project, scene: "team" });
const faultsIn = (space, keeping: any = "private") => inside(space, () => lint(vaultOf(space), keeping));
const kindsIn = async (space) => (await faultsIn(space)).map(({ kind }) => kind);
const fix = (space) => inside(space, () => fixVault(vaultOf(space)));

describe("links", () => {
  const queue = page(
    "The Queue",
    "# Jobs\n\n## Retries: how & when\n\nThree. ^limit\n\n### The `max` flag\n\nOld\n---\n```\n# Not one\n```",
    {
      aliases: ["JQ", "队列"],
      type: "overview",
    },
  );
  const files = {
    [QUEUE]: queue,
    "raw/team/plan v1.2.md": "# Plan\n",
    "assets/Map.png": "",
    [`${CONCEPTS}/cafe\u0301.md`]: overview(),
  };
  const brokenIn = async (text) => kindsIn(wikiProject({ ...files, [HOME]: overview(`# Top\n\n${text}`) }));

  test.for([
    "[[job-queue]] [[JOB-Queue]] [[job-queue.md]] [[ job-queue ]] [[job-queue|the queue]]",
    "[[concepts/job-queue]] [[wiki/team/concepts/job-queue]] [[../concepts/job-queue]]",
    "[[jq]] [[队列]] [[café]] [[plan v1.2#Plan]] [[log]]",
    "[[job-queue#retries how when]] [[job-queue#Jobs#The `max` flag]] [[job-queue#Old]] [[#Top]]",
    "## ⚠️ What’s new — today 🚀\n\n[a](#-whats-new--today-)",
    "## Notes\n\n## Notes\n\n[a](#notes) [b](#notes-1)",
    "[[job-queue#^limit]] ![[job-queue#Jobs]] ![[map.png|300]]",
    "| a |\n| - |\n| [[job-queue\\|queue]] |",
    '[a](../concepts/job-queue.md#retries-how--when) [b](plan%20v1.2.md) [c](<plan v1.2.md> "t") [d](#top)',
    "[a](https://example.com/x_(y)) [b](mailto:a@example.com) [c](../../../../.llmwiki/wiki/.gitkeep)",
    "`[[no]]` and ``a ` [[no]]`` and \\[[no]] and <!-- [[no]] -->",
    "```sh\nif [[ -f x ]]; then\n```\n\n    [[no]]\n\n> ~~~\n> [[no]]\n> ~~~",
  ])("sound: %s", async (text) => expect(await brokenIn(text)).toEqual([]));

  test.for([
    "[[queue]]",
    "[[entities/job-queue]]",
    "[[job-queue#Not one]]",
    "[[job-queue#Old#Jobs]]",
    "[[job-queue#^other]]",
    "![[map]]",
    "[[#Bottom]]",
    "## Notes\n\n## Notes\n\n[a](#notes-2)",
    "[a](gone.md)",
    "- one\n\n    [[gone]]",
    "a ` b\n\n[[gone]] `",
  ])("broken: %s", async (text) => expect(await brokenIn(text)).toEqual(["broken-link"]));

  test.for(["app/[[...slug]]/page.tsx", "src/C#/Main.cs", "F# notes.md"])(
    "%s is cited whole",
    async (path) => {
      const space = wikiProject({ [HOME]: overview("", { sources: [path, `${path}#L1`] }) });
      space.write({ [path]: "" });
      expect(await kindsIn(space)).toEqual([]);
    },
  );

  test("neither the index nor a page's own link saves it from being an orphan", async () => {
    const space = wikiProject({
      [HOME]: overview(),
      [QUEUE]: page("Q", "[[job-queue]]"),
      "index.md": "[[job-queue]]",
    });
    expect(await faultsIn(space)).toMatchObject([
      { kind: "orphan", file: QUEUE, hint: expect.stringContaining(HOME) },
    ]);
    space.put({ [HOME]: page("Home", "[[job-queue]]") });
    expect((await faultsIn(space))[0].hint).toContain("a new overview page, wiki/team/overviews/overview.md");
  });
});

test.for([
  ["Only text.", "has none"],
  ["---\nname: a\n\nText", "closing ---"],
  ["---\nname: a\nname: b\n---\n", "not valid YAML"],
  [page("A").replace("description: ", "description:\u00A0"), "no-break spaces"],
  [`---\na: ${"[".repeat(20_000)}\n---\n`, "nested more than 50"],
  [page("A", "", { scene: undefined }), "scene is missing"],
  [page("A", "", { name: ["a"] }), "name must be text"],
  [page("A", "", { sources: { a: "b" } }), "list of paths"],
  [Buffer.from(page("Café"), "latin1"), "not UTF-8"],
  [Buffer.from(`\uFEFF${page("A")}`, "utf16le"), "not UTF-8"],
])("bad frontmatter %#: $1", async ([text, message]) => {
  const faults = await faultsIn(wikiProject({ [QUEUE]: text }));
  expect(faults).toMatchObject([
    { kind: "frontmatter", message: expect.stringContaining(message as string) },
  ]);
});

test("a vault in memex's form opens as it is", async () => {
  const head = "description: d\nscene: research\nupdated: 2026-04-15";
  const space = withWiki(workspace({}, { git: false }));
  space.put({
    "global/raw/research/post.md": "---\nsource-url: https://example.com/post\n---\nText",
    "global/raw/sessions/chat.md": "Text",
    "global/wiki/research/sources/post.md": `---\nname: Post\ntype: source\n${head}\nsource-url: https://example.com/post\n---\n[[idea]]`,
    "global/wiki/research/concepts/idea.md": `---\ntitle: Idea\ntype: concept\n${head}\nrelated: [[post]]\nsources: [post]\n---\n`,
    "global/index.md": "# My index\n",
  });
  expect(await space.wiki(["lint"])).toMatchObject({ code: 0, stdout: "No faults.\n" });
  expect(await space.json(["status"])).toMatchObject({ pages: 2, pending: ["raw/sessions/chat.md"] });
  await space.wiki(["index"]);
  expect(space.get("global/index.md")).toMatch(
    /^# My index\n[^]*\[\[wiki\/research\/concepts\/idea\|Idea\]\]: d/,
  );
});

describe("sources and staleness", () => {
  const citing = (...sources) => overview("Text.", { sources });

  test("a changed code file makes a page stale, in a clone too, until the page is reviewed", async () => {
    const space = wikiProject({ [HOME]: citing("src/a.ts:12", "https://example.com") });
    space.write({ "src/a.ts": "one\n" });
    await faultsIn(space, "vault");
    space.write({ "src/a.ts": "one\r\n" });
    expect(await kindsIn(space)).toEqual([]);
    space.write({ "src/a.ts": "two\n" });
    rmSync(space.state, { recursive: true });
    expect(await kindsIn(space)).toEqual(["stale"]);
    space.put({ [HOME]: overview("Now two.", { sources: ["src/a.ts"] }) });
    expect(await kindsIn(space)).toEqual(["stale"]);
    expect(await space.json(["review", "home"])).toMatchObject({ reviewed: [HOME], faults: [] });
    rmSync(space.state, { recursive: true });
    expect(await kindsIn(space)).toEqual([]);
    rmSync(space.path("src/a.ts"));
    expect(await kindsIn(space)).toEqual(["missing-source"]);
  });

  test("a review replaces a stamp whose key is in quotes", async () => {
    const space = wikiProject({ [HOME]: overview().replace("---\n", '---\n"reviewed": "2020"\n') });
    expect(await space.json(["review", "home"])).toMatchObject({ faults: [] });
  });

  test("lint without --fix writes nothing to the vault, yet sees a later change", async () => {
    const space = wikiProject({ [HOME]: citing("raw/team/a.md"), "raw/team/a.md": "one" }, { git: true });
    expect(await kindsIn(space)).toEqual([]);
    expect(space.git("status", "--porcelain")).toBe("");
    space.put({ "raw/team/a.md": "two" });
    expect(await kindsIn(space)).toEqual(["stale"]);
  });

  test("an altered or removed source is a fault until it is accepted", async () => {
    const space = wikiProject({ "raw/team/a.md": "one", "raw/team/b.md": "other" });
    await space.wiki(["index"]);
    space.put({ "raw/team/a.md": "two" });
    rmSync(space.path(".llmwiki/raw/team/b.md"));
    expect(await space.wiki(["lint", "--fix"])).toMatchObject({ code: 1 });
    expect(await kindsIn(space)).toEqual(["altered-source", "missing-source"]);
    await space.wiki(["lint", "--accept", ".llmwiki/raw/team/a.md"]);
    expect(await space.wiki(["lint", "--accept", "raw/team/b.md"])).toMatchObject({ code: 0 });
  });

  test("a new capture of the same origin makes the old one's pages stale", async () => {
    const space = wikiProject();
    space.write({ "spec.md": "one" });
    const first = await space.json(["capture", "spec.md"]);
    space.put({ [HOME]: citing(first.file) });
    space.write({ "spec.md": "two" });
    const second = await space.json(["capture", "spec.md"]);
    expect(await space.json(["status"])).toMatchObject({ pending: [second.file], stale: [{ file: HOME }] });
    space.put({ [HOME]: citing(first.file, `[[${second.file}]]`) });
    expect(await space.json(["status"])).toMatchObject({ pending: [], stale: [] });
  });

  test("in a shared vault a code path belongs to the project that cited it", async () => {
    const space = wikiProject({ [HOME]: citing("a.ts", "only-here.ts") });
    writeFiles(space.home, { "one/a.ts": "1", "one/only-here.ts": "", "two/a.ts": "2" });
    const from = (name) =>
      inside(space, () => lint({ ...vaultOf(space), project: `${space.home}/${name}` }, "vault"));
    expect([await from("one"), await from("two"), await from("one")]).toEqual([[], [], []]);
    writeFiles(space.home, { "one/a.ts": "3" });
    expect([await from("two"), await from("one")]).toMatchObject([[], [{ kind: "stale" }]]);
  });

  test("records from a newer format are refused, not misread", async () => {
    const space = wikiProject({ ".sources.jsonl": '<<<<<<< ours\n{"v":2,"file":"raw/a.md"}\n' });
    expect(await space.wiki(["lint"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("newer hookpack"),
    });
  });
});

describe("--fix", () => {
  test.for([
    ["[[Job Queue]]", "[[job-queue|Job Queue]]"],
    ["[[the queue#Jobs|it]] `[[Job Queue]]`", "[[job-queue#Jobs|it]] `[[Job Queue]]`"],
    ["![[job_queue]]", "![[job-queue]]"],
    ["| [[Job Queue]] |", "| [[job-queue\\|Job Queue]] |"],
    ["[q](Job_Queue.md#Jobs)", "[q](../concepts/job-queue.md#Jobs)"],
    ["[[job-queues]] [[C++]]", "[[job-queues]] [[C++]]"],
  ])("%s becomes %s", async ([before, after]) => {
    const space = wikiProject({
      [HOME]: overview(before),
      [QUEUE]: page("The Queue", "# Jobs"),
      [`${CONCEPTS}/c.md`]: page("C"),
    });
    await fix(space);
    expect(space.get(HOME)).toBe(overview(after));
  });

  test.for([
    ["[[Release 12]]", "release-1-2"],
    ["[the old one](docs/old/README.md)", "readme"],
    ["[[old/readme]]", "readme"],
    ["[[.NET]]", "net"],
    ["[[Re-sign]]", "resign"],
  ])("it only suggests a page for %s", async ([link, meant]) => {
    const names = { "release-1-2": "Release 1.2", readme: "Readme", net: "Net", resign: "Resign" };
    const pages = Object.entries(names).map(([stem, name]) => [
      `${CONCEPTS}/${stem}.md`,
      overview("", { name }),
    ]);
    const space = wikiProject({ [HOME]: overview(link), ...Object.fromEntries(pages) });
    expect(await fix(space)).toEqual([]);
    expect(await faultsIn(space)).toMatchObject([
      { kind: "broken-link", hint: `Is ${CONCEPTS}/${meant}.md meant?` },
    ]);
  });

  test("it leaves a link that fits two pages", async () => {
    const space = wikiProject({
      [HOME]: overview("[[Job Queue]]"),
      [QUEUE]: page("A"),
      [`${CONCEPTS}/b.md`]: page("Job queue"),
    });
    expect(await fix(space)).toEqual([]);
  });

  test("it mends frontmatter, and keeps comments, line ends and the byte order mark", async () => {
    const asWindows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    const file = "wiki/team/entities/redis.md";
    const space = wikiProject({
      [file]: "# Redis\n\nHolds the [[job-queue|jobs]]. More.\n",
      [QUEUE]: asWindows(
        "---\n# mine\nname:\ndescription: Rule: retry\nrelated: [[redis]], [[log]]\n---\nText\n",
      ),
    });
    await fix(space);
    expect(space.get(file)).toContain(
      "name: Redis\ndescription: Holds the jobs.\ntype: entity\nscene: team\n",
    );
    expect(space.get(QUEUE)).toBe(
      asWindows(
        '---\n# mine\ndescription: "Rule: retry"\nrelated:\n  - "[[redis]]"\n  - "[[log]]"\nname: job-queue\ntype: concept\nscene: team\n---\nText\n',
      ),
    );
    expect([await kindsIn(space), await fix(space)]).toEqual([[], []]);
  });

  test("it follows a moved source, and a stale page stays stale", async () => {
    const space = wikiProject({
      [HOME]: overview("", { sources: ["raw/team/a.md", "a.ts"] }),
      "raw/team/a.md": "one",
    });
    space.write({ "a.ts": "1" });
    await faultsIn(space, "vault");
    space.write({ "a.ts": "2" });
    renameSync(space.path(".llmwiki/raw/team/a.md"), space.path(".llmwiki/raw/team/b.md"));
    await fix(space);
    expect(space.get(HOME)).toContain("- raw/team/b.md");
    expect(await kindsIn(space)).toEqual(["stale"]);
  });
});

test.for([
  ["1. Install it.\n\nThe steps to a release. More.", "The steps to a release."],
  ["**Queues** hold work, e.g. mail. More.\n\nLater.", '"**Queues** hold work, e.g. mail."'],
])("--fix describes %j by its first whole sentence", async ([text, description]) => {
  const space = wikiProject({ [QUEUE]: text });
  await fix(space);
  expect(space.get(QUEUE)).toContain(`description: ${description}\n`);
});
