/** Walks a documentation site by its sitemap and its links, one request at a time. */
import { unescape } from "node:querystring";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import robotsParser from "robots-parser";
import { messageOf } from "../../system/errors.ts";
import { type Converted, convert } from "./convert.ts";
import { AGENT, download, type Limits, type Received, type Screen } from "./receive.ts";

/** A page, or why it was left out. `waiting` counts the addresses that are known and not yet asked for. */
export type Visit = { address: string; waiting: number } & ({ source: Converted } | { problem: string });

type Robots = ReturnType<typeof robotsParser>;
type Get = (address: string) => Promise<Received>;

const SITEMAP = /\.xml(\.gz)?$/i;
const LOCATION = /<loc>\s*(?:<!\[CDATA\[)?([^<\s]+?)(?:\]\]>)?\s*<\/loc>/g;
const MAX_SITEMAPS = 20;
const NO_PAGE = /\.(png|jpe?g|gif|webp|avif|svg|ico|css|xml|zip|t?gz|mp[34]|woff2?|exe|dmg)$/i;
const PAGE_TYPE = /^(text\/(html|markdown|plain)|application\/(xhtml|pdf))/i;

/** As RFC 9309 has it, a missing robots.txt allows everything and an unreachable one nothing. */
async function readRobots(origin: string, limits: Limits, screen: Screen): Promise<Robots> {
  const address = `${origin}/robots.txt`;
  try {
    return robotsParser(address, new TextDecoder().decode((await download(address, limits, screen)).bytes));
  } catch (error) {
    if (/^the server answered 4(?!29)/.test(messageOf(error))) return robotsParser(address, "");
    throw new Error(`its robots.txt could not be read: ${messageOf(error)}`);
  }
}

/** The pages that these sitemaps list, also through the sitemaps that they name. */
async function listedPages(sitemaps: string[], get: Get, { captureMegabytes }: Limits): Promise<string[]> {
  const read = async (address: string): Promise<string> => {
    const { bytes } = await get(address);
    const maxOutputLength = captureMegabytes * 2 ** 20;
    return String(bytes[0] === 0x1f ? gunzipSync(bytes, { maxOutputLength }) : bytes);
  };
  const queue = new Set(sitemaps);
  const pages: string[] = [];
  for (const address of queue) {
    // Many sites have none, and their links then lead the way.
    const xml = await read(address).catch(() => "");
    for (const [, written] of xml.matchAll(LOCATION)) {
      const found = written!.replaceAll("&amp;", "&");
      if (!xml.includes("<sitemapindex")) pages.push(found);
      else if (queue.size < MAX_SITEMAPS) queue.add(found);
    }
  }
  return pages;
}

const folderOf = (address: string): string => new URL(".", address).href;

/** What the address of each page starts with. Only the links tell a folder, /docs, from a page, /docs/intro. */
function scopeOf(start: string, found: string[]): string {
  const asFolder = start.replace(/\/?(?:[?#].*)?$/, "/");
  return found.some((address) => address.startsWith(asFolder)) ? asFolder : folderOf(start);
}

function placeIn(scope: string, address: string): string {
  return unescape(keyOf(address).slice(scope.length)).replace(/\.html?$/, "");
}

/** `/a`, `/a/`, `/a/index.html` and `/a#part` are one page. */
const keyOf = (address: string): string => address.replace(/(?:\/(?:index\.html?)?)?(?:#.*)?$/, "");

/** Yields every page at or below `start` on its origin. The caller sets the limit, by no longer asking. */
export async function* visitSite(start: string, limits: Limits): AsyncGenerator<Visit> {
  const { origin, pathname } = new URL(start);
  const elsewhere: Screen = (url) =>
    url.origin === origin ? undefined : `it leads to ${url.href}, on another origin`;
  const robots = await readRobots(origin, limits, elsewhere);
  const screen: Screen = (url) =>
    elsewhere(url) ?? (robots.isAllowed(url.href, AGENT) ? undefined : "robots.txt forbids it");
  const delay = robots.getCrawlDelay(AGENT) ?? 0;
  if (delay > limits.captureSeconds)
    throw new Error(`its robots.txt asks for ${delay} s between pages, more than wiki.captureSeconds`);
  const get: Get = (address) => sleep(delay * 1000).then(() => download(address, limits, screen));

  const isSitemap = SITEMAP.test(pathname);
  const first = await get(start);
  const home = first.address!;
  const opening = isSitemap ? undefined : await convert(first, limits);
  const usualSitemaps = [`${folderOf(home)}sitemap.xml`, `${origin}/sitemap.xml`];
  const sitemaps = isSitemap ? [home] : [...robots.getSitemaps(), ...usualSitemaps];
  const found = [...(opening?.links ?? []), ...(await listedPages(sitemaps, get, limits))];
  const scope = isSitemap ? `${origin}/` : scopeOf(home, found);

  const seen = new Set([start, home].map(keyOf));
  const queue: string[] = [];
  const add = (link: string): void => {
    const url = URL.canParse(link) ? new URL(link) : undefined;
    if (!url?.href.startsWith(scope) || NO_PAGE.test(url.pathname) || seen.has(keyOf(url.href))) return;
    seen.add(keyOf(url.href));
    queue.push(url.href.replace(/#.*/, ""));
  };
  found.forEach(add);
  const titles = new Set([opening?.title]);
  if (opening) yield { address: start, waiting: queue.length, source: opening };
  for (let address; (address = queue.shift());) {
    try {
      const received = await get(address);
      // Such as to the sign-in page.
      if (!`${received.address}/`.startsWith(scope)) throw new Error(`it leads to ${received.address}`);
      if (!PAGE_TYPE.test(received.contentType!)) throw new Error("it is not a page");
      const source = await convert(received, limits);
      // Some sites give every page one title.
      if (titles.has(source.title)) source.title = `${placeIn(scope, received.address!)}: ${source.title}`;
      titles.add(source.title);
      if (!isSitemap) source.links?.forEach(add);
      yield { address, waiting: queue.length, source };
    } catch (error) {
      yield { address, waiting: queue.length, problem: messageOf(error) };
    }
  }
}
