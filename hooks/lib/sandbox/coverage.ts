import { join, relative } from "node:path";
import ignore from "ignore";
import { originalPath, overlayFolder, overlayPath } from "../project/overlay.ts";
import { displayPath, isInside, realPath, toPosix } from "../system/paths.ts";

/** A project, and the .gitignore patterns of what its sandbox covers. */
export interface Sandbox {
  project: string;
  patterns: string[];
}

export type Coverage =
  /** Not the sandbox's business. */
  | { kind: "free" }
  /** A covered file of the project, or its copy. `name` is its path from the project's root. */
  | { kind: "original" | "copy"; name: string }
  | { kind: "forbidden"; reason: string };

const EVERYTHING = "*";

function isCovered(patterns: string[], name: string, isFolder: boolean): boolean {
  if (patterns.length === 1 && patterns[0] === EVERYTHING) return true;
  if (name === "") return patterns.length > 0;
  // The last pattern that matches decides, as in .gitignore, but `!dist/` also frees what lies below.
  const path = isFolder ? `${name}/` : name;
  const last = patterns.findLast((pattern) => {
    const plain = pattern.replace(/^!/, "");
    const holdsCovered = isFolder && plain === pattern && plain.replace(/^\//, "").startsWith(path);
    return holdsCovered || ignore().add(plain).ignores(path);
  });
  return last !== undefined && !last.startsWith("!");
}

/** Whether a path is a covered file, a copy or neither, with symlinks followed. */
export function coverageOf({ project, patterns }: Sandbox, path: string, isFolder = false): Coverage {
  const root = realPath(project);
  const real = realPath(path);
  const shown = displayPath(project, path);
  const leadsOut: Coverage = {
    kind: "forbidden",
    reason: `${shown} leads out of the sandbox through a symlink.`,
  };
  const name = toPosix(relative(root, originalPath(root, real)));
  const inOverlay = isInside(overlayFolder(root), real);
  if (!inOverlay && isInside(overlayFolder(project), path)) return leadsOut;
  if (!isInside(root, real)) {
    const looksCovered = isInside(project, path) && isCovered(patterns, shown, isFolder);
    return looksCovered ? leadsOut : { kind: "free" };
  }
  if (isInside(join(root, ".hookpack"), originalPath(root, real))) {
    return { kind: "forbidden", reason: `${shown} belongs to the sandbox's own records.` };
  }
  if (!inOverlay && !isCovered(patterns, name, isFolder)) return { kind: "free" };
  if (name.toLowerCase().split("/").includes(".git")) {
    return { kind: "forbidden", reason: `${shown} is git's own, and the sandbox keeps no copy of it.` };
  }
  if (inOverlay) return { kind: "copy", name };
  const copy = overlayPath(root, real);
  return realPath(copy) === copy ? { kind: "original", name } : leadsOut;
}
