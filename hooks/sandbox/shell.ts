/** Shell commands run on the real tree, so those that visibly write to it are stopped. */
import { existsSync, statSync } from "node:fs";
import { viaProject } from "../lib/aliases.ts";
import { ask, deny, type OutcomeOf } from "../lib/outcomes.ts";
import { overlayFolder } from "../lib/overlay.ts";
import { displayPath, isInside, resolveFrom } from "../lib/paths.ts";
import { type Analysis, type FileEffect, isFileEffect, type SimpleCommand } from "../lib/shell/analysis.ts";
import { isKnown, names, showWord } from "../lib/shell/words.ts";
import { locate } from "./locate.ts";
import { judgeByRules } from "./permission-rules.ts";
import { missedCopies, type Sandbox } from "./redirect.ts";
import { ensureCopy, recordBase, sandboxFile } from "./store.ts";

type Answer = OutcomeOf<"PreToolUse"> | undefined;

const TREE_SEARCHES = names("rg ag ack fd find tree");
const FILE_READERS = names("grep egrep cat head tail sed awk less nl wc diff");

const REWRITING_TOOL =
  /^((prettier|biome|gofmt|goimports|shfmt)( .*)? (--write|-w)|(eslint|oxlint|stylelint|biome|ruff)( .*)? --fix|(black|isort|rustfmt|ruff format|(cargo|go|deno) fmt)(?!.* --(check|diff|version|help)))( |$)/;

const GIT_REWRITES = names("am apply checkout cherry-pick merge mv pull rebase revert rm stash switch");
const GIT_LEAVES_FILES = names("--cached --check --stat --numstat --dry-run --help list show");
const GIT_REFUSAL = "This git command would change the real files. Leave that to the person.";

/** Git commands that lose nothing, and so have no effect listed, but still change working files. */
function gitRewritesTree({ name, words, cwd }: SimpleCommand, project: string): boolean {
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
function rewrittenByTool(
  { name, words, cwd }: SimpleCommand,
  { project, patterns }: Sandbox,
): string | undefined {
  if (!isKnown(cwd) || !REWRITING_TOOL.test([name, ...words.slice(1)].join(" "))) return undefined;
  const named = words
    .filter(
      (word, index) => index > 0 && isKnown(word) && !/^(-c|--config|--ignore-path)$/.test(words[index - 1]!),
    )
    .map((word) => resolveFrom(cwd, word))
    .filter((path) => existsSync(path) || isInside(overlayFolder(project), path));
  const isFolder = (path: string): boolean =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  return (named.length > 0 ? named : [cwd]).find(
    (path) => locate(project, patterns, path, isFolder(path)).kind === "original",
  );
}

function appliesSandbox({ words }: SimpleCommand): boolean {
  const at = words.findIndex((word) => /(^|[\\/])sandbox(\.cjs)?$/.test(word));
  const verb = words[at + 1] ?? "";
  const isOurs = words[at]?.endsWith(".cjs") || /hookpack/.test(words.slice(0, at).join(" "));
  return at >= 0 && isOurs && (verb === "apply" || !isKnown(verb));
}

function pathsLookedAt({ name, words, cwd, stdin }: SimpleCommand): string[] {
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

function judgeEffect(effect: FileEffect, sandbox: Sandbox): Answer {
  const { project, patterns } = sandbox;
  const { kind, path, named, command } = effect;
  const reads = kind === "read";
  if (!isKnown(path)) {
    const folder = viaProject(project, path).replace(/[^\\/]*\0.*/s, "");
    const mayBeCovered = !folder || isInside(folder, project) || isInside(project, folder);
    if (reads || !mayBeCovered || isInside(overlayFolder(project), folder || project)) return undefined;
    return ask(`${command.name || "This"} writes to ${showWord(path)}, which may be a real project file.`);
  }
  const entry = statSync(path, { throwIfNoEntry: false });
  if (kind === "create" && entry) return undefined;
  const place = locate(project, patterns, named, entry?.isDirectory());
  if (place.kind === "free" || (reads && place.kind !== "copy")) return undefined;
  if (place.kind === "forbidden") return deny(place.reason);
  const file = sandboxFile(project, place.name);
  if (place.kind === "original") {
    const advice =
      kind === "delete" || kind === "move"
        ? "The sandbox cannot hold a deletion: tell the person what to remove."
        : `Use its copy: ${displayPath(project, file.copy)}`;
    return deny(`This would change the real ${place.name || "project"}. ${advice}`);
  }
  if (command.name === "ln" && !reads)
    return deny("A link would lead out of the sandbox, which holds only plain files.");
  if (kind === "delete" || entry?.isDirectory()) return undefined;
  const ruling = judgeByRules({ project, cwd: project }, [file.real], !reads);
  if (ruling?.decision === "deny") return ruling;
  ensureCopy(project, file);
  if (!reads && !existsSync(file.copy)) recordBase(project, file);
  return ruling;
}

export function judgeShell(analysis: Analysis, sandbox: Sandbox): Answer {
  const { project } = sandbox;
  const commands = analysis.commands.filter(({ remote }) => !remote);
  if (commands.some((command) => gitRewritesTree(command, project))) return deny(GIT_REFUSAL);
  for (const command of commands) {
    const path = rewrittenByTool(command, sandbox);
    if (path)
      return deny(
        `${command.name} would rewrite real files in ${displayPath(project, path)}. Run it on the copies.`,
      );
  }
  const answers: Answer[] = [];
  for (const effect of analysis.effects.filter(({ command }) => !command.remote)) {
    if (isFileEffect(effect)) answers.push(judgeEffect(effect, sandbox));
    else if (effect.kind === "discard" && isInside(project, viaProject(project, effect.folder))) {
      answers.push(deny(GIT_REFUSAL));
    }
    if (answers.at(-1)?.decision === "deny") return answers.at(-1);
  }
  if (commands.some(appliesSandbox)) return ask("This writes the sandbox's changes to the real files.");
  return answers.find(Boolean) ?? missedCopies(commands.flatMap(pathsLookedAt), sandbox);
}
