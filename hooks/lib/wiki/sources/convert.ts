/** Turns what was received into a source. */
import { extname } from "node:path";
import { runInNewContext } from "node:vm";
import { hasCode } from "../../system/errors.ts";
import { declaredName, parsePage } from "../pages/page.ts";
import { plainText } from "../text.ts";
import { type Limits, type Received, tooSlow } from "./receive.ts";
import type { WebPage } from "./html.ts";
import type { NewSource } from "./store.ts";

/** A web page also has its links, those of its menus included. */
export type Converted = NewSource & { links?: string[] };

export const isKeptAsBytes = (name: string): boolean =>
  /\.(pdf|png|jpe?g|gif|webp|avif|docx|xlsx|pptx|epub)$/i.test(name);

const KEPT_AS_MARKDOWN = /^(\.(md|markdown|txt|text|\d+))?$/;
const HTML_START = /^\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)\b/i;
const CHARSET = /charset\s*=\s*["']?([\w-]+)/i;
const EXTENSIONS: [RegExp, string][] = [
  [/^(text\/html|application\/xhtml)/i, ".html"],
  [/^text\/markdown/i, ".md"],
  [/^application\/(?:\S+\+)?(json|pdf)\b|^image\/(png|jpeg|gif|webp|avif)/i, ".$1$2"],
];

function extensionOf({ name, contentType = "", bytes }: Received): string {
  for (const [type, extension] of EXTENSIONS) {
    const matched = type.exec(contentType)?.[0];
    if (matched) return matched.replace(type, extension).toLowerCase();
  }
  const own = /\.[a-z\d]{1,10}$/i.exec(extname(name))?.[0].toLowerCase() ?? "";
  if (/^\.x?html?$/.test(own) || (!own && HTML_START.test(bytes.toString("utf8", 0, 500)))) return ".html";
  return KEPT_AS_MARKDOWN.test(own) ? ".md" : own;
}

/** In a browser's order: a byte order mark, the server's header, then the page's own tags. */
function charsetOf({ bytes, contentType = "" }: Received, isHtml: boolean): string {
  if (bytes.toString("hex", 0, 3) === "efbbbf") return "UTF-8";
  const start = isHtml ? bytes.toString("latin1", 0, 2048).replace(/<!--[^]*?-->/g, "") : "";
  const metaTags = start.match(/<meta[^>]*>/gi) ?? [];
  return CHARSET.exec([contentType, ...metaTags].join(" "))?.[1] ?? "UTF-8";
}

function decode(received: Received, isHtml: boolean): string {
  const charset = charsetOf(received, isHtml);
  try {
    const decoder = new TextDecoder(charset, { fatal: true });
    // In one call, Node 20 reads windows-1252 as Latin-1, which makes control characters of “, ” and €.
    const text = decoder.decode(received.bytes, { stream: true }) + decoder.decode();
    if (!text.includes("\0")) return plainText(text);
  } catch {
    // The message below covers an unknown character set as well.
  }
  throw new Error(`it is not ${charset} text, a PDF, an image or an Office file. Save text as UTF-8 first`);
}

async function readable(html: string, { address }: Received, limits: Limits): Promise<WebPage> {
  const { htmlToMarkdown } = await import("./html.ts");
  const work = (): unknown => htmlToMarkdown(html, address);
  try {
    // Only a script's time-out can end work that never yields.
    const timeout = Math.ceil(limits.captureSeconds * 1000);
    return runInNewContext("work()", { work }, { timeout }) as WebPage;
  } catch (error) {
    if (hasCode(error, "ERR_SCRIPT_EXECUTION_TIMEOUT")) throw new Error(tooSlow(limits));
    throw error instanceof RangeError ? new Error("its tags are nested too deeply") : error;
  }
}

function markdownTitle(text: string): string {
  const page = parsePage("", text);
  // A README's heading goes on with its badges.
  return declaredName(page) || (/^\s*# +([^\n[<]+)/.exec(text.slice(page.bodyStart))?.[1] ?? "");
}

export async function convert(received: Received, limits: Limits): Promise<Converted> {
  const { name, origin, bytes } = received;
  // The digits of 2301.12345 or release-1.2 are no extension.
  const stem = name.replace(/(?<=.)\.[a-z][a-z\d]*$/i, "");
  const extension = extensionOf(received);
  if (bytes.length === 0) throw new Error("it is empty");
  if (isKeptAsBytes(extension)) return { title: stem, origin, extension, content: bytes };
  const text = decode(received, extension === ".html");
  if (extension !== ".html" && extension !== ".md") return { title: stem, origin, extension, content: text };
  const page: WebPage =
    extension === ".md"
      ? { title: markdownTitle(text), markdown: text }
      : await readable(text, received, limits);
  const { title, markdown: content, links } = page;
  const firstLine = /\S.*/.exec(content)?.[0];
  if (!firstLine)
    throw new Error("it has no text. If a script draws this page, save it from a browser first");
  // A file called index or README says less than its folder does.
  const named = /^(index|readme)$/i.test(stem) ? origin?.split("/").at(-2) : undefined;
  return { title: title.trim() || named || stem || firstLine, origin, extension: ".md", content, links };
}
