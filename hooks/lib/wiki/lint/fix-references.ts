/** Mends links and citations that can only mean one file. Each function returns the page's new text. */
import { posix } from "node:path";
import { type Link, outlineOf } from "../pages/links.ts";
import { citationsOf, type Page, stemOf } from "../pages/page.ts";
import { slugOf } from "../text.ts";
import { leadsNowhere } from "./link-faults.ts";
import type { Survey } from "./survey.ts";

function relinked(survey: Survey, { written, target }: Link, from: string, file: string): string {
  if (!written.startsWith("[[")) {
    const path = encodeURI(posix.relative(posix.dirname(from), file))
      .replace(/\(/g, "%28")
      .replace(/\)/g, "%29");
    return written.replace(
      /(\]\( *)(?:(<)[^#>]*|[^\s#]*?(?=[\s#]|\)$))/,
      (_, open, angle = "") => open + angle + path,
    );
  }
  const short = stemOf(file);
  const name = survey.linked({ target: short }, from) === file ? short : file.replace(/\.md$/, "");
  return written.replace(target, () => name);
}

/** Keeps the old link text as the label. In a table row its bar is escaped, or it would start a cell. */
function labelled(link: string, { written, target, anchors }: Link, line: string): string {
  const keepsWords = written.startsWith("[[") && !written.includes("|") && anchors.length === 0;
  if (!keepsWords || (slugOf(target) === slugOf(link) && !target.includes(" "))) return link;
  return `${link.slice(0, -2)}${line.trimStart().startsWith("|") ? "\\|" : "|"}${target}]]`;
}

export function linkFixer(survey: Survey): (page: Page) => string {
  return (page) => {
    const { file, text } = page;
    let mended = "";
    let copied = 0;
    for (const link of outlineOf(page).links) {
      const meant = leadsNowhere(survey, link, file) && survey.guess.certain(link.target);
      if (!meant) continue;
      const line = text.slice(text.lastIndexOf("\n", link.start) + 1, link.start);
      mended += text.slice(copied, link.start) + labelled(relinked(survey, link, file, meant), link, line);
      copied = link.start + link.written.length;
    }
    return mended + text.slice(copied);
  };
}

/** A moved source is known by its recorded hash. */
export function citationFixer({ sources, ledger, cited }: Survey): (page: Page) => string {
  const byHash = new Map([...sources].map(([file, hash]) => [hash, file]));
  return (page) => {
    let head = page.text.slice(0, page.bodyStart);
    for (const entry of citationsOf(page)) {
      const { kind, target } = cited(entry, page.file);
      if (kind !== "lost") continue;
      const moved = byHash.get(ledger.get(target)?.hash ?? "");
      if (moved) head = head.replace(entry, () => entry.replace(/(?<=^|\[\[)[^[\]#|]+/, () => moved));
    }
    return head + page.text.slice(page.bodyStart);
  };
}
