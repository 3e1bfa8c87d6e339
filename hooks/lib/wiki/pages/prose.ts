/**
 * Tells a page's prose from its code. A full Markdown parser takes ten times as long as lint may, so
 * this follows only the block rules that settle the question. A test holds it to such a parser.
 */

interface Prose {
  /** As long as the page, with code and comments blanked. */
  text: string;
  headings: string[];
}

/** What a line must start with to stay inside: a quote's mark, or a list item's indentation. */
type Container = ">" | number;

const QUOTE = /^ {0,3}> ?/;
const LIST_MARKER = /^ {0,3}(?:[-*+]|\d{1,9}[.)])(?: {1,4}(?! )| |$)/;
const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^ {0,3}#{1,6}(?: |$)/;
const UNDERLINE = /^ {0,3}(?:=+|-+) *$/;
const RULE = /^ {0,3}([-*_])(?: *\1){2,} *$/;
const ESCAPE_OR_CODE_SPAN = /\\[\\`[]|(`+)(?!`)(?:[^]*?[^`]\1(?!`))?/g;
const HIDDEN = /<!--[^]*?(?:-->|$)|<(pre|code)\b[^]*?(?:<\/\1>|$)|\$\$[^$]*\$\$/g;
const MAX_DEPTH = 50;

const blank = (text: string): string => " ".repeat(text.length);
const isBlank = (text: string): boolean => !/\S/.test(text);

function blankSpans(paragraph: string): string {
  return paragraph.replace(ESCAPE_OR_CODE_SPAN, blank);
}

/** Strips the marks of the open containers that the line stays in, and says how many those are. */
function stayInside(line: string, open: Container[]): [rest: string, depth: number] {
  let rest = line;
  for (const [depth, container] of open.entries()) {
    const indent = rest.search(/[^ ]/);
    const indented = container !== ">" && (indent < 0 || indent >= container);
    const width = indented ? container : container === ">" ? QUOTE.exec(rest)?.[0].length : undefined;
    if (width === undefined) return [rest, depth];
    rest = rest.slice(width);
  }
  return [rest, open.length];
}

function enterContainers(line: string): [rest: string, entered: Container[]] {
  const entered: Container[] = [];
  let rest = line;
  while (entered.length < MAX_DEPTH && !RULE.test(rest)) {
    const mark = (QUOTE.exec(rest) ?? LIST_MARKER.exec(rest))?.[0];
    if (!mark) break;
    entered.push(mark.includes(">") ? ">" : mark.length);
    rest = rest.slice(mark.length);
  }
  return [rest, entered];
}

export function proseOf(markdown: string): Prose {
  const lines: string[] = [];
  const headings: string[] = [];
  let paragraph: string[] = [];
  let open: Container[] = [];
  let fence = "";
  const endParagraph = (): void => {
    if (paragraph.length > 0) lines.push(blankSpans(paragraph.join("\n")));
    paragraph = [];
  };

  for (const line of markdown.split("\n")) {
    const [inner, depth] = stayInside(line.replaceAll("\t", "    "), open);
    const stays = depth === open.length;
    if (fence && stays) {
      if (FENCE.exec(inner)?.[1]?.startsWith(fence) && /^ *[`~]+ *$/.test(inner)) fence = "";
      lines.push(blank(line));
      continue;
    }
    const underlines = stays && paragraph.length > 0 && UNDERLINE.test(inner);
    if (underlines) headings.push(paragraph.join(" "));
    const [rest, entered] = underlines ? [inner, []] : enterContainers(inner);
    fence = FENCE.exec(rest)?.[1] ?? "";
    const isHeading = HEADING.test(rest);
    const standsAlone = underlines || isHeading || isBlank(rest) || RULE.test(rest) || rest.startsWith("|");
    if (paragraph.length > 0 && entered.length === 0 && !fence && !standsAlone) {
      paragraph.push(line);
      continue;
    }
    endParagraph();
    open = [...open.slice(0, depth), ...entered];
    if (isHeading) headings.push(rest.replace(HEADING, ""));
    if (fence || rest.startsWith("    ")) lines.push(blank(line));
    else if (standsAlone) lines.push(blankSpans(line));
    else paragraph.push(line);
  }
  endParagraph();
  return { text: lines.join("\n").replace(HIDDEN, blank), headings };
}
