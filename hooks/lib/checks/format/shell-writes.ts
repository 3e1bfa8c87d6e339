/** What a command line shows of its writing. */
import { analyse } from "../../shell/analyse.ts";
import { type FileEffect, localWrites, type ShellCall } from "../../shell/analysis.ts";
import { gitLine } from "../../shell/git-line.ts";
import { isKnown, UNKNOWN } from "../../shell/words.ts";

const MAX_FILES = 1000;

/** A script's files, a program's output and a download are not the agent's writing, and nor is a moved file. */
function isByHand({ kind, command, path, text, source }: FileEffect, moved: Set<string>): boolean {
  if (command.script || !isKnown(path) || !["edit", "append", "create", "overwrite"].includes(kind))
    return false;
  if (kind === "edit") return true;
  return source ? !moved.has(source) : (text ?? "").replaceAll(UNKNOWN, "").trim() !== "";
}

export async function readCommand(
  call: ShellCall,
  cwd: string,
): Promise<{ paths: string[]; commits: boolean }> {
  // A command that cannot be read shows nothing.
  const analysis = await analyse(call, cwd).catch(() => undefined);
  if (!analysis) return { paths: [], commits: false };
  const writes = localWrites(analysis);
  const moved = new Set(writes.filter(({ kind }) => kind === "move").map(({ path }) => path));
  return {
    paths: [...new Set(writes.filter((each) => isByHand(each, moved)).map(({ path }) => path))].slice(
      0,
      MAX_FILES,
    ),
    commits: analysis.commands.some(
      (command) => command.name === "git" && gitLine(command).verb === "commit",
    ),
  };
}
