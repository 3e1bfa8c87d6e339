/** Reads a git command, for every hook that has to know what one does. */
import { realEntry, resolveFrom } from "../system/paths.ts";
import { type Analysis, type Effect, type FileEffect, localWrites, type SimpleCommand } from "./analysis.ts";
import { type Arguments, parseArguments, spelledOut, type Syntax } from "./arguments.ts";
import { locate } from "./locate.ts";
import { isKnown } from "./words.ts";

/** `operands` and the options are the verb's own. */
export interface GitLine extends Arguments {
  verb: string;
  /** The words after the verb. */
  args: string[];
  /** Where git runs, after each `-C`. */
  folder: string;
  /** The `-c name=value` settings. */
  settings: string[];
}

export const GIT_SYNTAX: Syntax = { ordered: true, valued: "-C -c --git-dir --work-tree --namespace" };
/** The options that take a value, for the verbs whose operands matter. */
const VALUED: Record<string, string> = {
  apply: "-p",
  branch: "-u --set-upstream-to --contains --format --sort --points-at",
  checkout: "-b -B --orphan --pathspec-from-file",
  "cherry-pick": "-m -X",
  clean: "-e --exclude",
  clone: "-b -o -c -j --branch --depth --origin --filter --reference",
  commit: "-m -F -C -c --message --file --author --date --fixup",
  diff: "-S -G --output",
  fetch: "--depth -j",
  init: "-b --initial-branch",
  log: "-S -G",
  merge: "-m -s -X -F",
  pull: "-s -X --depth",
  push: "-o --push-option --repo --receive-pack",
  rebase: "-s -X -x --exec --onto",
  restore: "-s --source --pathspec-from-file",
  revert: "-m -X",
  show: "-S -G",
  stash: "-m --message",
  switch: "-c -C --create --force-create --orphan",
  tag: "-m -F -u",
  "update-ref": "-m",
  worktree: "-b -B --reason",
};
/** The options by which `checkout` and `switch` make a branch. */
export const NEW_BRANCH = "-b -B -c -C --create --force-create --orphan";
const DECISIVE_OPTIONS = "--hard --force --delete --mirror --discard-changes --worktree --no-verify";

/** The paths that pathspecs stand for. Undefined if there are none, or if one has a wildcard or magic. */
export function plainPaths(folder: string, pathspecs: string[]): string[] | undefined {
  const isPlain = pathspecs.length > 0 && !pathspecs.some((pathspec) => /^:|[*?[\\]/.test(pathspec));
  return isPlain ? pathspecs.map((pathspec) => locate(folder, pathspec)) : undefined;
}

/** Splits a git command into its verb, its arguments and the folder that it runs in. */
export function gitLine({ words, cwd }: Pick<SimpleCommand, "words" | "cwd">): GitLine {
  const { operands, values } = parseArguments(words.slice(1), GIT_SYNTAX);
  const [verb = "", ...written] = operands;
  const args = spelledOut(written, DECISIVE_OPTIONS);
  const parsed = parseArguments(args, { valued: Object.hasOwn(VALUED, verb) ? VALUED[verb] : "" });
  const folder = values("-C").reduce((from, word) => locate(from, word), cwd);
  return { ...parsed, verb, args, folder, settings: values("-c") };
}

/** The pathspecs of a `git stash` that puts changes away. Undefined for one that does anything else. */
export function stashedPathspecs({ operands, dashes, has }: GitLine): string[] | undefined {
  const [verb = "push", ...pathspecs] = dashes === 0 ? ["push", ...operands] : operands;
  return has("-p --patch") ? undefined : verb === "push" ? pathspecs : verb === "save" ? [] : undefined;
}

/** What `git rm` deletes. The analysis lists only what git could not bring back. */
export function gitRemovals({ commands }: Analysis): FileEffect[] {
  return commands.flatMap((command) => {
    if (command.name !== "git" || command.remote) return [];
    const { verb, folder, operands, has } = gitLine(command);
    if (verb !== "rm" || has("--cached -n --dry-run")) return [];
    const paths = operands.map((word) => resolveFrom(folder, word));
    return paths.map((named) => ({
      kind: "delete",
      command,
      named,
      path: isKnown(named) ? realEntry(named) : named,
    }));
  });
}

/** Files that git is told by name to take from another revision. Going back to HEAD undoes a change. */
function gitCheckouts(effect: Effect): FileEffect[] {
  if (!("git" in effect) || effect.git.action !== "revert" || effect.command.remote) return [];
  const { source = "HEAD", pathspecs } = effect.git;
  const paths = source === "HEAD" ? [] : pathspecs.map((each) => resolveFrom(effect.folder, each));
  return paths.map((path) => ({ kind: "overwrite", command: effect.command, path, named: path }));
}

/** `localWrites`, and the files that `git rm` deletes or that git replaces by name. */
export function allLocalWrites(analysis: Analysis): FileEffect[] {
  return [...localWrites(analysis), ...gitRemovals(analysis), ...analysis.effects.flatMap(gitCheckouts)];
}
