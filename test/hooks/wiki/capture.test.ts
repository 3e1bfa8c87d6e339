import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { sha256 } from "../../../hooks/lib/system/hash.ts";
import { convert } from "../../../hooks/lib/wiki/sources/convert.ts";
import { htmlToMarkdown } from "../../../hooks/lib/wiki/sources/html.ts";
import { madeUp } from "../../support/credentials.ts";
import { overview, serve, wikiProject } from "../../support/wiki.ts";

const ARTICLE = `<!DOCTYPE html><html><head><title>Queues &amp; jobs</title><style>p{}</style></head><body>
<nav>Menu</nav><main><h1>Queues</h1><p>See <a href="more">more</a>.<script>track()</script>
<pre><code class="language-js">if (a &lt; b) {\n  <span>go</span>();\n}</code></pre>
<table><tr><th>Name</th></tr><tr><td>Redis</td></tr></table></main><footer>Legal</footer></body></html>`;

test("a web page becomes readable Markdown, with its origin and hash", async () => {
  const space = wikiProject();
  const url = await serve((request, response) => {
    if (request.url === "/old") return response.writeHead(302, { location: "/docs/q" }).end();
    response.writeHead(200, { "content-type": "text/html" }).end(ARTICLE);
  });
  const { file } = await space.json(["capture", `${url}/old`, "--scene", "research"]);
  expect(file).toMatch(/^raw\/research\/queues-jobs-\d{4}-\d\d-\d\d\.md$/);
  const [, header, body] = space.get(file).split(/^---\n\n?/m);
  expect(header).toContain(`origin: ${url}/old\n`);
  expect(header).toContain(`sha256: ${sha256(body)}\n`);
  expect(body).toContain(`# Queues\n\nSee [more](${url}/docs/more).`);
  expect(body).toContain("```js\nif (a < b) {\n  go();\n}\n```");
  expect(body).toContain("| Redis |");
  expect(body).not.toMatch(/Menu|Legal|track|DOCTYPE/);
  expect(space.get("log.md")).toContain(`capture | ${file}`);
});

test.for([
  ["<ul><li>one<li>two</ul><p>three<p>four", "- one\n- two\n\nthree\n\nfour\n"],
  ["<div><pre><span>a_b</span> &lt;c&gt;<br>  d\n</pre></div>", "```\na_b <c>\n  d\n```\n"],
  ["<ol><li>one<ul><li>two</ul></ol>", "1. one\n   - two\n"],
  ["<ol><li><p>Run<pre>a\n\n b</pre></ol>", "1. Run\n\n   ```\n   a\n\n    b\n   ```\n"],
  ["<p>A &lt;div&gt; in <code>List&lt;T&gt;</code>", "A \\<div> in `List<T>`\n"],
  [
    '<a href="javascript:go()">Go</a><img src="data:image/png;base64,AAAA">',
    expect.not.stringMatching(/go\(|AAAA/),
  ],
  ["<p><b>注意：</b>请看 <i>this </i>one", "**注意：**请看 *this* one\n"],
  ["<ol start=3><li><input type=checkbox checked>Done</ol>", "3. Done\n"],
  ["<table><tr><th colspan=2>A<th>B<tr><td>1<td>2<td>3</table>", expect.stringContaining("| A | | B |")],
  ["<p>10<sup>6</sup> rows<sup><a href=#n>1</a></sup>", "10^6 rows[1](#n)\n"],
  ["<p>So <math><semantics><mi>x</mi><annotation>x_1</annotation></semantics></math>", "So `x_1`\n"],
  ["<p>So <math><mi>a</mi><mo>=</mo><mn>1</mn></math>", "So `a=1`\n"],
  ["<h2><a id=top></a>Top</h2>", "## Top\n"],
  ["<table><tr><td><h1>Laid out</h1><td><pre>a\nb</pre></table>", "# Laid out\n\n```\na\nb\n```\n"],
  ["<table><tr><th>A<tr><td>one<br>two<p>three</table>", expect.stringMatching(/\| one two three \|/)],
  ["<pre><code>import</code><code>require</code></pre>", "```\nimport\n\nrequire\n```\n"],
  ["<HTML><BODY><H1>Loud</H1><P>text</BODY></HTML>", "# Loud\n\ntext\n"],
  ["<html><head><title>T</title><body><p>No end to the head", "No end to the head\n"],
  [
    "<article>Teaser</article><div>The real text, which is much longer.</div>",
    expect.stringContaining("real text"),
  ],
  [`<div>Menu</div>${" ".repeat(80)}<main>A short page</main>`, "A short page\n"],
])("loose HTML: %s", ([html, markdown]) => expect(htmlToMarkdown(html).markdown).toEqual(markdown));

test("a long page is converted whole and in order", () => {
  const numbers = Array.from({ length: 5000 }, (_, n) => n);
  const { markdown } = htmlToMarkdown(numbers.map((n) => `<p>Part <b>${n}</b></p>`).join(""));
  expect(markdown).toBe(numbers.map((n) => `Part **${n}**\n`).join("\n"));
  const table = htmlToMarkdown(`<table><tr><th>Number${numbers.map((n) => `<tr><td>${n}`).join("")}`);
  expect(table.markdown.match(/\d+/g)!.map(Number)).toEqual(numbers);
});

test("a page is read in the character set that it declares", async () => {
  const space = wikiProject();
  space.write({ "a.html": Buffer.from('<meta charset="iso-8859-1"><p>Café', "latin1") });
  expect(space.get((await space.json(["capture", "a.html"])).file)).toContain("Café");
});

test("the same text is kept once, however it arrives and was saved", async () => {
  const space = wikiProject({ "raw/team/by-hand.md": "Dropped in.\n" });
  space.write({ "a.txt": "\uFEFF笔记\r\ntwo\r\n" });
  const { file } = await space.json(["capture", "-"], { input: "笔记\ntwo\n" });
  expect(file).toMatch(/^raw\/team\/笔记-/);
  expect(await space.json(["capture", "a.txt", "--scene", "other"])).toMatchObject({ file, duplicate: true });
  expect(await space.json(["capture", "-"], { input: "Dropped in.\n" })).toMatchObject({ duplicate: true });
});

test("a PDF and a data file keep their bytes", async () => {
  const space = wikiProject();
  const files = { "a.pdf": Buffer.from("%PDF\0\xff\r\n", "latin1"), "b.csv": Buffer.from("a,b\n") };
  space.write(files);
  for (const [name, bytes] of Object.entries(files)) {
    const { file } = await space.json(["capture", name]);
    expect(readFileSync(space.path(`.llmwiki/${file}`))).toEqual(bytes);
    expect(space.get(".sources.jsonl")).toContain(`"origin":"${name}"`);
  }
});

test("a secret reaches no file of the vault", async () => {
  const space = wikiProject({}, { git: true });
  const url = await serve((_, response) => response.end(`# Key ${madeUp.github}\n`));
  expect(await space.json(["capture", `${url}/a?token=${madeUp.github}`])).toMatchObject({ redacted: true });
  await space.wiki(["log", "note", madeUp.github]);
  space.commit();
  expect(space.git("show").toLowerCase()).not.toContain(madeUp.github.slice(4, 20).toLowerCase());
});

test("what cannot be captured is refused with its cause, and nothing is kept", async () => {
  const space = wikiProject();
  space.write({
    ".claude/hookpack.json": { wiki: { captureMegabytes: 1 } },
    "big.txt": "x".repeat(2 ** 20 + 1),
    "latin.txt": Buffer.from("Café", "latin1"),
    "deep.html": "<span>".repeat(50_000),
    "empty.md": " \n",
    ".env": "A=1",
  });
  const url = await serve((request, response) => {
    if (request.url === "/slow") response.write("part");
    else if (request.url === "/big") response.end("x".repeat(2 ** 21));
    else response.writeHead(404).end();
  });
  const causes = {
    [`${url}/big`]: /larger than 1 MB/,
    [`${url}/gone`]: /404/,
    "big.txt": /larger than 1 MB/,
    "latin.txt": /not UTF-8/,
    "deep.html": /nested too deeply/,
    "empty.md": /no text/,
    ".env": /file of secrets/,
    ".claude": /no document in it/,
    "gone.md": /no such file/,
  };
  for (const [operand, cause] of Object.entries(causes)) {
    expect(await space.wiki(["capture", operand])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(cause),
    });
  }
  expect(await space.wiki(["capture", "big.txt", "--scene", "../out"])).toMatchObject({ code: 2 });
  space.write({ ".claude/hookpack.json": { wiki: { captureSeconds: 1 } } });
  expect((await space.wiki(["capture", `${url}/slow`])).stderr).toContain("longer than 1 s");
  expect(readdirSync(space.path(".llmwiki"))).toEqual(["log.md", "wiki"]);
});

test("a folder's documents and other sources are taken in one call, and one failure stops nothing", async () => {
  const space = wikiProject({}, { git: true });
  space.write({
    ".gitignore": "private.md\ndownloads\n",
    "docs/a.md": "# Alpha\n",
    "docs/api/index.md": "No heading.",
    "docs/empty.md": "",
    ...Object.fromEntries(
      ["private.md", ".hidden/b.md", "node_modules/c.md", "d.ts", "~$open.docx"].map((name) => [
        `docs/${name}`,
        name,
      ]),
    ),
    "downloads/paper.txt": "Text",
  });
  symlinkSync(space.path("docs/private.md"), space.path("docs/link.md"));
  expect((await space.wiki(["capture", "docs", "--limit", "2"])).stderr).toContain("it holds 3 documents");
  const run = await space.wiki(["capture", "docs", "gone.md", "downloads"]);
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining("gone.md: there is no such file") });
  expect(run.stdout).toMatch(/^\[1\/3\] Saved[^]*Left out docs\/empty.md: it is empty[^]*3 sources saved/);
  const names = readdirSync(space.path(".llmwiki/raw/team")).map((name) => name.replace(/-[\d-]+\.md$/, ""));
  expect(names).toEqual(["alpha", "api", "paper"]);
  expect((await space.json(["capture", "."])).sources).toMatchObject([
    { duplicate: true },
    { duplicate: true },
  ]);
});

test("a folder gives nothing that any repository in it ignores, and no file named for secrets", async () => {
  const space = wikiProject({}, { git: true });
  const kept = ["docs/module/a.md", "docs/secrets.md", "docs/tokenizer.txt"];
  const ignored = ["docs/private.md", "docs/own/a.md", "docs/module/notes.md"];
  const named = ["docs/Recovery Codes.pdf", "docs/db_password.txt", "docs/secrets/db.txt"];
  space.write({
    ".gitignore": "private.md\nown/\n",
    "docs/module/.gitignore": "notes.md\n",
    ...Object.fromEntries([...kept, ...ignored, ...named].map((name) => [name, name])),
  });
  space.git("-C", "docs/module", "init");
  space.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},docs/module`);
  const { sources, leftOut } = await space.json(["capture", "docs"]);
  expect(sources.map(({ file }) => space.get(file).split("\n").at(-1))).toEqual(kept);
  expect(leftOut.map(({ address }) => address)).toEqual(named);
});

test("Markdown's escapes hide no secret of a web page from redaction", async () => {
  const space = wikiProject();
  const tail = "q8Zr4LmW2xVb7NcT1yHd6KfJ3s";
  space.write({ "keys.html": `<html><p>Use ${["AIza", "SyB3k-_9P", tail].join("")} here.` });
  const { file, redacted } = await space.json(["capture", "keys.html"]);
  expect([redacted, space.get(file).includes(tail)]).toEqual([true, false]);
});

test("a manual's examples are kept, and what may be a secret is not", async () => {
  const space = wikiProject();
  const examples = [
    'Serializer(key, salt="activate-account")',
    'SECRET_KEY = "secret-key"',
    "OPENAI_API_KEY=your-openai-key",
    "postgres://user:password@localhost/app",
    "Authorization: Bearer YOUR_TOKEN",
  ];
  const secrets = ['salt="q8Zr4LmW2xVb7NcT"', 'password="hunter"', 'JWT_SECRET="sample-river-key"'];
  space.write({ "manual.md": [...examples, ...secrets].join("\n") });
  const { file } = await space.json(["capture", "manual.md"]);
  const hidden = secrets.map((line) => line.replace(/".*"/, '"[redacted]"'));
  expect(space.get(file)).toContain([...examples, ...hidden].join("\n"));
});

test("a name keeps the digits after its dot", async () => {
  const received = { name: "2301.12345", contentType: "application/pdf", bytes: Buffer.from("%PDF") };
  expect((await convert(received, { captureMegabytes: 1, captureSeconds: 1 })).title).toBe("2301.12345");
});

test("a recapture keeps its scene, shows what changed and supersedes the old version", async () => {
  const space = wikiProject();
  const captureAs = (count, ...flags) => {
    space.write({ "spec.md": `# Spec\n\nJobs are retried ${count} times.\n` });
    return space.wiki(["capture", "spec.md", ...flags]).then(({ stdout }) => stdout);
  };
  await captureAs(3, "--scene", "research");
  expect(await captureAs(5)).toMatch(
    /^Saved .llmwiki\/raw\/research\/spec-[^]*-Jobs are retried 3.*\n +\+Jobs are retried 5/,
  );
  const [fresh, old] = (await space.json(["search", "retried"])).hits;
  expect([fresh.supersededBy, old.supersededBy]).toEqual([undefined, fresh.file]);
  expect((await space.json(["status"])).pending).toEqual([fresh.file]);
  expect(await captureAs(3)).toContain("+Jobs are retried 3");
  expect(await captureAs(3)).toContain("Skipped");
});

test("a wrong capture can be removed, unless a page cites it", async () => {
  const space = wikiProject();
  space.write({ "a.md": "# Sign in\n" });
  const { file } = await space.json(["capture", "a.md"]);
  const citing = {
    "wiki/broken.md": `---\nname: a: b\nsources: [${file}]\n---\n`,
    "wiki/home.md": overview("", { sources: [`[[${file}]]`] }),
    "wiki/link.md": overview(`So says [[${file}]].`),
  };
  space.put(citing);
  expect(await space.wiki(["remove", file])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(Object.keys(citing).join(".*")),
  });
  for (const name of Object.keys(citing)) space.put({ [name]: overview() });
  for (const other of ["wiki/home.md", "../a.md"]) expect((await space.wiki(["remove", other])).code).toBe(2);
  const text = space.get(file);
  const { stdout } = await space.wiki(["remove", `.llmwiki/${file}`]);
  expect(readFileSync(/A copy is in (.*)/.exec(stdout)![1]!, "utf8")).toBe(text);
  expect(await space.json(["status"])).toMatchObject({ sources: 0, otherFaults: 0 });
  expect(space.get("log.md")).toContain(`remove | ${file}`);
});

test("a record is not joined to a last line that lacks its end", async () => {
  const space = wikiProject({ ".sources.jsonl": '{"v":1,"file":"raw/team/a.md"}' });
  await space.wiki(["capture", "-"], { input: "Text" });
  expect(space.get(".sources.jsonl")).toMatch(/a.md"}\n{"v":1/);
});

test("agents that write at once lose no log line and no record", async () => {
  const space = wikiProject();
  const agents = Array.from({ length: 8 }, (_, index) => index);
  await Promise.all(
    agents.flatMap((n) => [
      space.wiki(["log", "note", `line\n${n}`]),
      space.wiki(["capture", "-", "--title", "Same"], { input: `Text ${n}` }),
    ]),
  );
  const { entries } = await space.json(["log"]);
  expect(entries).toHaveLength(16);
  for (const n of agents)
    expect(entries).toContainEqual(expect.stringMatching(`^\\[[\\d-]{10}\\] note \\| line ${n}$`));
  expect(space.get(".sources.jsonl").trim().split("\n")).toHaveLength(8);
  expect(readdirSync(space.path(".llmwiki/raw/team"))).toHaveLength(8);
});

test.for([
  ["windows-1252", Buffer.from('<meta charset="windows-1252"><p>\x93Caf\xE9\x94 \x80', "latin1")],
  ["a byte order mark against its tag", Buffer.from('\uFEFF<meta charset="iso-8859-1"><p>“Café” €')],
  [
    "an old tag in a comment",
    Buffer.from('<!-- <meta charset="latin1"> --><meta charset="utf-8"><p>“Café” €'),
  ],
] as const)("a page with %s is read as a browser reads it", async ([, bytes]) => {
  const space = wikiProject();
  space.write({ "a.html": bytes });
  expect(space.get((await space.json(["capture", "a.html"])).file)).toMatch(/---\n\n“Café” €\n$/);
});
