import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { ignoringErrors } from "../system/errors.ts";
import { ancestors, homeFolder, isInside, realPath, resolveFrom } from "../system/paths.ts";
import { originalPath } from "../system/sandbox-paths.ts";

const ROOT_MARKERS = [".git", ".claude/hookpack", ".claude/hookpack.json"];
const CLIENT_WORKTREE = /^(.*?)[\\/]\.claude[\\/]worktrees[\\/][^\\/]+/;

/** The nearest folder at or above `start` with a repository or a hookpack install, else `start`. */
export function findProject(start: string): string {
  const folder = resolveFrom(".", start);
  const home = homeFolder();
  for (const candidate of ancestors(folder)) {
    // Home holds the user-scope install, and often a dotfiles repository.
    if (candidate === home) break;
    if (ROOT_MARKERS.some((marker) => existsSync(join(candidate, marker)))) return candidate;
  }
  return folder;
}

/** The worktree that the client made around `path`, and the checkout that it belongs to. */
export function clientWorktree(path: string): { root: string; main: string } | undefined {
  const [root, main] = CLIENT_WORKTREE.exec(path) ?? [];
  return root && main ? { root, main } : undefined;
}

/** The checkout that a sandbox, or one of the client's worktrees, belongs to. Any other project is its own. */
export function mainCheckout(project: string): string {
  const real = originalPath(project);
  return clientWorktree(real)?.main ?? real;
}

/** The path as the project spells it, or undefined for a file elsewhere. Symlinks are resolved. */
export function projectPath(project: string, path: string): string | undefined {
  const [root, real] = [realPath(project), realPath(path)];
  return isInside(root, real) ? join(project, relative(root, real)) : undefined;
}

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
