/** The options of the search tools, as far as they decide which lines are printed. */
import { basename, relative } from "node:path";
import { isFolder } from "../../../system/files.ts";
import { resolveFrom } from "../../../system/paths.ts";
import { type Arguments, parseArguments } from "../../../shell/arguments.ts";
import { compileRegex, type Dialect } from "../../../shell/regex.ts";
import { isKnown, UNKNOWN } from "../../../shell/words.ts";
import { selectAsked, type Selection } from "../lines.ts";
import { type Search, searchFolder } from "../search.ts";
import { filtered, type SecretText, type Inputs } from "./secret-text.ts";

const VALUED = "-e -f -m -A -B -C --regexp --file --max-count --context --after-context --before-context";
const PRINTS_NO_LINES = "-q -l -c --quiet --silent --count --files-with-matches --files-without-match";

type Scope = Omit<Search, keyof Selection>;

/** What a line has to hold for the pattern to match, even if some of the pattern is unknown. */
function surePart(pattern: string): string {
  const parts = pattern.includes("|") ? [pattern] : pattern.split(UNKNOWN);
  return parts.reduce((longest, part) => (part.length > longest.length ? part : longest));
}

function selectionOf(
  { operands, has, values }: Arguments,
  usual: Dialect,
): Selection & { targets: string[] } {
  const hasFlags = has("-e -f --regexp --file");
  const dialect = has("-F --fixed-strings")
    ? "fixed"
    : has("-E -P --extended-regexp --perl-regexp")
      ? "extended"
      : usual;
  const written = (hasFlags ? values("-e --regexp") : operands.slice(0, 1)).flatMap((each) =>
    each.split("\n"),
  );
  const flags = has("-i --ignore-case -S --smart-case") ? "gi" : "g";
  const bounded = (pattern?: RegExp): RegExp | undefined =>
    pattern && has("-w --word-regexp") ? new RegExp(`(?<!\\w)(?:${pattern.source})(?!\\w)`, flags) : pattern;
  return {
    targets: hasFlags ? operands : operands.slice(1),
    patterns: has("-f --file")
      ? [undefined]
      : written.map((each) =>
          bounded(
            compileRegex(
              has("-o --only-matching") ? each : surePart(each).replaceAll("\\K", ""),
              dialect,
              flags,
            ),
          ),
        ),
    inverted: has("-v --invert-match"),
    withContext: has(
      "-A -B -C -1 -2 -3 -4 -5 -6 -7 -8 -9 --context --after-context --before-context --passthru",
    ),
    onlyMatching: has("-o --only-matching"),
  };
}

function searchText(texts: SecretText[], selection: Selection): SecretText[] {
  return filtered(texts, (lines, { incidental }) => selectAsked(lines, selection, incidental));
}

async function searchFolders(
  words: string[],
  cwd: string,
  search: Search,
  { secrets, command }: Inputs,
): Promise<SecretText[]> {
  const texts: SecretText[] = [];
  for (const word of command.remote ? [] : words) {
    const folder = resolveFrom(cwd, word);
    if (!isKnown(folder) || !isFolder(folder)) continue;
    for (const { file, lines } of await searchFolder(folder, search, secrets)) {
      // A later filter sees the file's name in front of each line.
      const prefix = `${word.replace(/\/$/, "")}/${relative(folder, file.path)}:`;
      const labelled = lines.map((line) => ({ ...line, text: prefix + line.text }));
      texts.push({ ...file, lines: labelled, incidental: true });
    }
  }
  return texts;
}

async function run(
  inputs: Inputs,
  parsed: Arguments,
  dialect: Dialect,
  scope?: Scope,
  cwd = inputs.command.cwd,
): Promise<SecretText[]> {
  if (parsed.has(PRINTS_NO_LINES)) return [];
  const { targets, ...selection } = selectionOf(parsed, dialect);
  const { name, stdin, text } = inputs.command;
  const readsInput = targets.length === 0 && (!scope || (name === "rg" && stdin));
  if (readsInput) return searchText(inputs.input, selection);
  // Files that a glob or `find` came up with were not asked for by name.
  const isNamed = (word: string): boolean => text.includes(basename(word));
  const files = targets.flatMap((word) =>
    inputs.open([word]).map((secret) => (isNamed(word) ? secret : { ...secret, incidental: true })),
  );
  const found = scope
    ? await searchFolders(targets.length > 0 ? targets : ["."], cwd, { ...selection, ...scope }, inputs)
    : [];
  return [...searchText(files, selection), ...found];
}

export async function grep(inputs: Inputs): Promise<SecretText[]> {
  const parsed = parseArguments(inputs.args, { valued: `${VALUED} -d --include --exclude --exclude-dir` });
  const { has, values } = parsed;
  if (has("-L")) return [];
  const recurses =
    has("-r -R --recursive --dereference-recursive") || values("-d --directories").includes("recurse");
  const globs = [...values("--include"), ...values("--exclude --exclude-dir").map((glob) => `!${glob}`)];
  const scope = { globs, types: [], followsLinks: has("-R --dereference-recursive") };
  const dialect =
    inputs.command.name === "egrep" ? "extended" : inputs.command.name === "fgrep" ? "fixed" : "basic";
  return run(inputs, parsed, dialect, recurses ? scope : undefined);
}

export async function ripgrep(inputs: Inputs): Promise<SecretText[]> {
  const parsed = parseArguments(inputs.args, {
    valued: `${VALUED} -g -t -T -r -j -M -d --glob --iglob --type --type-not --replace --max-depth --max-columns --color --sort`,
  });
  const { has, values, options } = parsed;
  if (has("--files --type-list --count-matches")) return [];
  const unrestricted = options.filter(([name]) => name === "-u" || name === "--unrestricted").length;
  return run(inputs, parsed, "extended", {
    globs: values("-g --glob --iglob"),
    types: values("-t --type"),
    skipsHidden: unrestricted < 2 && !has("-. --hidden") && inputs.command.name !== "ack",
    skipsIgnored: unrestricted < 1 && !has("--no-ignore --no-ignore-vcs") && inputs.command.name !== "ack",
    followsLinks: has("-L --follow"),
  });
}

export async function gitGrep(inputs: Inputs, folder: string): Promise<SecretText[]> {
  const parsed = parseArguments(inputs.args, { valued: VALUED });
  if (parsed.has("-L --name-only")) return [];
  const isGlob = (word: string, index: number): boolean =>
    index >= (parsed.dashes ?? 1) && /\*|^:[!^]/.test(word);
  const globs = parsed.operands.filter(isGlob).map((word) => word.replace(/^:[!^]/, "!"));
  const operands = parsed.operands.filter((word, index) => !isGlob(word, index));
  const skipsIgnored = parsed.has("--untracked --exclude-standard") && !parsed.has("--no-exclude-standard");
  const scope = { globs, types: [], onlyTracked: !parsed.has("--untracked --no-index"), skipsIgnored };
  return run(inputs, { ...parsed, operands }, "basic", scope, folder);
}
