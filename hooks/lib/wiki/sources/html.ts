import { defaultTreeAdapter as tree, type DefaultTreeAdapterTypes as Tree, parse } from "parse5";
import { markdownOf } from "./markdown.ts";

const NOT_CONTENT = /^(head|script|style|noscript|template|svg|iframe|nav|button|select)$/;
const PAGE_FRAME = /^(header|footer|aside)$/;
const TABLE_PART = /^(table|thead|tbody|tfoot|tr|td|th)$/;
const FITS_NO_CELL = /^(table|pre|h[1-6])$/;
const BREAKS_LINE = /^(br|hr|p|div|[uod]l|li|d[td]|blockquote)$/;

export interface WebPage {
  title: string;
  markdown: string;
  links?: string[];
}

const isElement = (node: Tree.Node): node is Tree.Element => "tagName" in node;

function attribute({ attrs }: Tree.Element, wanted: string): string | undefined {
  return attrs.find(({ name }) => name === wanted)?.value;
}

function elementsIn({ childNodes }: Tree.ParentNode, found: Tree.Element[] = []): Tree.Element[] {
  for (const child of childNodes.filter(isElement)) {
    found.push(child);
    elementsIn(child, found);
  }
  return found;
}

function textOf(node: Tree.Node): string {
  if ("childNodes" in node) return node.childNodes.map(textOf).join("");
  return "value" in node ? node.value : "";
}

function isClutter(node: Tree.ChildNode): boolean {
  if (!isElement(node)) return node.nodeName === "#comment";
  if (PAGE_FRAME.test(node.tagName) && node.parentNode?.nodeName === "body") return true;
  return NOT_CONTENT.test(node.tagName) || attribute(node, "role") === "navigation";
}

/** A table that only lays a page out becomes a run of blocks. Tables within it are judged by themselves. */
function flatten(part: Tree.Element): void {
  part.tagName = "div";
  for (const child of part.childNodes.filter(isElement)) {
    if (child.tagName !== "table" && TABLE_PART.test(child.tagName)) flatten(child);
  }
}

function retagTable(table: Tree.Element): void {
  const parts = elementsIn(table);
  if (parts.some(({ tagName }) => FITS_NO_CELL.test(tagName))) return flatten(table);
  // A cell has only one line.
  for (const part of parts.filter(({ tagName }) => BREAKS_LINE.test(tagName))) {
    part.tagName = "span";
    part.childNodes.unshift(tree.createTextNode(" "));
    tree.insertText(part, " ");
  }
}

/** Gives an element that Markdown would garble a tag that it can show. */
function retag(element: Tree.Element): void {
  const { tagName, childNodes } = element;
  const target = tagName === "a" ? "href" : tagName === "img" ? "src" : undefined;
  if (target && !attribute(element, target)) element.tagName = "span";
  if (tagName === "table") retagTable(element);
  // Or ten to the sixth would read as 106. A footnote's mark starts with a link instead.
  if (tagName === "sup" && childNodes[0]?.nodeName === "#text") childNodes.unshift(tree.createTextNode("^"));
  // A formula would be dropped. Its annotation has the TeX.
  if (tagName === "math") {
    element.tagName = "code";
    element.childNodes = (
      elementsIn(element).find((each) => each.tagName === "annotation") ?? element
    ).childNodes;
  }
  // Several <code> in one <pre> are tabs, such as one example in two languages. Keep them apart.
  if (tagName === "pre" && childNodes.every(({ nodeName }) => nodeName === "code"))
    for (const code of childNodes.filter(isElement).slice(1)) code.tagName = "p";
}

function tidy(element: Tree.Element, address: string | undefined): void {
  element.childNodes = element.childNodes.filter((child) => !isClutter(child));
  // Drop `javascript:` links, and `data:` images, which would fill pages with Base64.
  element.attrs = element.attrs.filter(({ value }) => !/^\s*(?:javascript|data):/i.test(value));
  for (const link of element.attrs.filter(({ name }) => name === "href" || name === "src")) {
    if (address && URL.canParse(link.value, address)) link.value = new URL(link.value, address).href;
  }
  retag(element);
}

function mainPart(document: Tree.Document): Tree.Element {
  const elements = elementsIn(document);
  const main = elements.find((each) => each.tagName === "main" || attribute(each, "role") === "main");
  const articles = elements.filter(({ tagName }) => tagName === "article");
  const candidates = [main, articles.length === 1 ? articles[0] : undefined];
  const sizeOf = (node: Tree.Node): number => textOf(node).replace(/\s+/g, "").length;
  // Some pages use these tags for a teaser.
  const third = sizeOf(document) / 3;
  return candidates.find((part) => part && sizeOf(part) > third) ?? elements[0]!;
}

/** The readable part of a web page. `address` is where it was found, to complete its links. */
export function htmlToMarkdown(html: string, address?: string): WebPage {
  // Without a doctype, a table would stay inside the paragraph before it.
  const document = parse(`<!DOCTYPE html>${html}`);
  const elements = elementsIn(document);
  const title = elements.find(({ tagName }) => tagName === "title" || tagName === "h1");
  const hrefsOf = (tag: string): string[] =>
    elements.flatMap((each) => (each.tagName === tag && attribute(each, "href")) || []);
  const [base = ""] = hrefsOf("base");
  const start = URL.canParse(base, address) ? new URL(base, address).href : address;
  for (const element of elements) tidy(element, start);
  return { title: title ? textOf(title) : "", markdown: markdownOf(mainPart(document)), links: hrefsOf("a") };
}
