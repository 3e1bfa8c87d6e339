import { basename, dirname } from "node:path";
import { toolsInUse, type Use } from "../tools/find.ts";
import { eslint } from "./eslint.ts";
import type { Linter } from "./linter.ts";
import { biome, oxlint } from "./programs.ts";
import { flake8, isort, ruff } from "./python.ts";

export const LINTERS = [eslint, oxlint, biome, ruff, isort, flake8];

/**
 * Gives all of a file's linters, since a project may run oxlint for speed and ESLint for the rest. It looks
 * at a folder only once, so each run needs a new one.
 */
export function linterFinder(project: string): (path: string) => Use<Linter>[] {
  const known = new Map<string, Use<Linter>[]>();
  return (path) => {
    if (/[\\/]node_modules[\\/]/.test(path.slice(project.length))) return [];
    const linters = LINTERS.filter(({ files }) => files.test(path));
    const key = linters.map(({ name }) => name).join() + dirname(path);
    if (!known.has(key)) known.set(key, [...toolsInUse(linters, project, dirname(path))]);
    return known.get(key)!;
  };
}

/** The linters for which `path` is a config. */
export function lintersSetBy(project: string, path: string): Use<Linter>[] {
  const linters = LINTERS.filter(({ configs }) => configs.includes(basename(path)));
  return linters.length > 0 ? [...toolsInUse(linters, project, dirname(path))] : [];
}

/** Those of the package in `folder` that can stay loaded. */
export function warmLinters(project: string, folder: string): Use<Linter>[] {
  return [...toolsInUse(LINTERS, project, folder)].filter(({ tool }) => tool.warm);
}
