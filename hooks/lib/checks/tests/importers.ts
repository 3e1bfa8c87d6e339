/** Which packages of a workspace use another. */
import { basename, dirname } from "node:path";
import { declaredPackages, readPackageJson } from "../../project/package-manager.ts";
import { projectFiles } from "../../project/project-files.ts";
import { ancestors } from "../../system/paths.ts";

/** By folder, the changed files of other packages that it depends on. Direct users come before indirect ones. */
export function importersOf(root: string, changed: string[]): Map<string, string[]> {
  const importers = new Map<string, string[]>();
  const homes = changed.map((path) => ancestors(dirname(path)).find(readPackageJson) ?? root);
  const changedPackages = new Set(homes.filter((home) => home.length > root.length));
  if (changedPackages.size === 0) return importers;

  const packages = projectFiles(root)
    .filter((path) => basename(path) === "package.json")
    .map((path) => ({ folder: dirname(path), uses: declaredPackages(dirname(path)) as unknown[] }));
  for (const home of changedPackages) {
    const reached = new Set([home]);
    for (const used of reached) {
      const name = readPackageJson(used)?.name;
      for (const { folder, uses } of packages) if (uses.includes(name)) reached.add(folder);
    }
    reached.delete(home);
    const files = changed.filter((_, index) => homes[index] === home);
    for (const folder of reached) importers.set(folder, [...(importers.get(folder) ?? []), ...files]);
  }
  return importers;
}
