import { resolveFrom } from "../../../system/paths.ts";
import type { SimpleCommand } from "../../../shell/analysis.ts";
import type { SecretSource } from "../leak.ts";
import { type Line, linesOf, rewrite } from "../lines.ts";
import type { Secrets } from "../secrets.ts";

/** Secret text on its way through a command line. */
export interface SecretText extends SecretSource {
  lines: Line[];
  /** The command did not name this source, so a search that matches none of its lines shows nothing of it. */
  incidental?: boolean;
  /** The file stands in for a word that only a thorough analysis can work out. */
  guessed?: boolean;
}

/** What a command is given. */
export interface Inputs {
  command: SimpleCommand;
  args: string[];
  input: SecretText[];
  /** Secret text that a substitution has put among its words. */
  substituted: SecretText[];
  /** The variables that hold secrets so far, other than inherited ones. */
  variables: Map<string, SecretText>;
  secrets: Secrets;
  /** The secret files among these words. `-` is standard input. */
  open: (words: string[]) => SecretText[];
}

export function fileText(cwd: string, word: string, secrets: Secrets): SecretText[] {
  const file = secrets.at(resolveFrom(cwd, word));
  return file ? [{ ...file, lines: linesOf(file), incidental: file.kind === "settings file" }] : [];
}

/** Runs a filter over each text, and drops those of which no line is left. */
export function filtered(
  texts: SecretText[],
  filter: (lines: Line[], secret: SecretText) => Line[],
): SecretText[] {
  return texts
    .map((secret) => ({ ...secret, lines: filter(secret.lines, secret) }))
    .filter(({ lines }) => lines.length > 0);
}

/** What is left of each line before the separator. A line without one stays whole, unless `onlySeparated`. */
export function firstField(texts: SecretText[], separator: string, onlySeparated = false): SecretText[] {
  const change = (text: string): string =>
    onlySeparated && !text.includes(separator) ? "" : (text.split(separator)[0] ?? text);
  return filtered(texts, (lines) => rewrite(lines, change));
}
