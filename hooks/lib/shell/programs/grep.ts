/** grep and ripgrep, as a filter of lines and as a source of file names. */
import type { Arguments } from "../arguments.ts";
import { patternMatcher } from "../patterns.ts";
import { compileRegex } from "../regex.ts";
import type { Call } from "../handler.ts";
import { filter, printLines, withTimeLimit } from "./filters.ts";

const VALUED = "-e -f -m -A -B -C -g -t --include --exclude --exclude-dir --glob --type";

/** Undefined when there is no telling what the patterns match. */
function expressionOf(program: string, { has }: Arguments, patterns: string[]): RegExp | undefined {
  const regular = has("-E -P") || program !== "grep" ? "extended" : "basic";
  const dialect = has("-F") || program === "fgrep" ? "fixed" : regular;
  const sources = patterns.map((pattern) => compileRegex(pattern, dialect)?.source);
  if (sources.includes(undefined)) return undefined;
  const source = sources.join("|");
  const bounded = has("-x") ? `^(?:${source})$` : has("-w") ? `\\b(?:${source})\\b` : source;
  return new RegExp(bounded, has("-i") ? "im" : "m");
}

function matchingFiles(
  call: Call,
  { operands, has, values }: Arguments,
  expression: RegExp,
): string[] | undefined {
  const included = values("--include -g --glob").map((glob) => patternMatcher(glob));
  const excluded = values("--exclude --exclude-dir")
    .concat(call.command.name === "rg" ? [".?*", "node_modules"] : [])
    .map((glob) => patternMatcher(glob));
  const found: string[] = [];
  const isWhole = (operands.length > 0 ? operands : ["."]).every((start) =>
    call.walk(start, ({ path, name, kind, depth }) => {
      if (depth > 0 && excluded.some((test) => test(name))) return false;
      const isSearched = kind === "file" && (included.length === 0 || included.some((test) => test(name)));
      if (isSearched && (has("-v") || expression.test(call.readFile(path) ?? "") !== has("-L")))
        found.push(path);
      return true;
    }),
  );
  return isWhole ? found : undefined;
}

export function grep(call: Call): void {
  if (call.command.stdout.to === "shown") return;
  const args = call.parse(VALUED);
  const { operands, has, values } = args;
  const patterns = has("-e") ? values("-e") : operands.splice(0, 1);
  const search = (work: (expression: RegExp) => string[] | undefined): string[] | undefined => {
    const expression = expressionOf(call.command.name, args, patterns);
    return expression && work(expression);
  };
  if (has("-l -L --files-with-matches")) {
    const list = (): string[] | undefined => search((expression) => matchingFiles(call, args, expression));
    const files = call.ifNeeded(() => withTimeLimit(list));
    if (files) printLines(call, files);
  } else if (!has("-c -o -n -f -r -R -A -B -C -q")) {
    const inverts = has("-v --invert-match");
    filter(call, operands, (lines) =>
      search((expression) => lines.filter((line) => expression.test(line) !== inverts)),
    );
  }
}
