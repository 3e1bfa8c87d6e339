import { paintDiff, unifiedDiff } from "../../../hooks/lib/system/diff.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import type { Change } from "./changes.ts";

/** A unified diff. Paths inside `project` are shown relative to it. */
export function diffOf({ path, before, after }: Change, project: string): string {
  const name = displayPath(project, path);
  return paintDiff(unifiedDiff([name, before], [name, after]));
}
