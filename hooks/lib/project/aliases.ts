import { join, relative } from "node:path";
import { ignoringErrors } from "../system/errors.ts";
import { isInside, realPath } from "../system/paths.ts";

/** A link that loops, or a folder that cannot be entered, fails the tool call as well. */
function resolved(path: string): string {
  return ignoringErrors(() => realPath(path)) ?? path;
}

/** A real path as the project spells it: it may be reached through a link, as temp folders are on macOS. */
export function viaProject(project: string, path: string): string {
  if (isInside(project, path)) return path;
  const root = resolved(project);
  return isInside(root, path) ? join(project, relative(root, path)) : path;
}

/** The paths that a guard must judge for `path`: as named, and behind symlinks. */
export function aliasesOf(project: string, path: string): string[] {
  return [...new Set([path, viaProject(project, resolved(path))])];
}
