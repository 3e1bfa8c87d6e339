import { basename, dirname } from "node:path";
import { toolsInUse, type Use } from "../tools/find.ts";
import { eslint } from "./eslint.ts";
import type { Linter } from "./linter.ts";
import { biome, oxlint, ruff } from "./programs.ts";
import { flake8, isort } from "./python.ts";

export const LINTERS = [eslint, oxlint, biome, ruff, isort, flake8];

/** All of them, since a project may run oxlint for speed and ESLint for the rest. */
export function lintersFor(project: string, path: string): Use<Linter>[] {
  if (/[\\/]node_modules[\\/]/.test(path.slice(project.length))) return [];
  return [
    ...toolsInUse(
      LINTERS.filter(({ files }) => files.test(path)),
      project,
      dirname(path),
    ),
  ];
}

/** The linters for which `path` is a config. */
export function lintersSetBy(project: string, path: string): Use<Linter>[] {
  const linters = LINTERS.filter(({ configs }) => configs.includes(basename(path)));
  return [...toolsInUse(linters, project, dirname(path))];
}
