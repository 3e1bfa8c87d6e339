import { parse, stringify } from "yaml";
import { messageOf } from "../../system/errors.ts";

export type Fields = Record<string, unknown>;

export interface Frontmatter {
  /** The text between the two lines of dashes, if the page has them. */
  yaml?: string;
  bodyStart: number;
}

const FRONTMATTER = /^\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/;
const FIELD = /^([a-z][\w-]{0,99}):(?: +(.*))?$/i;
const ITEM = /^( *)- +(.*)$/;
const SCALAR = /^(?:"([^"\\]*)"|'([^']*)'|([^\s!"#%&'*,:>?@[\]`{|}-](?:(?!: | #|\t).)*(?<![\s:])))$/;
const FLOW_LIST = /^\[([^[\]{}]*)\]$/;

export function findFrontmatter(text: string): Frontmatter {
  const [whole = "", yaml] = FRONTMATTER.exec(text) ?? [];
  return { yaml, bodyStart: whole.length };
}

function scalar(text: string): string | undefined {
  const match = SCALAR.exec(text);
  return match?.[1] ?? match?.[2] ?? match?.[3];
}

function simpleValue(text: string): string | string[] | undefined {
  const inner = FLOW_LIST.exec(text)?.[1];
  if (inner === undefined) return scalar(text);
  const items = inner ? inner.split(/, ?/).map(scalar) : [];
  return items.every((item) => item !== undefined) ? items : undefined;
}

/**
 * Reads one-line texts and lists of them, or gives up. That is nearly all frontmatter, and the full
 * parser alone would take longer on a large vault than a whole lint may.
 */
export function simpleFields(yaml: string): Fields | undefined {
  const fields: Fields = {};
  let list: { key: string; items: string[]; indent?: string } | undefined;
  for (const line of yaml.split("\n")) {
    if (!line) continue;
    const field = FIELD.exec(line);
    if (field) {
      const key = field[1]!;
      const value = field[2] ? simpleValue(field[2]) : "";
      if (value === undefined || key in fields) return undefined;
      fields[key] = value;
      list = field[2] ? undefined : { key, items: [] };
      continue;
    }
    const item = ITEM.exec(line);
    const value = item ? scalar(item[2]!) : undefined;
    if (!list || !item || value === undefined || (list.indent ??= item[1]) !== item[1]) return undefined;
    list.items.push(value);
    fields[list.key] = list.items;
  }
  return fields;
}

function nestsTooDeeply(yaml: string): boolean {
  let depth = 0;
  const brackets = yaml.match(/[[\]{}]/g) ?? [];
  return /(?:[-?] +){50}/.test(yaml) || brackets.some((each) => (depth += "[{".includes(each) ? 1 : -1) > 50);
}

/** Every value is read as text, so a page may be named 1984 or No. */
function anyFields(yaml: string): unknown {
  // Beyond these the parser takes seconds, or overflows the stack.
  if (yaml.length > 50_000) throw new Error("it is longer than 50,000 characters");
  if (nestsTooDeeply(yaml)) throw new Error("it is nested more than 50 deep");
  return parse(yaml, { schema: "failsafe", logLevel: "error" }) ?? {};
}

export function parseFields(yaml: string): { fields: Fields; problem?: string } {
  try {
    const value: unknown = simpleFields(yaml) ?? anyFields(yaml);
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
