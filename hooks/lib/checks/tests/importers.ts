/** Which files of a workspace use a changed package. A runner cannot follow an import through a build, and Jest none that leaves its package. */
import { dirname, join } from "node:path";
import { readPackageJson } from "../../project/package-manager.ts";
import { git } from "../../system/git.ts";
import { memoized } from "../../system/memoized.ts";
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

/** For each of these packages' folders, the files that import it. One search serves them all. */
function filesImporting(root: string, homes: string[]): [home: string, files: string[]][] {
  const names = homes.map((home) => readPackageJson(home)?.name as string | undefined);
  const wanted = names.filter(Boolean).join("|");
  const input = `(from|import|require)[ (]*["'](${wanted})["'/]`;
  const args = ["grep", "-ozIE", "--untracked", "--no-line-number", "--no-column", "--no-color", "-f", "-"];
  const found = (wanted && git(root, args, { input })) ?? "";
  const files = new Map(names.map((name) => [name, new Set<string>()]));
  for (const [, file, name] of found.matchAll(/([^\0]+)\0[^"']*["'](.+)["'/]\n/gy))
    files.get(name)?.add(join(root, file!));
  return homes.map((home, index) => [home, [...files.get(names[index])!].filter(isImported)]);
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
  const homeAround = memoized((folder) => ancestors(folder).find(readPackageJson) ?? root);
  const homeOf = memoized((path) => homeAround(dirname(path)));
  const homesOf = (paths: string[]): string[] =>
    [...new Set(paths.map(homeOf))].filter((home) => home.length > root.length);
  const isSource = memoized((path) => isImported(path) && !TEST_FILE.test(path.slice(homeOf(path).length)));
  const changedHomes = homesOf(changed.filter(isSource));
  const direct = new Map<string, string[]>();
  for (let next = changedHomes; next.length > 0;) {
    const found = filesImporting(root, next);
    for (const [home, files] of found) direct.set(home, files);
    next = homesOf(found.flatMap(([, files]) => files).filter(isSource)).filter((home) => !direct.has(home));
  }
  const libraries = changedHomes.map((home): Library => {
    const importers = new Set<string>();
    const reached = new Set([home]);
    for (let next = [home]; next.length > 0;) {
      const found = [...new Set(next.flatMap((each) => direct.get(each)!))]
        .filter((path) => homeOf(path) !== home)
        .sort();
      for (const path of found) importers.add(path);
      next = homesOf(found.filter(isSource)).filter((each) => !reached.has(each) && reached.add(each));
    }
    const sources = changed.filter((path) => homeOf(path) === home);
    return { sources, importers: [...importers], builder: builderOf(root, home, sources) };
  });
  return libraries.sort((a, b) => b.importers.length - a.importers.length);
}
