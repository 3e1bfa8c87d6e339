import { NodeHtmlMarkdown } from "node-html-markdown";
import { type HTMLElement, parse } from "node-html-parser";
import * as browserRules from "parse5";

const FURNITURE =
  "head,title,script,style,noscript,template,svg,iframe,nav,button,select,[role=navigation],[hidden]";
const PAGE_FRAME = "body > header, body > footer, body > aside";

function mainPart(document: HTMLElement): HTMLElement {
  const articles = document.querySelectorAll("article");
  const onlyArticle = articles.length === 1 ? articles[0] : undefined;
  const candidates = [document.querySelector("main, [role=main]"), onlyArticle];
  // Some pages use these tags for a teaser.
  return candidates.find((part) => part && part.text.length > document.text.length / 3) ?? document;
}

function makeAbsolute(part: HTMLElement, address: string): void {
  for (const attribute of ["href", "src"]) {
    for (const element of part.querySelectorAll(`[${attribute}]`)) {
      const link = element.getAttribute(attribute)!;
      if (URL.canParse(link, address)) element.setAttribute(attribute, new URL(link, address).href);
    }
  }
}

/** The readable part of a web page. `address` is where it was found, to complete its links. */
export function htmlToMarkdown(html: string, address?: string): { title: string; markdown: string } {
  // The converter's own parser loses its way where a page leaves out end tags, as HTML allows.
  const wellFormed = browserRules.serialize(browserRules.parse(html)).replace(/<!DOCTYPE[^>]*>/, "");
  const document = parse(wellFormed, { blockTextElements: { script: false, style: false, noscript: false } });
  const title = (document.querySelector("title") ?? document.querySelector("h1"))?.text ?? "";
  for (const element of document.querySelectorAll(`${FURNITURE},${PAGE_FRAME}`)) element.remove();
  const part = mainPart(document);
  if (address) makeAbsolute(part, address);
  const markdown = NodeHtmlMarkdown.translate(part.toString(), {
    bulletMarker: "-",
    maxConsecutiveNewlines: 2,
  });
  return { title, markdown: `${markdown}\n` };
}
