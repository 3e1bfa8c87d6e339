/** The two trees that a check compares: as it is, and as it would be without the session's changes. */
import { existsSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import type { Change } from "../../changes/session-changes.ts";
import { isOverlayPath, originalPath, overlayFolder } from "../../project/overlay.ts";
import { toPosix } from "../../system/paths.ts";
import { currentDisk } from "./disk.ts";
import { affectsTypes, type Overrides, overriding, type View } from "./view.ts";

export interface Sides {
  /** The project's real path, below which all paths here lie. */
  root: string;
  now: View;
  before: View;
  changed: string[];
}

function overlayFiles(project: string): string[] {
  const folder = overlayFolder(project);
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return names.filter(affectsTypes).map((name) => join(folder, name));
}

export function sidesOf(project: string, changes: Change[], sandboxed: boolean): Sides {
  const disk = currentDisk();
  const root = disk.realPath(project);
  const seenAs = (path: string): string =>
    toPosix(join(root, relative(project, originalPath(project, path))));

  const overlay: Overrides = new Map();
  for (const path of sandboxed ? overlayFiles(project) : []) {
    const text = disk.read(path);
    if (text !== undefined) overlay.set(seenAs(path), text);
  }

  const undone: Overrides = new Map();
  const earlierOverlay = new Map(overlay);
  for (const { path, before } of changes) {
    const text = before();
    if (text === undefined) continue;
    if (!isOverlayPath(project, path)) undone.set(seenAs(path), text);
    // Without its copy, the original shows through.
    else if (text === null) earlierOverlay.delete(seenAs(path));
    else earlierOverlay.set(seenAs(path), text);
  }

  return {
    root,
    now: overriding(disk, overlay),
    before: overriding(disk, new Map([...undone, ...earlierOverlay])),
    changed: changes.map(({ path }) => seenAs(path)),
  };
}
