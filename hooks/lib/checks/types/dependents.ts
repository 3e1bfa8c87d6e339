/** Which files' errors a change can alter. */
import { groupBy } from "../../system/group-by.ts";
import type { Links } from "./compiler.ts";

export type Graph = Map<string, Links>;

// A compiler may write a path in lower case where the disk ignores case.
const folded = (path: string): string => path.toLowerCase();

/** The last part of an import of this file: `b` for both `a/b.ts` and `a/b/index.ts`. */
function stem(path: string): string {
  return folded(/([^/.]*)[^/]*?(?:\/index\.[^/]*)?$/.exec(path)![1]!);
}

/** The files whose imports may resolve differently, now that these files have been added or removed. */
export function redirected(graph: Graph, addedOrRemoved: string[]): string[] {
  if (addedOrRemoved.length === 0) return [];
  const stems = new Set(addedOrRemoved.map(stem));
  const mayMove = (target: string | undefined): boolean => !target || stems.has(stem(target));
  return [...graph].filter(([, { imports }]) => imports.some(mayMove)).map(([file]) => file);
}

/** `files`, and all that import them directly or not. */
export function withDependents(graph: Graph, files: string[]): Set<string> {
  const reached = new Set(files);
  if (files.length === 0) return reached;
  const importers = groupBy(graph.keys(), (file) =>
    graph.get(file)!.imports.flatMap((target) => (target ? folded(target) : [])),
  );
  for (const file of reached) for (const importer of importers.get(folded(file)) ?? []) reached.add(importer);
  return reached;
}
