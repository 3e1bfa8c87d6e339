/** What stands in the way of a write: a file where a folder is needed, or a folder that still holds files. */
import { dirname, join, relative } from "node:path";
import { foldersUpTo, toPosix } from "../system/paths.ts";
import { walk } from "../system/walk.ts";
import { lstatOf } from "./entries.ts";
import type { Plan } from "./merge.ts";

/** The plans that can be carried out below `top`. */
export const feasible = (top: string, plans: Plan[]): Plan[] =>
  withObstacles(top, plans).filter(({ conflict }) => !conflict);

/** Makes a conflict of each plan whose file has no place below `top`, even once the plans' removals are made. */
export function withObstacles(top: string, plans: Plan[]): Plan[] {
  const removed = new Set(
    plans.flatMap(({ name, after, conflict }) => (after || conflict ? [] : join(top, name))),
  );
  function obstacle(path: string): string | undefined {
    const above = foldersUpTo(top, dirname(path)).findLast(
      (folder) => lstatOf(folder)?.isDirectory() === false,
    );
    if (above) return removed.has(above) ? undefined : above;
    const stats = lstatOf(path);
    if (stats?.isDirectory())
      return [...walk(path)].find((entry) => entry.kind !== "folder" && !removed.has(entry.path))?.path;
    return !stats || stats.isFile() || stats.isSymbolicLink() ? undefined : path;
  }
  return plans.map((plan) => {
    const path = plan.after && obstacle(join(top, plan.name));
    return path
      ? { ...plan, conflict: `${toPosix(relative(top, path))} is in the way, so move it first` }
      : plan;
  });
}
