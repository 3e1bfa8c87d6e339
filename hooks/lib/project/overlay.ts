/** The sandbox keeps its copy of `<project>/<path>` at `<project>/.hookpack/sandbox/<path>`. */
import { join, relative } from "node:path";
import { isInside } from "../system/paths.ts";

export function overlayFolder(project: string): string {
  return join(project, ".hookpack", "sandbox");
}

export function isOverlayPath(project: string, path: string): boolean {
  return isInside(overlayFolder(project), path);
}

/** Where the copy of a project file is, or would be. */
export function overlayPath(project: string, original: string): string {
  return join(overlayFolder(project), relative(project, original));
}

/** The file that an overlay path stands for. Any other path stands for itself. */
export function originalPath(project: string, path: string): string {
  return isOverlayPath(project, path) ? join(project, relative(overlayFolder(project), path)) : path;
}
