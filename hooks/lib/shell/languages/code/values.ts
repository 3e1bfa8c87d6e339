import type { Call } from "../../call.ts";
import { UNKNOWN } from "../../words.ts";

/** What an expression in a script may be. */
export interface Value {
  /** One text; or a list's items, which are also all that a loop's variable may hold. */
  texts: string[];
  /** The dotted name that it goes by: `os.path`, or `Path` for an object that stands for a file. */
  name?: string;
  /** An object literal's properties. */
  fields?: Map<string, Value>;
}

/** What one script has done so far. */
export interface Script {
  call: Call;
  /** Its own arguments, from the first one after the code. */
  args: string[];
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
}

export interface Invocation {
  script: Script;
  /** The texts of each positional argument. A `Path` comes first in a call of its own method. */
  args: string[][];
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

const MAX_TEXTS = 5000;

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

export function union(values: Value[]): string[] {
  const texts = values.flatMap((value) => value.texts);
  return texts.length > MAX_TEXTS ? [UNKNOWN] : texts;
}

export function joinPaths(left: string, right: string): string {
  return /^(?:\/|[a-z]:[\\/])/i.test(right) ? right : `${left}/${right}`;
}

/** Joins the text of each value to the next. */
export function joinValues(values: { texts: string[] }[], join = (a: string, b: string) => a + b): string[] {
  const lists = values.map(({ texts }) => texts);
  return combine(lists, join);
}
