import { parse, stringify } from "yaml";
import { messageOf } from "../../system/errors.ts";

export type Fields = Record<string, unknown>;

export interface Frontmatter {
  /** The text between the two lines of dashes, if the page has them. */
  yaml?: string;
  bodyStart: number;
}

const FRONTMATTER = /^\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/;

export function findFrontmatter(text: string): Frontmatter {
  const [whole = "", yaml] = FRONTMATTER.exec(text) ?? [];
  return { yaml, bodyStart: whole.length };
}

function nestsTooDeeply(yaml: string): boolean {
  let depth = 0;
  const brackets = yaml.match(/[[\]{}]/g) ?? [];
  return /(?:[-?] +){50}/.test(yaml) || brackets.some((each) => (depth += "[{".includes(each) ? 1 : -1) > 50);
}

/** Text on one line in which YAML gives no character a meaning. */
const PLAIN = /[A-Za-z\d](?:[!"$-9;-~\u00A1-\u2027\u3001-\uD7FF]|[: ](?=[^\s#]))*/.source;
const PLAIN_FIELD = new RegExp(
  `([a-z][\\w-]{0,50}):(?: (${PLAIN})\\n|\\n(( *)- ${PLAIN}\\n(?:\\4- ${PLAIN}\\n)*))`,
  "gy",
);

/** Most frontmatter has only plain values and lists of them. The parser would take most of lint's time for those. */
function plainFields(yaml: string): Fields | undefined {
  const fields: Fields = {};
  let read = 0;
  for (const [whole, key, value, list] of yaml.matchAll(PLAIN_FIELD)) {
    if (key! in fields) return undefined;
    fields[key!] =
      value ??
      list!
        .split("\n")
        .slice(0, -1)
        .map((item) => item.trimStart().slice(2));
    read += whole.length;
  }
  return read === yaml.length ? fields : undefined;
}

/** Every value is read as text, so a page may be named 1984 or No. */
export function parseFields(yaml: string): { fields: Fields; problem?: string } {
  // Beyond these limits the parser takes seconds, or overflows the stack.
  if (yaml.length > 50_000) return { fields: {}, problem: "it is longer than 50,000 characters" };
  if (nestsTooDeeply(yaml)) return { fields: {}, problem: "it is nested more than 50 deep" };
  try {
    const value: unknown = plainFields(yaml) ?? parse(yaml, { schema: "failsafe", logLevel: "error" }) ?? {};
    if (typeof value === "object" && !Array.isArray(value)) return { fields: value as Fields };
    return { fields: {}, problem: "it must be a list of `key: value` lines" };
  } catch (error) {
    return { fields: {}, problem: messageOf(error).replace(/ at line \d[^]*/, "") };
  }
}

export function textField(fields: Fields, key: string): string {
  const value = fields[key];
  return typeof value === "string" ? value.trim() : "";
}

/** An unquoted `[[link]]` is a list within a list to YAML, and one item may stand for a list. */
export function listField(fields: Fields, key: string): string[] {
  const texts = (value: unknown): string[] => {
    if (Array.isArray(value)) return value.flatMap(texts);
    return typeof value === "string" && !/^\s*(null|~)?\s*$/.test(value) ? [value.trim()] : [];
  };
  return texts(fields[key]);
}

export function yamlLines(fields: Fields): string {
  return stringify(fields, { lineWidth: 0, blockQuote: false });
}
