import type { SimpleCommand } from "../../../shell/analysis.ts";
import { parseArguments } from "../../../shell/arguments.ts";
import { readSed } from "../../../shell/programs/filters.ts";
import { resolveFrom } from "../../../system/paths.ts";
import { type Line, linesOf, rewrite } from "../lines.ts";
import type { Secrets, SecretSource } from "../secrets.ts";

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

// These filters are often used to hide values. Each is tried on the real lines, to see whether it does.

export function cut({ args, input, open }: Inputs): SecretText[] {
  const { operands, value, has } = parseArguments(args, { valued: "-d -f -c -b --delimiter --fields" });
  const texts = [...input, ...open(operands)];
  const width = /^1?-(\d+)$/.exec(value("-c -b") ?? "")?.[1];
  if (width) return filtered(texts, (lines) => rewrite(lines, (text) => text.slice(0, Number(width))));
  if (value("-f --fields") !== "1") return texts;
  return firstField(texts, value("-d --delimiter") ?? "\t", has("-s --only-delimited"));
}

export function awk({ args, input, open }: Inputs): SecretText[] {
  const { operands, value, values, has } = parseArguments(args, { valued: "-F -v -f -i" });
  if (values("-i").includes("inplace")) return [];
  const program = has("-f") ? "" : (operands.shift() ?? "");
  const texts = [...input, ...open(operands)];
  const prints = program.match(/\bprintf?\b[^;}]*/g) ?? [];
  const showsValue = (print: string): boolean =>
    /^print\s*$|\$(?!1\b)/.test(print.replace(/length\([^)]*\)|\$\d ?(?:[!=]= ?""|\?)/g, ""));
  if (!program.trimEnd().endsWith("}") || prints.length === 0 || prints.some(showsValue)) return texts;
  return prints.some((print) => print.includes("$1"))
    ? firstField(texts, value("-F") ?? /\bFS ?= ?"(.)"/.exec(program)?.[1] ?? " ")
    : [];
}

export function sed({ args, input, open }: Inputs): SecretText[] {
  const { files, has, changes } = readSed(args);
  const texts = has("-i -I --in-place") ? [] : [...input, ...open(files)];
  if (texts.length === 0) return texts;
  return changes().reduce(
    (rest, change) => (change ? filtered(rest, (lines) => rewrite(lines, change)) : rest),
    texts,
  );
}
