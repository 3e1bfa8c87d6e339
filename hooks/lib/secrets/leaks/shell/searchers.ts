/** The options of the search tools, as far as they decide which lines are printed. */
import { basename, relative } from "node:path";
import { type Grep, readGrep } from "../../../shell/programs/filters.ts";
import { isKnown, UNKNOWN } from "../../../shell/words.ts";
import { isFolder } from "../../../system/files.ts";
import { resolveFrom } from "../../../system/paths.ts";
import { selectAsked, type Selection } from "../lines.ts";
import { type Search, searchFolder } from "../search.ts";
import { filtered, type Inputs, type SecretText } from "./secret-text.ts";

const PRINTS_NO_LINES = "-q -l -c --quiet --silent --count --files-with-matches --files-without-match";

type Scope = Omit<Search, keyof Selection>;

/** What a line has to hold for the pattern to match, even if some of the pattern is unknown. */
function surePart(pattern: string): string {
  const parts = pattern.includes("|") ? [pattern] : pattern.split(UNKNOWN);
  return parts.reduce((longest, part) => (part.length > longest.length ? part : longest));
}

function selectionOf({ has, patterns, compile }: Grep): Selection {
  const onlyMatching = has("-o --only-matching");
  const isBounded = onlyMatching || has("-x --line-regexp");
  const sure = (pattern: string): string => (isBounded ? pattern : surePart(pattern).replaceAll("\\K", ""));
  return {
    patterns: has("-f --file") ? [undefined] : patterns.map((pattern) => compile(sure(pattern))),
    inverted: has("-v --invert-match"),
    withContext: has(
      "-A -B -C -1 -2 -3 -4 -5 -6 -7 -8 -9 --context --after-context --before-context --passthru -z --null-data -W --function-context",
    ),
    onlyMatching,
  };
}

async function run(
  inputs: Inputs,
  parsed: Grep,
  scope?: Scope,
  cwd = inputs.command.cwd,
): Promise<SecretText[]> {
  if (parsed.has(PRINTS_NO_LINES)) return [];
  const [targets, selection] = [parsed.operands, selectionOf(parsed)];
  const searchText = (texts: SecretText[]): SecretText[] =>
    filtered(texts, (lines, { incidental }) => selectAsked(lines, selection, incidental));
  const { name, stdin, text, remote } = inputs.command;
  const readsInput = targets.length === 0 && (!scope || (name === "rg" && stdin));
  if (readsInput) return searchText(inputs.input);
  // Files that a glob or `find` came up with were not asked for by name.
  const isNamed = (word: string): boolean => text.includes(basename(word));
  const files = targets.flatMap((word) =>
    inputs.open([word]).map((secret) => (isNamed(word) ? secret : { ...secret, incidental: true })),
  );
  const found = searchText(files);
  if (!scope || remote) return found;
  for (const word of targets.length > 0 ? targets : ["."]) {
    const folder = resolveFrom(cwd, word);
    if (!isKnown(folder) || !isFolder(folder)) continue;
    for (const { file, lines } of await searchFolder(folder, { ...selection, ...scope }, inputs.secrets)) {
      // A later filter sees the file's name in front of each line.
      const prefix = `${word.replace(/\/$/, "")}/${relative(folder, file.path)}:`;
      const labelled = lines.map((line) => ({ ...line, text: prefix + line.text }));
      found.push({ ...file, lines: labelled, incidental: true });
    }
  }
  return found;
}

export async function grep(inputs: Inputs): Promise<SecretText[]> {
  const parsed = readGrep(inputs.command.name, inputs.args);
  const { has, values } = parsed;
  if (has("-L")) return [];
  const recurses =
    has("-r -R --recursive --dereference-recursive") || values("-d --directories").includes("recurse");
  const globs = [...values("--include"), ...values("--exclude --exclude-dir").map((glob) => `!${glob}`)];
  const scope = { globs, types: [], followsLinks: has("-R --dereference-recursive") };
  return run(inputs, parsed, recurses ? scope : undefined);
}

export async function ripgrep(inputs: Inputs): Promise<SecretText[]> {
  const parsed = readGrep("rg", inputs.args);
  const { has, values, options } = parsed;
  if (has("--files --type-list --count-matches")) return [];
  const unrestricted = options.filter(([name]) => name === "-u" || name === "--unrestricted").length;
  return run(inputs, parsed, {
    globs: values("-g --glob --iglob"),
    types: values("-t --type"),
    skipsHidden: unrestricted < 2 && !has("-. --hidden") && inputs.command.name !== "ack",
    skipsIgnored: unrestricted < 1 && !has("--no-ignore --no-ignore-vcs") && inputs.command.name !== "ack",
    followsLinks: has("-L --follow"),
  });
}

export async function gitGrep(inputs: Inputs, folder: string): Promise<SecretText[]> {
  const parsed = readGrep("git", inputs.args);
  if (parsed.has("-L --name-only")) return [];
  const isGlob = (word: string): boolean => /\*|^:[!^]/.test(word);
  const globs = parsed.operands.filter(isGlob).map((word) => word.replace(/^:[!^]/, "!"));
  const operands = parsed.operands.filter((word) => !isGlob(word));
  const skipsIgnored = parsed.has("--untracked --exclude-standard") && !parsed.has("--no-exclude-standard");
  const scope = { globs, types: [], onlyTracked: !parsed.has("--untracked --no-index"), skipsIgnored };
  return run(inputs, { ...parsed, operands }, scope, folder);
}
