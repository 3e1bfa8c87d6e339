import { realEntry, resolveFrom } from "../system/paths.ts";
import { type Analysis, type Effect, type FileEffect, localWrites } from "./analysis.ts";
import { parseArguments } from "./arguments.ts";
import { gitLine } from "./git-line.ts";
import { isKnown } from "./words.ts";

/** What `git rm` deletes. The analysis lists only what git could not bring back. */
export function gitRemovals({ commands }: Analysis): FileEffect[] {
  return commands.flatMap((command) => {
    if (command.name !== "git" || command.remote) return [];
    const { verb, args, folder } = gitLine(command);
    const { operands, has } = parseArguments(args);
    if (verb !== "rm" || has("--cached -n --dry-run")) return [];
    return operands
      .map((word) => resolveFrom(folder, word))
      .map((named) => ({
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
