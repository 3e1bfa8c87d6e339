/** grep and ripgrep, as a filter of lines and as a source of file names. */
import { type Arguments, parseArguments } from "../arguments.ts";
import type { Call } from "../call.ts";
import { compileRegex, patternMatcher } from "../patterns.ts";
import { UNKNOWN } from "../words.ts";
import { filter, printLines, withTimeLimit } from "./filters.ts";

const VALUED = "-e -f -m -A -B -C --regexp --file --max-count --context --after-context --before-context";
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
  const parsed = parseArguments(args, { valued: `${VALUED} ${isRipgrep ? RIPGREP_VALUED : GREP_VALUED}` });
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

export function grep(call: Call): void {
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
