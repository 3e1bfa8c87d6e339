import type { Call } from "../../call.ts";
import { isKnown, type Maybe, UNKNOWN } from "../../words.ts";

/** What an expression in a script may be. */
export interface Value {
  /** Each text that it may be, or all those of a list's items. */
  texts: string[];
  /** The dotted name that it goes by: `os.path`, or `Path` for an object that stands for a file. */
  name?: string;
  /** An object literal's properties. */
  fields?: Map<string, Value>;
  items?: Value[];
  /** Its order is known, as that of a folder's listing is not. */
  isOrdered?: boolean;
  /** It is just this text, or has just these items. Only such a value can decide a test. */
  isExact?: boolean;
  /** It is a path whose last part is exact, however the rest is spelled. */
  hasExactEnd?: boolean;
  /** The answer of a test. A flag that the script sets itself has none, since unseen code may change it. */
  truth?: Maybe;
}

/** What one script has done so far. */
export interface Script {
  call: Call;
  /** Its own arguments, from the first one after the code. */
  args: string[];
  /** After code in the command line, an option may be the interpreter's or the script's. */
  mayLackOptions?: boolean;
  /** Its own absolute path. Code in the command line has none. */
  file?: string;
  /** A whole program has code that this run never reaches, and single files of its own to tidy away. */
  isWholeProgram?: boolean;
  /** Where it has moved to. */
  folder?: string;
  /** To write a file that it has read is to edit it. */
  read: Set<string>;
  /** The file or the name of the database that it has opened. */
  database?: { file?: string; name?: string };
  /** What is known of the disk may be out of date, as after it has started a program. */
  mayBeStale?: boolean;
  steps: number;
  /** Its calls of `add_argument`. */
  options: Invocation[];
}

export interface Invocation {
  script: Script;
  /** The texts of each positional argument. A `Path` comes first in a call of its own method. */
  args: string[][];
  /** The arguments themselves. */
  values: Value[];
  /** Keyword arguments, and the properties of an options object. */
  fields: Map<string, Value>;
}

export type Perform = (invocation: Invocation) => Value | void;

/**
 * Entries are tried in order. `methods` has spaces between its names, and each name also stands for its `Sync` form.
 * `owner` is tested against the dotted name in front of the method, which is empty for a bare call.
 */
export type Library = [owner: RegExp, methods: string, perform: Perform][];

export const BARE = /^$/;
export const MEMBER = /./;
export const ANY = /^/;

/** Stands for a file's name that does not exist yet. It names nothing to lose, and decides no test. */
export const NEW_NAME = "XXXXXX";

const MAX_TEXTS = 5000;
const MAX_ITEMS = 50_000;

export const UNKNOWN_VALUE: Value = { texts: [UNKNOWN] };

/** Every way to join a text of each list. */
export function combine(lists: string[][], join: (left: string, right: string) => string): string[] {
  return lists.reduce(
    (lefts, rights) => {
      const size = (lefts[0]?.length ?? 0) + (rights[0]?.length ?? 0);
      if (lefts.length * rights.length > MAX_TEXTS || size > 100_000) return [UNKNOWN];
      return lefts.flatMap((left) => rights.map((right) => join(left, right)));
    },
    lists.shift() ?? [UNKNOWN],
  );
}

export const asText = (texts: string[]): Value => ({ texts, name: "String" });
export const exactly = (texts: string[]): Value => ({ ...asText(texts), isExact: true });
export const asPath = (texts: string[]): Value => ({ texts, name: "Path" });
export const answer = (truth: Maybe): Value => ({ ...UNKNOWN_VALUE, truth });

export function union(values: Value[]): string[] {
  const texts = values.flatMap((value) => value.texts);
  return texts.length > MAX_TEXTS ? [UNKNOWN] : texts;
}

export function listOf(items: Value[]): Value {
  return items.length > MAX_ITEMS ? UNKNOWN_VALUE : { texts: union(items), name: "List", items };
}

export const listOfTexts = (texts: string[], make = exactly): Value =>
  listOf(texts.map((text) => make([text])));

/** The value for naming files, but not for deciding a test. */
export const roughly = ({ texts, name, fields, items }: Value): Value => ({ texts, name, fields, items });

/** What a loop over it goes through. */
export function itemsOf(value: Value): Value[] {
  const { items, fields, name } = value;
  return items ?? (fields && !name ? [...fields.keys()].map((key) => exactly([key])) : [value]);
}

/** One value that stands for any of several. */
export function either(values: Value[]): Value {
  if (new Set(values).size === 1) return values[0]!;
  if (values.some(({ items }) => items)) return listOf([...new Set(values.flatMap(itemsOf))]);
  return { texts: [...new Set(union(values))], name: values.find(({ name }) => name)?.name };
}

/** Adds to a list in place, in time that does not grow with its length. */
export function append(list: Value, more: Value[]): void {
  list.isExact = false;
  for (const item of more) {
    // A list that is added to itself doubles each time.
    if (list.items!.push(item) > MAX_ITEMS) return void (list.items = [UNKNOWN_VALUE]);
    if (list.texts.length < MAX_TEXTS) list.texts.push(...item.texts);
    else list.texts[0] = UNKNOWN;
  }
}

export function add(left = UNKNOWN_VALUE, right = UNKNOWN_VALUE): Value {
  return left.items ? listOf(left.items.concat(itemsOf(right))) : { texts: joinValues([left, right]) };
}

/** Whether one text passes with any of `others`. A path has many spellings, so only plain strings are tested. */
export function compare(left: Value, right: Value, passes = (a: string, b: string) => a === b): Value {
  const isPlain = ({ isExact, texts }: Value): unknown => isExact && texts.length === 1 && isKnown(texts[0]!);
  const others = itemsOf(right);
  // Unseen code may fill an empty list.
  const isSure = right.isExact && (right.isOrdered || others.length > 0) && [left, ...others].every(isPlain);
  return answer(isSure ? others.some(({ texts }) => passes(left.texts[0]!, texts[0]!)) : undefined);
}

const concatenate = (left: string, right: string): string => left + right;

export function joinPaths(left: string, right: string): string {
  return /^(?:\/|[a-z]:[\\/])/i.test(right) ? right : `${left}/${right}`;
}

/** Joins the text of each value to the next. */
export function joinValues(values: { texts: string[] }[], join = concatenate): string[] {
  const lists = values.map(({ texts }) => texts);
  return combine(lists, join);
}
