/**
 * Filters of lines. Where one is not worked out exactly but can only leave lines out, it passes all
 * of them on, so that what follows is judged by the worst case.
 */
import { runInNewContext } from "node:vm";
import { ignoringErrors } from "../../system/errors.ts";
import { type Arguments, parseArguments } from "../arguments.ts";
import type { Call, Handlers } from "../call.ts";
import { compileRegex, patternMatcher } from "../patterns.ts";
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
function withTimeLimit<Value>(work: () => Value): Value | undefined {
  return ignoringErrors(() => runInNewContext("work()", { work }, { timeout: 300 }) as Value);
}

function headOrTail(call: Call): void {
  const { operands, has, value } = call.parse("-n -c");
  const isOneLine = has("-1") || value("-n") === "1";
  if (!has("-c")) filter(call, operands, (lines) => (isOneLine && lines.length > 1 ? [anyOf(lines)] : lines));
}

function sort(call: Call): void {
  const isUniq = call.command.name === "uniq";
  const { operands, has, value } = call.parse(isUniq ? "-f -s -w" : "-o -k -t -S -T --output");
  const output = isUniq ? operands.splice(1)[0] : value("-o --output");
  if (output !== undefined) call.affect(!isUniq && operands.includes(output) ? "edit" : "overwrite", output);
  else if (!isUniq || !has("-c")) filter(call, operands, (lines) => lines);
}

const SUBSTITUTION = /(?:^|[;\n])\s*s([^\w\s])((?:\\.|(?!\1)[^\\])*)\1((?:\\.|(?!\1)[^\\])*)\1([gIip]*)/g;

type Change = (line: string) => string;

interface Sed extends Pick<Arguments, "has"> {
  files: string[];
  script: string;
  /** What each `s` command makes of a line. Undefined for one whose pattern cannot be read. */
  changes: () => (Change | undefined)[];
}

/** A part of sed's replacement, as JavaScript writes it. Letters such as `\U` are not worked out. */
function inReplacement(token: string): string {
  const sign = token.at(-1)!;
  if (token === "&" || /[\d$]/.test(sign)) return `$${sign}`;
  return sign === "n" ? "\n" : /[a-z]/i.test(sign) ? UNKNOWN : sign;
}

export function readSed(args: string[]): Sed {
  // -i takes its suffix in the same word, or on macOS in the next.
  const words = args
    .filter(
      (word, index) => !(args[index - 1] === "-i" && /^(\.\w+)?$/.test(word) && index < args.length - 2),
    )
    .map((word) => word.replace(/^(-[nErsuz]*i).+/, "$1"));
  const { operands, has, values } = parseArguments(words, { valued: "-e -f --expression --file" });
  const script = (has("-e -f --expression --file") ? values("-e --expression") : operands.splice(0, 1)).join(
    "\n",
  );
  const changeBy = ([, , pattern = "", replacement = "", flags = ""]: string[]): Change | undefined => {
    const regex = compileRegex(
      pattern,
      has("-E -r") ? "extended" : "basic",
      flags.replace("p", "").toLowerCase(),
    );
    const template = replacement.replace(/\\.|[&$]/g, inReplacement);
    const dropsOthers = has("-n") && flags.includes("p");
    return regex && ((line) => (dropsOthers && line.search(regex) < 0 ? "" : line.replace(regex, template)));
  };
  const changes = (): (Change | undefined)[] => Array.from(script.matchAll(SUBSTITUTION), changeBy);
  return { files: operands, script, has, changes };
}

function sed(call: Call): void {
  const { files, script, has, changes } = readSed(call.args);
  const substitute = (lines: string[]): string[] | undefined =>
    has("-n -f --file") || script.replace(SUBSTITUTION, "")
      ? undefined
      : changes().reduce<string[] | undefined>((all, change) => change && all?.map(change), lines);
  if (!has("-i -I --in-place")) return filter(call, files, substitute);
  const suffix = call.args.map((word) => /^(?:-[nErsuz]*i|--in-place=)(.+)/.exec(word)?.[1]).find(Boolean);
  for (const word of files) {
    if (suffix) call.affect("overwrite", word + suffix);
    call.affect(/^((1,\$)?d|s\/\.\*\/\/g?)$/.test(script) && !suffix ? "overwrite" : "edit", word);
  }
}

function awk(call: Call): void {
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

function cut(call: Call): void {
  const { operands, value } = call.parse("-d -f -c -b");
  const [, from, range, to] = /^(\d+)(-(\d*))?$/.exec(value("-f -c -b") ?? "") ?? [];
  const separator = value("-f") === undefined ? "" : (value("-d") ?? "\t");
  const end = range ? Number(to) || undefined : Number(from);
  const start = Number(from) - 1;
  const pick = (line: string): string => line.split(separator).slice(start, end).join(separator);
  if (from) filter(call, operands, (lines) => lines.map(pick));
}

function tr(call: Call): void {
  const [first = "", second = ""] = call.args;
  if (first === "\\n" && /^(\\0| )$/.test(second)) filter(call, [], (lines) => lines);
  else if (first === "-d" && /^[ *]+$/.test(second)) {
    filter(call, [], (lines) => lines.map((line) => line.replace(new RegExp(`[${second}]`, "g"), "")));
  }
}

const SEARCH_VALUED =
  "-e -f -m -A -B -C --regexp --file --max-count --context --after-context --before-context";
const GREP_VALUED = "-d --include --exclude --exclude-dir";
const RIPGREP_VALUED =
  "-g -t -T -r -j -M -d --glob --iglob --type --type-not --replace --max-depth --max-columns --color --sort";

/** The `operands` are the files and folders to search. */
export interface Grep extends Arguments {
  /** Unknown if they come from a file. */
  patterns: string[];
  /** Undefined when there is no telling what the pattern matches. */
  compile: (pattern: string) => RegExp | undefined;
}

/** For grep, `git grep`, and ripgrep with its kin. */
export function readGrep(program: string, args: string[]): Grep {
  const isRipgrep = /^(?:rg|ag|ack)$/.test(program);
  const parsed = parseArguments(args, {
    valued: `${SEARCH_VALUED} ${isRipgrep ? RIPGREP_VALUED : GREP_VALUED}`,
  });
  const { operands, has, values } = parsed;
  const written = has("-e -f --regexp --file") ? values("-e --regexp") : operands.splice(0, 1);
  const isExtended = isRipgrep || program === "egrep" || has("-E -P --extended-regexp --perl-regexp");
  const dialect =
    program === "fgrep" || has("-F --fixed-strings") ? "fixed" : isExtended ? "extended" : "basic";
  const compile = (pattern: string): RegExp | undefined => {
    const regex = compileRegex(pattern, dialect, has("-i --ignore-case -S --smart-case") ? "gim" : "gm");
    const [start, end] = has("-x --line-regexp")
      ? ["^", "$"]
      : has("-w --word-regexp")
        ? ["(?<!\\w)", "(?!\\w)"]
        : [];
    return regex && start ? new RegExp(`${start}(?:${regex.source})${end}`, regex.flags) : regex;
  };
  const patterns = has("-f --file") ? [UNKNOWN] : written.flatMap((each) => each.split("\n"));
  return { ...parsed, patterns, compile };
}

type Test = (text: string) => boolean;

function matchingFiles(call: Call, { operands, has, values }: Grep, matches: Test): string[] | undefined {
  const included = values("--include -g --glob").map((glob) => patternMatcher(glob));
  const excluded = values("--exclude --exclude-dir")
    .concat(call.command.name === "rg" ? [".?*", "node_modules"] : [])
    .map((glob) => patternMatcher(glob));
  const found: string[] = [];
  const isWhole = (operands.length > 0 ? operands : ["."]).every((start) =>
    call.walk(start, ({ path, name, kind, depth }) => {
      if (depth > 0 && excluded.some((test) => test(name))) return false;
      const isSearched = kind === "file" && (included.length === 0 || included.some((test) => test(name)));
      if (isSearched && (has("-v") || matches(call.readFile(path) ?? "") !== has("-L"))) found.push(path);
      return true;
    }),
  );
  return isWhole ? found : undefined;
}

function grep(call: Call): void {
  if (call.command.stdout.to === "shown") return;
  const args = readGrep(call.command.name, call.args);
  const { operands, has, patterns, compile } = args;
  const search = (work: (matches: Test) => string[] | undefined): string[] | undefined => {
    const expressions = patterns.map(compile);
    if (!expressions.every((each) => each !== undefined)) return undefined;
    return work((text) => expressions.some((each) => text.search(each) >= 0));
  };
  if (has("-l -L --files-with-matches")) {
    const list = (): string[] | undefined => search((matches) => matchingFiles(call, args, matches));
    const files = call.ifNeeded(() => withTimeLimit(list));
    if (files) printLines(call, files);
  } else if (!has("-c -o -n -r -R -A -B -C -q")) {
    const inverts = has("-v --invert-match");
    filter(call, operands, (lines) => search((matches) => lines.filter((line) => matches(line) !== inverts)));
  }
}

export default {
  "grep egrep fgrep rg": grep,
  "head tail": headOrTail,
  "sort uniq tac": sort,
  "sed gsed": sed,
  "awk gawk": awk,
  cut,
  tr,
} satisfies Handlers;
