/** Each function returns the page's new text. Lines that are right stay as they were written. */
import { parseFields, yamlLines } from "../pages/frontmatter.ts";
import { type Page, stemOf } from "../pages/page.ts";
import { proseOf } from "../pages/prose.ts";
import { shortLine } from "../text.ts";
import { isUnclosed, missingFields, type RequiredField } from "./frontmatter-faults.ts";

const FIELD_LINE = /^([\w-]+): +(\S.*)$/gm;
const WIKILINK = /\[\[[^[\]]+\]\]/g;
const IRREGULAR_TYPES: Record<string, string> = { syntheses: "synthesis", analyses: "analysis" };

export function withYaml({ text, yaml, bodyStart }: Page, fresh: string): string {
  if (yaml === undefined) return `---\n${fresh}---\n\n${text}`;
  return `---\n${fresh}---\n${text.slice(bodyStart)}`;
}

/** The usual slips are a colon in a description, a row of bare links, tabs and pasted no-break spaces. */
export function quoteValues(page: Page): string {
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
  const start = prose.search(/^[^\s#>|!<=*+-]/m);
  if (start < 0) return undefined;
  const paragraph = body.slice(start).split("\n\n", 1)[0]!;
  const unlinked = paragraph.replace(/\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]|\[([^[\]]*)\]\([^()]*\)/g, "$1$2");
  return shortLine(unlinked.split(/(?<=[.!?])\s|(?<=。)/, 1)[0]!, 160);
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
export function fillFields(page: Page): string {
  const missing = missingFields(page).filter((key) => !page.fields[key]);
  if (page.problem || isUnclosed(page) || missing.length === 0) return page.text;
  const inferred = inferredFields(page);
  const keys = missing.filter((key) => inferred[key]);
  if (keys.length === 0) return page.text;
  const kept = (page.yaml ?? "").replace(new RegExp(`^(${keys.join("|")}):.*\n`, "gm"), "");
  const added = Object.fromEntries(keys.map((key) => [key, inferred[key]]));
  const fresh = kept + yamlLines(page.yaml === undefined ? { ...added, sources: [] } : added);
  return parseFields(fresh).problem ? page.text : withYaml(page, fresh);
}
