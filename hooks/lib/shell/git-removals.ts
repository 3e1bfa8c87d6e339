import { realEntry, resolveFrom } from "../system/paths.ts";
import type { Analysis, FileEffect } from "./analysis.ts";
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
