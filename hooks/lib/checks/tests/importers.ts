/** Which files of a workspace use a changed package. A runner cannot follow an import through a build, and Jest none that leaves its package. */
import { dirname, join } from "node:path";
import { readPackageJson } from "../../project/package-manager.ts";
import { git } from "../../system/git.ts";
import { ancestors, isInside } from "../../system/paths.ts";
import { BUILD_IN_MANIFEST } from "../types/built.ts";
import { isImported } from "./node-tests.ts";

export interface Library {
  /** Its changed files. */
  sources: string[];
  /** The files of other packages that import it, and then those that import these packages. */
  importers: string[];
  /** The folder whose `build` script makes what they import, unless that is the source. */
  builder?: string;
}

const TEST_FILE = /\.(?:test|spec)\.|[\\/](?:tests?|__tests__)[\\/]/;

function filesImporting(root: string, homes: string[]): string[] {
  const names = homes.flatMap((home) => (readPackageJson(home)?.name as string | undefined) ?? []).join("|");
  const pattern = `(from|import|require)[ (]*["'](${names})["'/]`;
  const found = names && git(root, ["grep", "-lzIE", "--untracked", pattern]);
  return (found?.match(/[^\0]+/g) ?? []).map((name) => join(root, name)).filter(isImported);
}

function builderOf(root: string, home: string, sources: string[]): string | undefined {
  const { main, exports } = readPackageJson(home)!;
  // No test loads the types.
  const loaded = JSON.stringify([exports ?? main], (key, value) => (key === "types" ? undefined : value));
  const builds = loaded.match(BUILD_IN_MANIFEST);
  if (!builds || builds.some((build) => sources.some((path) => isInside(join(home, build), path)))) return;
  return ancestors(home).find(
    (folder) => isInside(root, folder) && "build" in Object(readPackageJson(folder)?.scripts),
  );
}

/** A package comes before those that use it. */
export function changedLibraries(root: string, changed: string[]): Library[] {
  const homeOf = (path: string): string => ancestors(dirname(path)).find(readPackageJson) ?? root;
  const homesOf = (paths: string[]): string[] =>
    [...new Set(paths.map(homeOf))].filter((home) => home.length > root.length);
  const isSource = (path: string): boolean =>
    isImported(path) && !TEST_FILE.test(path.slice(homeOf(path).length));
  const libraries = homesOf(changed.filter(isSource)).map((home): Library => {
    const importers = new Set<string>();
    const reached = new Set([home]);
    for (let next = [home]; next.length > 0;) {
      const found = filesImporting(root, next).filter((path) => homeOf(path) !== home);
      for (const path of found) importers.add(path);
      next = homesOf(found.filter(isSource)).filter((each) => !reached.has(each) && reached.add(each));
    }
    const sources = changed.filter((path) => homeOf(path) === home);
    return { sources, importers: [...importers], builder: builderOf(root, home, sources) };
  });
  return libraries.sort((a, b) => b.importers.length - a.importers.length);
}
