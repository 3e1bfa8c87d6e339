/** Filters that are often used to hide values. Each is tried on the real lines, to see whether it does. */
import { parseArguments } from "../../../shell/arguments.ts";
import { readSed } from "../../../shell/programs/filters.ts";
import { rewrite } from "../lines.ts";
import { filtered, firstField, type Inputs, type SecretText } from "./secret-text.ts";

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
