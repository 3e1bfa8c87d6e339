/** The last step of a command that changes files: show them in a dry run, else write them. */
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { applyChanges, type Change, netChanges } from "./changes.ts";
import { diffOf } from "./diff.ts";

const BUILT = /\.(cjs|schema|lock)$|hookpack(\.local)?[\\/](hooks|loader|launch|agents|LICENSE)$/;

export function kilobytes(bytes: number): string {
  return `${Math.ceil(bytes / 1024)} KB`;
}

/** Thousands of built lines would bury the few that matter, so built files get a line each. */
function preview(change: Change, project: string): string {
  const { path, before, after } = change;
  if (!BUILT.test(path)) return diffOf(change, project);
  if (!after) return `delete ${displayPath(project, path)}`;
  return `${before ? "update" : "create"} ${displayPath(project, path)} (${kilobytes(after.length)})`;
}

/** Returns whether it was for real. */
export function commit(
  { flags, project, print }: Call,
  changes: Change[],
  keptFolders: string[] = [],
): boolean {
  if (!flags["dry-run"]) {
    applyChanges(changes, [project, ...keptFolders]);
    return true;
  }
  const net = netChanges(changes).sort((a, b) => Number(BUILT.test(b.path)) - Number(BUILT.test(a.path)));
  for (const change of net) print(preview(change, project));
  print(net.length > 0 ? "\nThis was a dry run: nothing was written." : "Nothing would change.");
  return false;
}
