/** Ranks by BM25, with a match in a page's name or description counting for more than one in its body. */
import { redact } from "../../secrets/redact.ts";
import { listFolder } from "../listing.ts";
import { findFrontmatter } from "../pages/frontmatter.ts";
import { readPage, readPlainText, summarise } from "../pages/page.ts";
import { isMarkdown, type Vault } from "../vault.ts";
import { shortLine } from "../text.ts";
import { countIn, searchable, type Term, termsOf } from "./terms.ts";

export interface Hit {
  file: string;
  name: string;
  description: string;
  line: number;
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
const SNIPPET_LENGTH = 200;
const NOT_TEXT = /\.(pdf|png|jpe?g|gif|webp|avif|docx|xlsx|pptx|epub|zip|mp[34]|mov|wav)$/i;
const NAMES = /(?<=^(?:name|title|alias|aliases):).*(?:\n *- .*)*/gm;
const TOPICS = /(?<=^(?:description|tags):).*(?:\n[ -].*)*/gm;

function bonusOf(fileName: string, yaml: string, term: Term): number {
  if (!fileName.includes(term.stem) && !yaml.includes(term.stem)) return 0;
  const presence = (parts: string[] | null): number => Math.min(1, countIn(parts?.join() ?? "", term));
  return Math.max(3 * presence([fileName, ...(yaml.match(NAMES) ?? [])]), 1.5 * presence(yaml.match(TOPICS)));
}

function matchOf(file: string, text: string, terms: Term[]): Match | undefined {
  const { yaml = "", bodyStart } = findFrontmatter(text);
  const fileName = searchable(file.slice(file.lastIndexOf("/") + 1).replace(/\.\w+$/, ""));
  const body = text.slice(bodyStart);
  const counts = terms.map((term) => countIn(body, term));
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

function hitOf(vault: Vault, file: string, score: number, terms: Term[]): Hit {
  const page = readPage(vault, file);
  const { name, description } = summarise(page);
  const [snippet, linesBefore] = snippetOf(page.text.slice(page.bodyStart).normalize("NFC"), terms);
  return {
    file,
    name: shortLine(redact(name), 100),
    description: shortLine(redact(description), 200),
    line: page.text.slice(0, page.bodyStart).split("\n").length + linesBefore,
    snippet,
    score: Number(score.toFixed(3)),
  };
}

/** `folder` is wiki or raw, or a scene of one of them. */
export function search(vault: Vault, query: string, folder: string, limit: number): Hit[] {
  const terms = termsOf(query);
  const isText = folder.startsWith("wiki") ? isMarkdown : (file: string) => !NOT_TEXT.test(file);
  const files = listFolder(vault, folder).files.filter(isText);
  const matches = files.flatMap((file) => matchOf(file, searchable(readPlainText(vault, file)), terms) ?? []);
  const scoreOf = scorer(matches, terms, files.length);
  return matches
    .map((match) => ({ file: match.file, score: scoreOf(match) }))
    .sort((a, b) => b.score - a.score || (a.file < b.file ? -1 : 1))
    .slice(0, limit)
    .map(({ file, score }) => hitOf(vault, file, score, terms));
}
