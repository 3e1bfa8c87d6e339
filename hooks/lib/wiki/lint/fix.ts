/** `lint --fix`. Each fix returns the page's new text, in which the lines that were right stay as they were written. */
import { posix } from "node:path";
import { listSome } from "../../system/text.ts";
import { appendLog } from "../log.ts";
import { savePage, withFields, withYaml } from "../pages/edit.ts";
import { parseFields, yamlLines } from "../pages/frontmatter.ts";
import { type Link, outlineOf } from "../pages/links.ts";
import { citationsOf, type Page, parsePage, stemOf } from "../pages/page.ts";
import { proseOf } from "../pages/prose.ts";
import { shortLine, slugOf } from "../text.ts";
import type { Vault } from "../vault.ts";
import { isMisencoded, isUnclosed, missingFields, type RequiredField } from "./frontmatter-faults.ts";
import { leadsNowhere } from "./link-faults.ts";
import { findFaults } from "./lint.ts";
import { type Survey, surveyVault } from "./survey.ts";

const FIELD_LINE = /^([\w-]+): +(\S.*)$/gm;
const WIKILINK = /\[\[[^[\]]+\]\]/g;
const IRREGULAR_TYPES: Record<string, string> = { syntheses: "synthesis", analyses: "analysis" };

/** The usual slips are a colon in a description, a row of bare links, tabs and pasted no-break spaces. */
function quoteValues(page: Page): string {
  if (!page.problem || !page.yaml) return page.text;
  const quoted = page.yaml
    .replaceAll("\t", "  ")
    .replaceAll("\u00A0", " ")
    .replace(FIELD_LINE, (line, key: string, value: string) => {
      if (!parseFields(line).problem) return line;
      const onlyLinks = /^[\s,]*$/.test(value.replace(WIKILINK, ""));
      if (onlyLinks) return yamlLines({ [key]: value.match(WIKILINK) }).trimEnd();
      // A list without its closing bracket must not be turned into a string.
      return /^\[[^\]]*$/.test(value) ? line : yamlLines({ [key]: value.trim() }).trimEnd();
    });
  return parseFields(quoted).problem ? page.text : withYaml(page, quoted);
}

function firstSentence(body: string, prose: string): string | undefined {
  const start = prose.search(/^(?!\*+\s|\d+[.)] )[^\s#>|!<=+-]/m);
  if (start < 0) return undefined;
  const paragraph = body.slice(start).split("\n\n", 1)[0]!;
  const unlinked = paragraph.replace(/\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]|\[([^[\]]*)\]\([^()]*\)/g, "$1$2");
  return shortLine(unlinked.split(/(?<=[.!?])\s(?![a-z])|(?<=。)/, 1)[0]!, 160);
}

function inferredFields({ file, text, bodyStart }: Page): Record<RequiredField, string | undefined> {
  const body = text.slice(bodyStart);
  const prose = proseOf(body);
  const [, scene, typeFolder] = file.split("/").slice(0, -1);
  return {
    name: prose.headings[0]?.trim() || stemOf(file),
    description: firstSentence(body, prose.text),
    type: typeFolder && (IRREGULAR_TYPES[typeFolder] ?? typeFolder.replace(/ies$/, "y").replace(/s$/, "")),
    scene,
  };
}

/** Fills in what the page's place and its first lines make plain. */
function fillFields(page: Page): string {
  const missing = missingFields(page).filter((key) => !page.fields[key]);
  if (page.problem || isUnclosed(page) || missing.length === 0) return page.text;
  const inferred = inferredFields(page);
  const keys = missing.filter((key) => inferred[key]);
  if (keys.length === 0) return page.text;
  const added = Object.fromEntries(keys.map((key) => [key, inferred[key]]));
  return withFields(page, page.yaml === undefined ? { ...added, sources: [] } : added) ?? page.text;
}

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

/** Mends the links that can mean only one file. */
function mendLinks(page: Page, survey: Survey): string {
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
}

/** A moved source is known by its recorded hash. */
function mendCitations(page: Page, { ledger, cited }: Survey, byHash: Map<string, string>): string {
  let head = page.text.slice(0, page.bodyStart);
  for (const entry of citationsOf(page)) {
    const { kind, target } = cited(entry, page.file);
    if (kind !== "lost") continue;
    const moved = byHash.get(ledger.get(target)?.hash ?? "");
    if (moved) head = head.replace(entry, () => entry.replace(/(?<=^|\[\[)[^[\]#|]+/, () => moved));
  }
  return head + page.text.slice(page.bodyStart);
}

/** Mends what takes no judgement, and returns the pages that it changed. */
export function fixVault(vault: Vault): string[] {
  const survey = surveyVault(vault);
  const faulty = new Set(findFaults(survey, "vault").map(({ file }) => file));
  const byHash = new Map(Array.from(survey.sources, ([file, hash]) => [hash, file]));
  const fixes = [quoteValues, fillFields, mendCitations, mendLinks];
  const fixed: string[] = [];
  for (const page of survey.pages) {
    if (!faulty.has(page.file) || isMisencoded(vault, page)) continue;
    const { text } = fixes.reduce((draft, fix) => parsePage(page.file, fix(draft, survey, byHash)), page);
    if (text !== page.text && savePage(vault, page, text)) fixed.push(page.file);
  }
  if (fixed.length > 0) appendLog(vault, "lint", `mended ${listSome(fixed)}`);
  return fixed;
}
