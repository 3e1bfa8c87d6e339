/** A workspace package that is typed through its build stands for its sources, since the build may be stale or missing. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { modifiedAt, readText } from "../../system/files.ts";
import { isInside, realPath, toPosix } from "../../system/paths.ts";
import { walk } from "../../system/walk.ts";
import { withLinkedPackages } from "../tools/find.ts";
import type { View } from "./view.ts";

const IN_BUILD = /^(.*\/node_modules\/(?:@[^/]+\/)?[^/]+)\/(?:dist|build|lib|out)(\/.*)?$/;
const DECLARATIONS = /\.d\.([cm]?)ts$/;
export const BUILD_IN_MANIFEST = /(?<="(?:\.\/)?)(?:dist|build|lib|out)(?:\/(?:types|esm?|[cm]js))?(?=\/)/g;

// An importer's program would not know the aliases that a package's sources use.
const hasPlainSources = (config?: string): boolean =>
  config !== undefined && !/"paths"\s*:\s*\{\s*"/.test(config);

/** Where only the `other` side has a source, its built file is a leftover. */
export function withSourcesForBuilds<Files extends Omit<View, "list">>(view: Files, other: Files): Files {
  function inBuild(path: string): { home: string; rest: string } | undefined {
    const [, link, rest = ""] = IN_BUILD.exec(path) ?? [];
    const home = link && view.realPath(link);
    if (!home || home.includes("/node_modules/")) return undefined;
    return hasPlainSources(view.read(`${home}/tsconfig.json`)) ? { home, rest } : undefined;
  }

  function sourceOf(path: string): string | undefined {
    const { home, rest } = (DECLARATIONS.test(path) && inBuild(path)) || {};
    if (!rest) return undefined;
    // A build may have a folder for each format, as in dist/esm/index.d.ts.
    const candidates = [rest, rest.replace(/^\/(?:types|esm?|[cm]js)(?=\/)/, "")]
      .flatMap((each) => [`${home}/src${each}`, home + each])
      .flatMap((each) => [".$1ts", ".ts", ".tsx"].map((ending) => each.replace(DECLARATIONS, ending)));
    return candidates.find(view.isFile) ?? candidates.find(other.isFile);
  }

  return {
    ...view,
    isFile: (path: string) => view.isFile(sourceOf(path) ?? path),
    isFolder: (path: string) => view.isFolder(path) || inBuild(path) !== undefined,
    realPath: (path: string) => sourceOf(path) ?? view.realPath(path),
  };
}

/** The packages that `folder` uses through a build, with the names of their build folders. */
function builtPackages(folder: string): { home: string; builds: string[] }[] {
  return withLinkedPackages(folder)
    .filter((home) => !isInside(home, folder) && hasPlainSources(readText(join(home, "tsconfig.json"))))
    .map((home) => ({
      home,
      builds: [...new Set(readText(join(home, "package.json"))?.match(BUILD_IN_MANIFEST))],
    }))
    .filter(({ builds }) => builds.length > 0);
}

const lastWrite = (folder: string, names: RegExp): number =>
  [...walk(folder)]
    .filter(({ name }) => names.test(name))
    .reduce((last, { path }) => Math.max(last, modifiedAt(path)), 0);

/** Whether a package that `folder` uses has a source that is newer than its declarations. */
export function usesStaleBuild(folder: string): boolean {
  return builtPackages(folder).some(({ home, builds }) => {
    const built = Math.max(...builds.map((build) => lastWrite(join(home, build), DECLARATIONS)));
    return lastWrite(join(home, "src"), /\.[cm]?tsx?$/) >= built;
  });
}

/**
 * The same for a checker that reads the disk. In a `copy` of the repository, the built declarations of the packages
 * that `folder` uses become pointers to their sources. Returns the folders of those sources.
 */
export function pointBuildsAtSources(folder: string, copy: string): string[] {
  return builtPackages(folder).map(({ home, builds }) => {
    const sources = join(home, "src");
    for (const { path } of walk(sources)) {
      const [, stem, kind] = /^(.*)(?<!\.d)\.([cm]?)tsx?$/.exec(path) ?? [];
      if (!stem) continue;
      const names = /export default|\bdefault *[,}]/.test(readText(path) ?? "")
        ? ["*", "{ default }"]
        : ["*"];
      for (const built of builds.map((build) => join(home, build, relative(sources, stem)))) {
        const from = JSON.stringify(`${toPosix(relative(dirname(built), stem))}.${kind}js`);
        for (const file of ["ts", "mts", "cts"].map((ending) => `${built}.d.${ending}`)) {
          // Through a link, this would change a real file.
          if (!isInside(copy, realPath(file))) continue;
          mkdirSync(dirname(file), { recursive: true });
          writeFileSync(file, names.map((each) => `export ${each} from ${from};\n`).join(""));
        }
      }
    }
    return sources;
  });
}
