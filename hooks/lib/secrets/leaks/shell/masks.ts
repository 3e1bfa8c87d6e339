/** Filters that are often used to hide values. Each is tried on the real lines, to see whether it does. */
import { parseArguments } from "../../../shell/arguments.ts";
import { rewrite } from "../lines.ts";
import { compileRegex } from "../../../shell/regex.ts";
import { filtered, firstField, type SecretText, type Inputs } from "./secret-text.ts";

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

const SUBSTITUTION = /(?:^|[;\n])\s*s([^\w\s])((?:\\.|(?!\1)[^\\])*)\1((?:\\.|(?!\1)[^\\])*)\1([gIip]*)/g;

export function sed({ args, input, open }: Inputs): SecretText[] {
  const { operands, values, has } = parseArguments(args, { valued: "-e -f --expression" });
  if (has("-i -I --in-place")) return [];
  const script = has("-e -f --expression") ? values("-e --expression").join("\n") : (operands.shift() ?? "");
  let texts = [...input, ...open(operands)];
  if (texts.length === 0) return texts;
  for (const [, , pattern = "", replacement = "", flags = ""] of script.matchAll(SUBSTITUTION)) {
    const regex = compileRegex(
      pattern,
      has("-E -r") ? "extended" : "basic",
      flags.replace("p", "").toLowerCase(),
    );
    const template = replacement
      .replaceAll("$", "$$$$")
      .replace(/\\(\d)|&/g, (_, group?: string) => `$${group ?? "&"}`);
    const dropsOthers = has("-n") && flags.includes("p");
    const change = (text: string): string =>
      dropsOthers && text.search(regex!) < 0 ? "" : text.replace(regex!, template);
    if (regex) texts = filtered(texts, (lines) => rewrite(lines, change));
  }
  return texts;
}
