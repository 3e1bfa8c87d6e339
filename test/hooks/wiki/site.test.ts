import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { visitSite } from "../../../hooks/lib/wiki/sources/site.ts";
import { serve, wikiProject } from "../../support/wiki.ts";

const html = (title, ...links) =>
  `<title>${title}</title><nav>${links.map((link) => `<a href="${link}">Go</a>`).join("")}</nav><p>About ${title}`;
const sitemap = (tag, ...addresses) =>
  `<${tag}>${addresses.map((each) => `<loc>${each}</loc>`).join("")}</${tag}>`;

/** A page is its text, a status, or `{ to }` for a redirect. */
async function site(pagesAt) {
  const asked: string[] = [];
  const url = await serve(({ url: path }, response) => {
    asked.push(path);
    const answer = pagesAt(url)[path] ?? 404;
    if (typeof answer === "number") response.writeHead(answer).end();
    else if (answer.to) response.writeHead(302, { location: answer.to }).end();
    else response.writeHead(200, { "content-type": "text/html" }).end(answer);
  });
  return { url, asked };
}

async function visited(address) {
  const found: string[] = [];
  for await (const visit of visitSite(address, { captureMegabytes: 1, captureSeconds: 5 }))
    found.push("source" in visit ? visit.source.title : visit.problem);
  return found;
}

test("it follows menus and the sitemap, and asks for nothing forbidden or elsewhere", async () => {
  const other = await site(() => ({}));
  const { url, asked } = await site((self) => ({
    "/robots.txt": `\uFEFFUser-agent: *\r\nDisallow: /docs/private\r\nSitemap: ${self}/maps.xml\r\nSitemap: ${other.url}/map.xml`,
    "/maps.xml": sitemap("sitemapindex", `${self}/map.xml.gz`),
    "/map.xml.gz": gzipSync(
      sitemap("urlset", `${self}/docs/unlinked`, `${self}/blog`, `${other.url}/docs/x`),
    ),
    "/docs": { to: "/docs/" },
    "/docs/": html(
      "Home",
      "a#top",
      "a/",
      "index.html",
      "logo.png",
      "private",
      "away",
      "around",
      "/blog",
      other.url,
    ),
    "/docs/a": html("A", "b", "."),
    "/docs/b": html("B"),
    "/docs/unlinked": html("Unlinked"),
    "/docs/away": { to: `${other.url}/docs/` },
    "/docs/around": { to: "/docs/private/x" },
  }));
  const forbidden = "robots.txt forbids it";
  const away = expect.stringContaining("another origin");
  expect(await visited(`${url}/docs`)).toEqual(["Home", "A", forbidden, away, forbidden, "Unlinked", "B"]);
  expect(asked.join()).not.toMatch(/private|blog|png/);
  expect(other.asked).toEqual([]);
});

test("it can start at one page of a manual, or at a sitemap", async () => {
  const { url } = await site((self) => ({
    "/docs/intro": html("Intro", "more", "/pricing"),
    "/docs/more": html("More"),
    "/only.xml": sitemap("urlset", `${self}/docs/intro`),
  }));
  expect(await visited(`${url}/docs/intro`)).toEqual(["Intro", "More"]);
  expect(await visited(`${url}/only.xml`)).toEqual(["Intro"]);
});

test("pages of one title are named by their place, and a redirect out of the manual is left out", async () => {
  const { url } = await site(() => ({
    "/docs/": html("Manual", "api/index.html", "日本語.html", "admin"),
    "/docs/api/index.html": html("Manual"),
    [encodeURI("/docs/日本語.html")]: html("Manual"),
    "/docs/admin": { to: "/login" },
    "/login": html("Sign in"),
  }));
  expect(await visited(`${url}/docs/`)).toEqual([
    "Manual",
    "api: Manual",
    "日本語: Manual",
    `it leads to ${url}/login`,
  ]);
});

test.for([
  [503, /robots.txt could not be read/],
  ["User-agent: hookpack\nDisallow: /", /robots.txt forbids/],
  ["User-agent: *\nCrawl-delay: 600", /600 s between pages/],
] as const)("with the robots.txt %j it asks for nothing else", async ([robots, cause]) => {
  const { url, asked } = await site(() => ({ "/robots.txt": robots, "/": html("Home") }));
  await expect(visited(url)).rejects.toThrow(cause);
  expect(asked).toEqual(["/robots.txt"]);
});

test("the command shows its progress, and stops at the limit", async () => {
  const { url, asked } = await site(() => ({ "/": html("Home", "a", "b", "c"), "/a": html("A") }));
  const { stdout } = await wikiProject().wiki(["capture", "--site", url, "--limit", "2"]);
  expect(stdout).toMatch(
    /^\[1\/2\] Saved .*home-.*\n\[2\/2\] Saved .*\nStopped at the limit of 2 pages, with 2 more/,
  );
  expect(asked).not.toContain("/b");
});
