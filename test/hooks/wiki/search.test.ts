import { afterAll, expect, test } from "vitest";
import { search } from "../../../hooks/lib/wiki/search/search.ts";
import { findProgram } from "../../../hooks/lib/system/find-program.ts";
import { madeUp } from "../../support/credentials.ts";
import { CONCEPTS, inVault, page, wikiProject, withWiki } from "../../support/wiki.ts";
import { makeWorkspace } from "../../support/workspace.ts";

const pages = {
  retry: page("Retry policy", "# Retry policy\n\nFailed jobs are retried three times."),
  queue: page(
    "Job queue",
    `${"Filler words. ".repeat(40)}The queue has a retry policy and is cached in Redis.`,
  ),
  cities: page("Cities", "Łódź, Tromsø, Gießen, Diyarbakır, Đà Nẵng."),
  cafe: page("Menu", "The café serves crème brûlée."),
  chinese: page("数据库", "我们使用连接池来管理数据库连接。Redis缓存很快。"),
  scattered: page("其他", "接口的连续池化和数据。"),
  japanese: page("メモ", "データベースの接続を再利用する。"),
  thai: page("ไทย", "ระบบฐานข้อมูลทำงานเร็ว"),
  korean: page("메모", "데이터베이스를 사용한다."),
  russian: page("Заметка", "Очередь задач."),
  cpp: page("Engine", "Written in C++ with $(make).", { aliases: ["motor"] }),
  c: page("Driver", `Written in C, to concatenate. Deploy with ${madeUp.github} today.`),
};
const files = Object.fromEntries(
  Object.entries(pages).map(([name, text]) => [`${CONCEPTS}/${name}.md`, text]),
);
const space = withWiki(
  makeWorkspace(inVault({ ...files, "raw/team/a.md": "Zebras migrate." }), { git: false }),
);
const vault = { root: space.path(".llmwiki"), project: space.project, scene: "team" };
const found = (query) =>
  search(vault, query, "wiki", 10).map(({ file }) => file.slice(CONCEPTS.length + 1, -3));
afterAll(space.remove);

test.for([
  ["retry policy", ["retry", "queue"]],
  ["What is the policy on retries?", ["retry", "queue"]],
  ["caching", ["queue"]],
  ["CREME brulee", ["cafe"]],
  ["lodz", ["cities"]],
  ["tromso", ["cities"]],
  ["GIESSEN", ["cities"]],
  ["DIYARBAKIR", ["cities"]],
  ["cre\u0300me", ["cafe"]],
  ["连接池", ["chinese"]],
  ["数据库连接", ["chinese", "scattered"]],
  ["池", ["scattered", "chinese"]],
  ["redis缓存", ["chinese", "queue"]],
  ["接続", ["japanese"]],
  ["ฐานข้อมูล", ["thai"]],
  ["데이터베이스", ["korean"]],
  ["ОЧЕРЕДЬ", ["russian"]],
  ["c++", ["cpp"]],
  ["motor", ["cpp"]],
  ["cat", []],
  ["scene", []],
  [".* [(\\", []],
])("%s finds %j", ([query, expected]) => expect(found(query)).toEqual(expected));

test("a snippet shows the place of the match, and no secret", () => {
  const [queue] = search(vault, "cached", "wiki", 1);
  expect(queue).toMatchObject({ line: 9, snippet: expect.stringMatching(/^….*cached in Redis/) });
  expect(search(vault, "deploy", "wiki", 1)[0].snippet).toContain("Deploy with [redacted] today");
});

test("the command reads a query from standard input, and falls back on the sources", async () => {
  expect((await space.json(["search", "-"], { input: "$(make) 'x'\n" })).hits[0].name).toBe("Engine");
  expect((await space.wiki(["search", "zebra"])).stdout).toContain(".llmwiki/raw/team/a.md:1");
  expect(await space.wiki(["search", "a", "--limit", "x"])).toMatchObject({ code: 2 });
});

function pdf(...texts) {
  const font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${texts.length}/Kids[${texts.map((_, n) => `${3 + 2 * n} 0 R`).join(" ")}]>>`,
    ...texts.flatMap((text, n) => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 99]${font}/Contents ${4 + 2 * n} 0 R>>`,
      `<</Length ${text.length + 28}>>\nstream\nBT /F 12 Tf 9 50 Td (${text}) Tj ET\nendstream`,
    ]),
  ];
  return `%PDF-1.4\n${objects.map((each, n) => `${n + 1} 0 obj\n${each}\nendobj\n`).join("")}trailer<</Root 1 0 R>>\n%%EOF`;
}

test.skipIf(!findProgram("pdftotext"))("a PDF's text is found, with its page", async () => {
  const project = wikiProject({
    "raw/team/paper.pdf": pdf("Opening words", "Zebras migrate"),
    "raw/team/bad.pdf": "%PDF",
  });
  expect(await project.json(["search", "zebra"])).toMatchObject({
    hits: [{ file: "raw/team/paper.pdf", page: 2, snippet: "Zebras migrate" }],
    unread: ["raw/team/bad.pdf"],
  });
});

test("without pdftotext, search names the PDFs that it could not read", async () => {
  const project = wikiProject({ "raw/team/paper.pdf": pdf("Zebras migrate") });
  const { stdout } = await project.wiki(["search", "zebra"], { env: { PATH: project.home } });
  expect(stdout).toMatch(/Nothing matches[^]*pdftotext.*raw\/team\/paper.pdf/);
});

test("a search in a scene that does not exist says so", async () => {
  const searchIn = async (scene) => (await space.wiki(["search", "unheard", "--scene", scene])).stdout;
  expect(await searchIn("taem")).toContain('There is no scene "taem". Did you mean "team"?');
  expect(await searchIn("team")).toBe("Nothing matches.\n");
});
