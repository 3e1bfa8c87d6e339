/**
 * Filters of lines. Where one is not worked out exactly but can only leave lines out, it passes all
 * of them on, so that what follows is judged by the worst case.
 */
import { runInNewContext } from "node:vm";
import { parseArguments } from "../arguments.ts";
import { patternMatcher } from "../patterns.ts";
import { attempt } from "../real-disk.ts";
import { compileRegex } from "../regex.ts";
import type { Call } from "../tool.ts";
import { anyOf, isKnown, UNKNOWN } from "../words.ts";
import { walk } from "./walk.ts";

export function printLines(call: Call, lines: readonly string[]): void {
  call.print(lines.map((line) => `${line}\n`).join(""));
}

/** `change` gets the lines of the files, or of standard input. It runs only if its result is needed. */
function filter(call: Call, files: string[], change: (lines: string[]) => string[] | undefined): void {
  if (call.command.stdout.to === "shown") return;
  const lines = call.ifNeeded(() => {
    const text =
      files.length > 0 ? files.map((file) => call.readFile(file) ?? UNKNOWN).join("") : call.input(true);
    if (text === undefined || !isKnown(text)) return undefined;
    return withTimeLimit(() => change(text === "" ? [] : text.replace(/\n$/, "").split("\n")));
  });
  if (lines) printLines(call, lines);
}

/** A user's regular expression may be invalid in JavaScript, or take for ever. */
function withTimeLimit<Value>(work: () => Value): Value | undefined {
  return attempt(() => runInNewContext("work()", { work }, { timeout: 300 }) as Value);
}

export function posixExpression(source: string, extended: boolean, flags = ""): RegExp {
  const expression = compileRegex(source, extended ? "extended" : "basic", flags);
  if (!expression) throw new Error("not translated");
  return expression;
}

export function grep(call: Call): void {
  if (call.command.stdout.to === "shown") return;
  const valued = "-e -f -m -A -B -C -g -t --include --exclude --exclude-dir --glob --type";
  const { operands, has, values } = parseArguments(call.args, { valued });
  const patterns = has("-e") ? values("-e") : operands.splice(0, 1);
  const { name } = call.command;
  const matcher = (): ((line: string) => boolean) => {
    const fixed = has("-F") || name === "fgrep";
    const sources = patterns.map((each) => (fixed ? each.replace(/\W/g, "\\$&") : each));
    const source = sources
      .map((each) => posixExpression(each, fixed || has("-E -P") || name !== "grep").source)
      .join("|");
    const bounded = has("-x") ? `^(?:${source})$` : has("-w") ? `\\b(?:${source})\\b` : source;
    const expression = new RegExp(bounded, has("-i") ? "im" : "m");
    return (line) => expression.test(line);
  };
  if (has("-l -L --files-with-matches")) {
    const included = values("--include -g --glob").map((glob) => patternMatcher(glob));
    const excluded = values("--exclude --exclude-dir")
      .concat(name === "rg" ? [".?*", "node_modules"] : [])
      .map((glob) => patternMatcher(glob));
    const search = (): string[] | undefined => {
      const matches = matcher();
      const found: string[] = [];
      const isWhole = (operands.length > 0 ? operands : ["."]).every((start) =>
        walk(call, start, ({ path, name: entry, kind, depth }) => {
          if (depth > 0 && excluded.some((test) => test(entry))) return false;
          const isSearched =
            kind === "file" && (included.length === 0 || included.some((test) => test(entry)));
          if (isSearched && (has("-v") || matches(call.readFile(path) ?? "") !== has("-L"))) found.push(path);
          return true;
        }),
      );
      return isWhole ? found : undefined;
    };
    const files = call.ifNeeded(() => withTimeLimit(search));
    if (files) printLines(call, files);
  } else if (!has("-c -o -n -f -r -R -A -B -C -q")) {
    filter(call, operands, (lines) => {
      const matches = matcher();
      return lines.filter((line) => matches(line) !== has("-v --invert-match"));
    });
  }
}

export function headOrTail(call: Call): void {
  const { operands, has, value } = parseArguments(call.args, { valued: "-n -c" });
  const isOneLine = has("-1") || value("-n") === "1";
  if (!has("-c")) filter(call, operands, (lines) => (isOneLine && lines.length > 1 ? [anyOf(lines)] : lines));
}

export function sort(call: Call): void {
  const { operands, has, value } = parseArguments(call.args, { valued: "-o -k -t -S -T --output" });
  const output = value("-o --output");
  if (output !== undefined) call.affect(operands.includes(output) ? "edit" : "overwrite", output);
  else if (call.command.name !== "uniq" || !has("-c")) filter(call, operands, (lines) => lines);
}

function substitute(script: string, extended: boolean, lines: string[]): string[] | undefined {
  const [pattern, replacement, flags, ...rest] = script.slice(2).split(script[1]!);
  if (!script.startsWith("s") || rest.length > 0 || !/^g?$/.test(flags ?? "?")) return undefined;
  const expression = posixExpression(pattern!, extended, flags);
  const by = replacement!.replace(/\\(\d)|[&$]/g, (token, group?: string) => `$${group ?? token}`);
  return lines.map((line) => line.replace(expression, by));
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
  const { operands, value, has } = parseArguments(call.args, { valued: "-F -v -f -i" });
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
  const { operands, value } = parseArguments(call.args, { valued: "-d -f -c -b" });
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
