/** Ranks by BM25, with a match in a page's name or description counting for more than one in its body. */
import { redact } from "../../secrets/redact.ts";
import { listFolder } from "../listing.ts";
import { findFrontmatter, textField } from "../pages/frontmatter.ts";
import { declaredName, parsePage, readPlainText, stemOf } from "../pages/page.ts";
import { readLedger, successors } from "../sources/ledger.ts";
import { isMarkdown, type Vault } from "../vault.ts";
import { shortLine } from "../text.ts";
import { countIn, searchable, type Term, termsOf } from "./terms.ts";

export interface Hit {
  file: string;
  name: string;
  description: string;
  line: number;
  /** In a PDF. */
  page?: number;
  supersededBy?: string;
  snippet: string;
  score: number;
}

interface Match {
  file: string;
  length: number;
  /** For each term, how often it is in the body and what it earns in the frontmatter. */
  counts: number[];
  bonuses: number[];
}

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
const SUPERSEDED = 0.5;
const SNIPPET_LENGTH = 200;
const NOT_TEXT = /\.(png|jpe?g|gif|webp|avif|docx|xlsx|pptx|epub|zip|mp[34]|mov|wav)$/i;
const NAMES = /(?<=^(?:name|title|alias|aliases):).*(?:\n *- .*)*/gm;
const TOPICS = /(?<=^(?:description|tags):).*(?:\n[ -].*)*/gm;

const isPdf = (file: string): boolean => /\.pdf$/i.test(file);

function bonusOf(fileName: string, yaml: string, term: Term): number {
  if (!fileName.includes(term.stem) && !yaml.includes(term.stem)) return 0;
  const presence = (parts: string[] | null): number => Math.min(1, countIn(parts?.join() ?? "", term));
  return Math.max(3 * presence([fileName, ...(yaml.match(NAMES) ?? [])]), 1.5 * presence(yaml.match(TOPICS)));
}

function matchOf(file: string, text: string, terms: Term[], anyTerm: RegExp): Match | undefined {
  const fileName = searchable(file.slice(file.lastIndexOf("/") + 1).replace(/\.\w+$/, ""));
  // One pass for all terms rules out most files.
  const first = text.search(anyTerm);
  if (first < 0 && !anyTerm.test(fileName)) return undefined;
  const { yaml = "", bodyStart } = findFrontmatter(text);
  const counts = terms.map((term) => countIn(text, term, Math.max(first, bodyStart)));
  const bonuses = terms.map((term) => bonusOf(fileName, yaml, term));
  return counts.some(Boolean) || bonuses.some(Boolean)
    ? { file, length: text.length, counts, bonuses }
    : undefined;
}

function scorer(matches: Match[], terms: Term[], total: number): (match: Match) => number {
  const usualLength = matches.reduce((sum, { length }) => sum + length, 1) / matches.length;
  const worths = terms.map(({ weight }, index) => {
    const holders = matches.filter(({ counts, bonuses }) => counts[index] || bonuses[index]).length;
    return weight * Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
  });
  return ({ length, counts, bonuses }) => {
    const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / usualLength);
    const earned = counts.map(
      (count, index) => (count * (SATURATION + 1)) / (count + damping) + bonuses[index]!,
    );
    const coverage = earned.filter(Boolean).length / terms.length;
    return coverage * earned.reduce((sum, each, index) => sum + each * worths[index]!, 0);
  };
}

/** The line that holds most of the terms, cut to the place where the first of them is. */
function snippetOf(body: string, terms: Term[]): [snippet: string, linesBefore: number] {
  let best = { index: 0, worth: -1, line: "", at: 0 };
  redact(body)
    .split("\n")
    .forEach((line, index) => {
      const text = searchable(line);
      const places = terms.filter((term) => countIn(text, term)).map(({ stem }) => text.indexOf(stem));
      const worth = line.trim() ? places.length + (line.startsWith("#") ? 0 : 0.5) : -1;
      if (worth > best.worth) best = { index, worth, line, at: places.length > 0 ? Math.min(...places) : 0 };
    });
  const start = best.line.length > SNIPPET_LENGTH ? Math.max(0, best.at - 40) : 0;
  const text = best.line.slice(start, start + 2 * SNIPPET_LENGTH).replace(/^[\uDC00-\uDFFF]/, "");
  return [shortLine(start ? `…${text}` : text, SNIPPET_LENGTH), best.index];
}

function hitOf(file: string, text: string, score: number, terms: Term[]): Hit {
  const page = parsePage(file, text);
  const [snippet, linesBefore] = snippetOf(page.text.slice(page.bodyStart).normalize("NFC"), terms);
  const upToSnippet = text.split("\n", linesBefore + 1).join();
  return {
    file,
    name: shortLine(redact(declaredName(page) || stemOf(file)), 100),
    description: shortLine(redact(textField(page.fields, "description")), 200),
    line: page.text.slice(0, page.bodyStart).split("\n").length + linesBefore,
    page: isPdf(file) ? upToSnippet.split("\f").length : undefined,
    snippet,
    score: Number(score.toFixed(3)),
  };
}

function rank(
  files: string[],
  textOf: (file: string) => string,
  query: string,
  limit: number,
  newer?: Map<string, string>,
): Hit[] {
  const terms = termsOf(query);
  const anyTerm = new RegExp(terms.map(({ stem }) => stem.replaceAll("+", "\\+")).join("|"));
  const matches = files
    .map((file) => matchOf(file, searchable(textOf(file)), terms, anyTerm))
    .filter((match) => !!match);
  const scoreOf = scorer(matches, terms, files.length);
  return matches
    .map((match) => ({ file: match.file, score: scoreOf(match) * (newer?.has(match.file) ? SUPERSEDED : 1) }))
    .sort((a, b) => b.score - a.score || (a.file < b.file ? -1 : 1))
    .slice(0, limit)
    .map(({ file, score }) => ({
      ...hitOf(file, textOf(file), score, terms),
      supersededBy: newer?.get(file),
    }));
}

/** Searches the pages. `folder` is `wiki` or `wiki/<scene>`. */
export function search(vault: Vault, query: string, folder: string, limit: number): Hit[] {
  const files = listFolder(vault, "wiki").files.filter(
    (file) => file.startsWith(`${folder}/`) && isMarkdown(file),
  );
  return rank(files, (file) => readPlainText(vault, file), query, limit);
}

/** `folder` is `raw` or `raw/<scene>`. `unread` has the PDFs whose text could not be had. */
export async function searchSources(
  vault: Vault,
  query: string,
  folder: string,
  limit: number,
): Promise<{ hits: Hit[]; unread: string[] }> {
  const all = listFolder(vault, "raw").files;
  const files = all.filter((file) => file.startsWith(`${folder}/`) && !NOT_TEXT.test(file));
  const pdfs = files.filter(isPdf);
  const texts = pdfs.length > 0 ? (await import("../sources/pdf.ts")).pdfTexts(vault, pdfs) : undefined;
  const textOf = (file: string): string =>
    isPdf(file) ? (texts?.get(file) ?? "") : readPlainText(vault, file);
  return {
    hits: rank(files, textOf, query, limit, successors(readLedger(vault), new Set(all))),
    unread: pdfs.filter((file) => !texts?.has(file)),
  };
}
