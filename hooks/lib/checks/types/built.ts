/** A workspace package that is typed through its build stands for its sources, since the build may be stale or missing. */
import type { View } from "./view.ts";

const IN_BUILD = /^(.*\/node_modules\/(?:@[^/]+\/)?[^/]+)\/(?:dist|build|lib|out)(\/.*)?$/;
const DECLARATIONS = /\.d\.([cm]?)ts$/;

/** Where only the `other` side has a source, its built file is a leftover. */
export function withSourcesForBuilds<Files extends Omit<View, "list">>(view: Files, other: Files): Files {
  function inBuild(path: string): { home: string; rest: string } | undefined {
    const [, link, rest = ""] = IN_BUILD.exec(path) ?? [];
    const home = link && view.realPath(link);
    if (!home || home.includes("/node_modules/")) return undefined;
    // An importer's program would not know the aliases that these sources use.
    const config = view.read(`${home}/tsconfig.json`);
    return config === undefined || /"paths"\s*:\s*\{\s*"/.test(config) ? undefined : { home, rest };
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
