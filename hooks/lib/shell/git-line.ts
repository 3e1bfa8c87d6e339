import type { SimpleCommand } from "./analysis.ts";
import { parseArguments, type Syntax } from "./arguments.ts";
import { locate } from "./locate.ts";

export interface GitLine {
  verb: string;
  /** The words after the verb. */
  args: string[];
  /** Where git runs, after each `-C`. */
  folder: string;
  /** The `-c name=value` settings. */
  settings: string[];
}

export const GIT_SYNTAX: Syntax = { ordered: true, valued: "-C -c --git-dir --work-tree --namespace" };
/** The options of `git commit` that take a value, for `parseArguments`. */
export const COMMIT_SYNTAX: Syntax = { valued: "-m -F -C -c --message --file --author --date --fixup" };

/** The paths that pathspecs stand for. Undefined if there are none, or if one has a wildcard or magic. */
export function plainPaths(folder: string, pathspecs: string[]): string[] | undefined {
  const isPlain = pathspecs.length > 0 && !pathspecs.some((pathspec) => /^:|[*?[\\]/.test(pathspec));
  return isPlain ? pathspecs.map((pathspec) => locate(folder, pathspec)) : undefined;
}

/** Splits a git command into its verb, its arguments and the folder that it runs in. */
export function gitLine({ words, cwd }: SimpleCommand): GitLine {
  const { operands, values } = parseArguments(words.slice(1), GIT_SYNTAX);
  const [verb = "", ...args] = operands;
  return {
    verb,
    args,
    folder: values("-C").reduce((from, word) => locate(from, word), cwd),
    settings: values("-c"),
  };
}
