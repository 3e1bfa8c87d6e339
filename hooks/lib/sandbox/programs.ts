/** What some programs do that the shell's list of effects does not show. */
import { existsSync } from "node:fs";
import { viaProject } from "../project/aliases.ts";
import { overlayFolder } from "../project/overlay.ts";
import { isFolder } from "../system/files.ts";
import { isInside, resolveFrom } from "../system/paths.ts";
import type { SimpleCommand } from "../shell/analysis.ts";
import { isKnown, names } from "../shell/words.ts";
import { coverageOf, type Sandbox } from "./coverage.ts";

const TREE_SEARCHES = names("rg ag ack fd find tree");
const FILE_READERS = names("grep egrep cat head tail sed awk less nl wc diff");

const REWRITING_TOOL =
  /^((prettier|biome|gofmt|goimports|shfmt)( .*)? (--write|-w)|(eslint|oxlint|stylelint|biome|ruff)( .*)? --fix|(black|isort|rustfmt|ruff format|(cargo|go|deno) fmt)(?!.* --(check|diff|version|help)))( |$)/;

const GIT_REWRITES = names("am apply checkout cherry-pick merge mv pull rebase revert rm stash switch");
const GIT_LEAVES_FILES = names("--cached --check --stat --numstat --dry-run --help list show");

/** Git commands that lose nothing, and so have no effect listed, but still change working files. */
export function gitRewritesTree({ name, words, cwd }: SimpleCommand, project: string): boolean {
  if (name !== "git") return false;
  const at = words.findIndex(
    (word, index) => index > 0 && !word.startsWith("-") && !/^-[cC]$/.test(words[index - 1]!),
  );
  const [verb = "", ...rest] = words.slice(at);
  const folderAt = words.slice(0, at).indexOf("-C");
  const folder = resolveFrom(cwd, folderAt > 0 ? words[folderAt + 1]! : ".");
  const branchesHere = rest.length === 2 && /^-[bc]$/.test(rest[0]!);
  const leavesFiles = branchesHere || rest.some((word) => GIT_LEAVES_FILES.includes(word));
  return GIT_REWRITES.includes(verb) && !leavesFiles && isInside(project, viaProject(project, folder));
}

/** The covered path that a formatter or a fixer is told to rewrite. With no path, it takes its folder. */
export function rewrittenByTool({ name, words, cwd }: SimpleCommand, sandbox: Sandbox): string | undefined {
  if (!isKnown(cwd) || !REWRITING_TOOL.test([name, ...words.slice(1)].join(" "))) return undefined;
  const named = words
    .filter(
      (word, index) => index > 0 && isKnown(word) && !/^(-c|--config|--ignore-path)$/.test(words[index - 1]!),
    )
    .map((word) => resolveFrom(cwd, word))
    .filter((path) => existsSync(path) || isInside(overlayFolder(sandbox.project), path));
  return (named.length > 0 ? named : [cwd]).find(
    (path) => coverageOf(sandbox, path, isFolder(path)).kind === "original",
  );
}

/** Whether the command is the sandbox's own `apply`. */
export function appliesSandbox({ name, words }: SimpleCommand): boolean {
  const at = words.findIndex((word) => /(^|[\\/])(sandbox(\.cjs)?|hooks)$/.test(word));
  // An install's bundle is named `hooks`, and takes the hook's name first unless it holds only one.
  const isBundle = name === "node" && words[at]?.endsWith("hooks");
  const verb = words[at + (isBundle && words[at + 1] === "sandbox" ? 2 : 1)] ?? "";
  const isOurs = isBundle || words[at]?.endsWith(".cjs") || /hookpack/.test(words.slice(0, at).join(" "));
  return at >= 0 && isOurs && (verb === "apply" || !isKnown(verb));
}

/** The files and folders that a command reads or searches. */
export function pathsLookedAt({ name, words, cwd, stdin }: SimpleCommand): string[] {
  const searchesTree =
    TREE_SEARCHES.includes(name) ||
    /^(git grep|e?grep( .*)? (-\w*[rR]|--recursive))/.test([name, ...words.slice(1)].join(" "));
  if (!isKnown(cwd) || !(searchesTree || FILE_READERS.includes(name))) return [];
  const paths = words
    .slice(1)
    .filter(isKnown)
    .map((word) => resolveFrom(cwd, word))
    .filter(existsSync);
  return paths.length === 0 && searchesTree && !stdin ? [cwd] : paths;
}
