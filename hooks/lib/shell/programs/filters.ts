/**
 * Filters of lines. Where one is not worked out exactly but can only leave lines out, it passes all
 * of them on, so that what follows is judged by the worst case.
 */
import { runInNewContext } from "node:vm";
import { ignoringErrors } from "../../system/errors.ts";
import { parseArguments } from "../arguments.ts";
import { compileRegex } from "../regex.ts";
import type { Call } from "../handler.ts";
import { anyOf, isKnown, UNKNOWN } from "../words.ts";

export function printLines(call: Call, lines: readonly string[]): void {
  call.print(lines.map((line) => `${line}\n`).join(""));
}

/** `change` gets the lines of the files, or of standard input. It runs only if its result is needed. */
export function filter(call: Call, files: string[], change: (lines: string[]) => string[] | undefined): void {
  if (call.command.stdout.to === "shown") return;
  const lines = call.ifNeeded(() => {
    const text =
      files.length > 0 ? files.map((file) => call.readFile(file) ?? UNKNOWN).join("") : call.input(true);
    if (text === undefined || !isKnown(text)) return undefined;
    return withTimeLimit(() => change(text === "" ? [] : text.replace(/\n$/, "").split("\n")));
  });
  if (lines) printLines(call, lines);
}

/** A user's regular expression may take for ever. */
export function withTimeLimit<Value>(work: () => Value): Value | undefined {
  return ignoringErrors(() => runInNewContext("work()", { work }, { timeout: 300 }) as Value);
}

export function headOrTail(call: Call): void {
  const { operands, has, value } = call.parse("-n -c");
  const isOneLine = has("-1") || value("-n") === "1";
  if (!has("-c")) filter(call, operands, (lines) => (isOneLine && lines.length > 1 ? [anyOf(lines)] : lines));
}

export function sort(call: Call): void {
  const { operands, has, value } = call.parse("-o -k -t -S -T --output");
  const output = value("-o --output");
  if (output !== undefined) call.affect(operands.includes(output) ? "edit" : "overwrite", output);
  else if (call.command.name !== "uniq" || !has("-c")) filter(call, operands, (lines) => lines);
}

function substitute(script: string, extended: boolean, lines: string[]): string[] | undefined {
  const [pattern, replacement, flags, ...rest] = script.slice(2).split(script[1]!);
  if (!script.startsWith("s") || rest.length > 0 || !/^g?$/.test(flags ?? "?")) return undefined;
  const expression = compileRegex(pattern!, extended ? "extended" : "basic", flags);
  const by = replacement!.replace(/\\(\d)|[&$]/g, (token, group?: string) => `$${group ?? token}`);
  return expression && lines.map((line) => line.replace(expression, by));
}

export function sed(call: Call): void {
  // -i takes its suffix in the same word, or on macOS in the next.
  const isInPlace = call.args.some((word) => /^-[nErsuz]*i|^--in-place/.test(word));
  const args = call.args.filter(
    (word, index) =>
      !(call.args[index - 1] === "-i" && /^(\.\w+)?$/.test(word) && index < call.args.length - 2),
  );
  const plain = args.map((word) => word.replace(/^(-[nErsuz]*i).+/, "$1"));
  const { operands, has, values } = parseArguments(plain, { valued: "-e -f --expression --file" });
  const scripts = has("-e -f --expression --file") ? values("-e --expression") : operands.splice(0, 1);
  const script = scripts.join(";");
  if (!isInPlace)
    return filter(call, operands, (lines) =>
      has("-n") ? undefined : substitute(script, has("-E -r"), lines),
    );

  const suffix = call.args.map((word) => /^(?:-[nErsuz]*i|--in-place=)(.+)/.exec(word)?.[1]).find(Boolean);
  for (const word of operands) {
    if (suffix) call.affect("overwrite", word + suffix);
    call.affect(/^((1,\$)?d|s\/\.\*\/\/g?)$/.test(script) && !suffix ? "overwrite" : "edit", word);
  }
}

export function awk(call: Call): void {
  const { operands, value, has } = call.parse("-F -v -f -i");
  const [program = "", ...files] = has("-f") ? ["", ...operands] : operands;
  if (value("-i") === "inplace") return files.forEach((word) => call.affect("edit", word));
  if (/\bsystem\s*\(/.test(program)) {
    const [, text = "", rest] = /\bsystem\s*\(\s*(?:"((?:\\.|[^"\\])*)")?\s*(\))?/.exec(program)!;
    call.script(text.replace(/\\(.)/g, "$1") + (rest ? "" : UNKNOWN));
  }
  for (const [, operator, file] of program.matchAll(/\bprintf?\b[^;}>]{0,200}(>>?)\s*"([^"]+)"\s*[;}]/g)) {
    call.affect(operator === ">" ? "overwrite" : "append", file!);
  }
  const field = /^\s*\{\s*print \$(\d+|NF);?\s*\}\s*$/.exec(program)?.[1];
  if (!field) return;
  const pick = (line: string): string => {
    const fields = [line, ...line.trim().split(value("-F") ?? /\s+/)];
    return fields.at(field === "NF" ? -1 : Number(field)) ?? "";
  };
  filter(call, files, (lines) => lines.map(pick));
}

export function cut(call: Call): void {
  const { operands, value } = call.parse("-d -f -c -b");
  const [, from, range, to] = /^(\d+)(-(\d*))?$/.exec(value("-f -c -b") ?? "") ?? [];
  const separator = value("-f") === undefined ? "" : (value("-d") ?? "\t");
  const end = range ? Number(to) || undefined : Number(from);
  const pick = (line: string): string =>
    line
      .split(separator)
      .slice(Number(from) - 1, end)
      .join(separator);
  if (from) filter(call, operands, (lines) => lines.map(pick));
}

export function tr(call: Call): void {
  const [first = "", second = ""] = call.args;
  if (first === "\\n" && /^(\\0| )$/.test(second)) filter(call, [], (lines) => lines);
  else if (first === "-d" && /^[ *]+$/.test(second)) {
    filter(call, [], (lines) => lines.map((line) => line.replace(new RegExp(`[${second}]`, "g"), "")));
  }
}
