import { NodeHtmlMarkdown } from "node-html-markdown";
import {
  defaultTreeAdapter as tree,
  type DefaultTreeAdapterTypes as Tree,
  parse,
  serializeOuter,
} from "parse5";

const FURNITURE = /^(head|script|style|noscript|template|svg|iframe|nav|button|select)$/;
const PAGE_FRAME = /^(header|footer|aside)$/;
const WRAPPER = /^(html|body|main|article|section|div|form|center)$/;
const BLOCK = /^(p|h[1-6]|ul|ol|dl|pre|table|blockquote|hr|br)$/;
const BATCH_CHARACTERS = 10_000;
const BATCH_ROWS = 300;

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
  if (node.nodeName === "br") return "\n";
  if ("childNodes" in node) return node.childNodes.map(textOf).join("");
  return "value" in node ? node.value : "";
}

function isFurniture(node: Tree.ChildNode): boolean {
  if (!isElement(node)) return node.nodeName === "#comment";
  if (PAGE_FRAME.test(node.tagName) && node.parentNode?.nodeName === "body") return true;
  return FURNITURE.test(node.tagName) || attribute(node, "role") === "navigation";
}

/** The converter fences only `<pre><code>`, and highlighters write all sorts of other things. */
function asOneCodeBlock(pre: Tree.Element): void {
  const blocks = elementsIn(pre).filter(({ tagName }) => tagName === "code");
  const code = tree.createElement("code", pre.namespaceURI, blocks[0]?.attrs ?? []);
  const children = pre.childNodes.filter((child) => !isFurniture(child));
  const alternatives = children.every(({ nodeName }) => nodeName === "code");
  tree.insertText(
    code,
    children
      .map(textOf)
      .join(alternatives ? "\n\n" : "")
      .trimEnd(),
  );
  pre.childNodes = [code];
}

function tidy(element: Tree.Element, address: string | undefined): void {
  element.childNodes = element.childNodes.filter((child) => !isFurniture(child));
  if (element.tagName === "pre") asOneCodeBlock(element);
  for (const link of element.attrs.filter(({ name }) => name === "href" || name === "src")) {
    if (address && URL.canParse(link.value, address)) link.value = new URL(link.value, address).href;
  }
}

function mainPart(document: Tree.Document): Tree.Element {
  const elements = elementsIn(document);
  const main = elements.find((each) => each.tagName === "main" || attribute(each, "role") === "main");
  const articles = elements.filter(({ tagName }) => tagName === "article");
  const candidates = [main, articles.length === 1 ? articles[0] : undefined];
  // Some pages use these tags for a teaser.
  const third = textOf(document).length / 3;
  return candidates.find((part) => part && textOf(part).length > third) ?? elements[0]!;
}

/** A very long list or table as several, each table under the same first row. */
function portions(block: Tree.Element): Tree.Element[] {
  const isTable = block.tagName === "table";
  if (!isTable && block.tagName !== "ul") return [block];
  const children = block.childNodes.filter(isElement);
  const rows = isTable ? children.flatMap(({ childNodes }) => childNodes.filter(isElement)) : children;
  if (rows.length <= BATCH_ROWS) return [block];
  const header = rows.splice(0, isTable ? 1 : 0);
  return Array.from({ length: Math.ceil(rows.length / BATCH_ROWS) }, (_, index) => ({
    ...block,
    childNodes: [...header, ...rows.slice(index * BATCH_ROWS, (index + 1) * BATCH_ROWS)],
  }));
}

/** The converter's time grows with the square of its input, so it is given a few blocks at a time. */
function batches(parent: Tree.Element, found = [""]): string[] {
  for (const child of parent.childNodes) {
    if (isElement(child) && WRAPPER.test(child.tagName)) {
      found.push("");
      batches(child, found).push("");
      continue;
    }
    if (BLOCK.test(child.nodeName) && found.at(-1)!.length > BATCH_CHARACTERS) found.push("");
    const [first, ...more] = isElement(child) ? portions(child) : [child];
    found[found.length - 1] += serializeOuter(first!);
    found.push(...more.map((portion) => serializeOuter(portion)));
  }
  return found;
}

/** The readable part of a web page. `address` is where it was found, to complete its links. */
export function htmlToMarkdown(html: string, address?: string): { title: string; markdown: string } {
  // The converter's own parser loses its way where a page leaves out end tags, as HTML allows.
  const document = parse(html);
  const elements = elementsIn(document);
  const title = elements.find(({ tagName }) => tagName === "title" || tagName === "h1");
  for (const element of elements) tidy(element, address);
  const converter = new NodeHtmlMarkdown({ bulletMarker: "-", maxConsecutiveNewlines: 2 });
  const parts = batches(mainPart(document)).map((batch) => batch.trim() && converter.translate(batch).trim());
  return { title: title ? textOf(title) : "", markdown: `${parts.filter(Boolean).join("\n\n")}\n` };
}
