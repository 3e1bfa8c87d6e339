/** The two trees that a check compares: as it is, and as it would be without the session's changes. */
import { join, relative } from "node:path";
import type { Change } from "../../changes/session-changes.ts";
import { ignoredAmong } from "../../project/many-files.ts";
import { toPosix } from "../../system/paths.ts";
import { withSourcesForBuilds } from "./built.ts";
import { currentDisk } from "./disk.ts";
import { type Overrides, overriding, type View } from "./view.ts";

export interface Sides {
  /** The project's real path, below which all paths here lie. */
  root: string;
  now: View;
  before: View;
  changed: string[];
}

/** The declarations that a build has left beside these JavaScript files. The compiler would read them instead. */
function staleDeclarations(changed: string[], disk: View): string[] {
  const beside = changed.flatMap((path) =>
    /\.[cm]?jsx?$/.test(path) ? path.replace(/\.([cm]?)jsx?$/, ".d.$1ts") : [],
  );
  return [...ignoredAmong(beside.filter(disk.isFile)).keys()];
}

export function sidesOf(project: string, changes: Change[]): Sides {
  const disk = currentDisk();
  const root = disk.realPath(project);
  const seenAs = (path: string): string => toPosix(join(root, relative(project, path)));

  const changed = changes.map(({ path }) => seenAs(path));
  const hidden: Overrides = new Map(staleDeclarations(changed, disk).map((path) => [path, null]));
  const undone = new Map(hidden);
  for (const { path, before } of changes) {
    const text = before();
    if (text !== undefined) undone.set(seenAs(path), text);
  }

  const [now, earlier] = [overriding(disk, hidden), overriding(disk, undone)];
  return {
    root,
    now: withSourcesForBuilds(now, earlier),
    before: withSourcesForBuilds(earlier, now),
    changed,
  };
}
