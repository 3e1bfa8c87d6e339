import { resolveFrom } from "../../../system/paths.ts";
import type { SimpleCommand } from "../../../shell/analysis.ts";
import { type Line, linesOf, rewrite } from "../lines.ts";
import type { Secrets } from "../secrets.ts";

/** Secret text on its way through a command line. */
export interface Leak {
  /** Where it comes from, for a message. */
  name: string;
  instead: string;
  lines: Line[];
  /** The text was not asked for by name, so a later search may well drop all of it. */
  incidental?: boolean;
  /** The file was a guess, for a word that only a closer analysis can tell. */
  guessed?: boolean;
}

/** What a command is given. */
export interface Reading {
  command: SimpleCommand;
  args: string[];
  input: Leak[];
  /** Secret text that a substitution has put among its words. */
  substituted: Leak[];
  /** The variables that hold secrets so far, other than inherited ones. */
  variables: Map<string, Leak>;
  secrets: Secrets;
  /** The secret files among these words. `-` is standard input. */
  open: (words: string[]) => Leak[];
}

export function fileLeak(cwd: string, word: string, secrets: Secrets): Leak[] {
  const file = secrets.at(resolveFrom(cwd, word));
  return file ? [{ ...file, lines: linesOf(file), incidental: file.mixed }] : [];
}

/** The leaks of which something is left. */
export function filtered(leaks: Leak[], filter: (lines: Line[], leak: Leak) => Line[]): Leak[] {
  return leaks
    .map((leak) => ({ ...leak, lines: filter(leak.lines, leak) }))
    .filter(({ lines }) => lines.length > 0);
}

/** What is left of each line before the separator. A line without one stays whole, unless `onlySeparated`. */
export function firstField(leaks: Leak[], separator: string, onlySeparated = false): Leak[] {
  const change = (text: string): string =>
    onlySeparated && !text.includes(separator) ? "" : (text.split(separator)[0] ?? text);
  return filtered(leaks, (lines) => rewrite(lines, change));
}
