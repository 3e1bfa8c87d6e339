import { join, relative } from "node:path";
import { originalPath } from "./overlay.ts";
import { isInside, realPath } from "./paths.ts";

/** A link that loops, or a folder that cannot be entered, fails the tool call as well. */
function resolved(path: string): string {
  try {
    return realPath(path);
  } catch {
    return path;
  }
}

/** The paths that a guard must judge for `path`: as named and behind symlinks, both outside the overlay. */
export function aliasesOf(project: string, path: string): string[] {
  const named = originalPath(project, path);
  const targets = [...new Set([named, path])].map(resolved).filter((each) => each !== path && each !== named);
  if (targets.length === 0) return [named];
  // The project may itself be reached through a link, as temp folders are on macOS.
  const root = resolved(project);
  const inProject = targets.map((each) =>
    isInside(root, each) ? join(project, relative(root, each)) : each,
  );
  return [...new Set([named, ...inProject.map((each) => originalPath(project, each))])];
}
