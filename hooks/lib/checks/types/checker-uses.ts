/** Where a project uses each checker, and which of those places a change can reach. */
import { basename, dirname } from "node:path";
import { projectFiles } from "../../project/project-files.ts";
import { foldersUpTo, isInside, realPath } from "../../system/paths.ts";
import { toolsInUse, type Use, withLinkedPackages } from "../tools/find.ts";
import { type Checker, CHECKERS, configIn } from "./checkers.ts";
import { affectsTypes } from "./view.ts";

export const PYTHON_INPUT = /\.pyi?$|(?:pyproject\.toml|mypy\.ini|pyrightconfig\.json)$/;

export const keyOf = ({ tool, folder }: Use): string => `${tool.name} ${folder}`;

/** A framework's checker runs beside the config nearest to a component, and a Python one where it is set up. */
export function checkerUses(project: string, files = projectFiles(project)): Use<Checker>[] {
  const uses = CHECKERS.flatMap((tool) => {
    const { partConfigs, reads } = tool;
    const signs = files.filter((path) =>
      partConfigs ? partConfigs.includes(basename(path)) : reads.test(path),
    );
    return [...new Set(signs.map(dirname))].flatMap((each) => {
      const found = toolsInUse([tool], project, each).next().value?.folder;
      if (found && partConfigs) return { tool, folder: each };
      const folder = found && tool.isFramework ? foldersUpTo(project, each).find(configIn) : found;
      return folder ? { tool, folder } : [];
    });
  });
  return [...new Map(uses.map((use) => [keyOf(use), use])).values()];
}

export function isReachedBy({ tool, folder }: Use<Checker>, changed: string[]): boolean {
  // Python's packages find each other through the environment, which no manifest need show.
  if (!tool.isFramework) return changed.some((path) => PYTHON_INPUT.test(path));
  const folders = withLinkedPackages(folder);
  return changed
    .filter((path) => affectsTypes(path) || tool.reads.test(path))
    .map(realPath)
    .some((path) => isInside(dirname(path), folders[0]!) || folders.some((each) => isInside(each, path)));
}
