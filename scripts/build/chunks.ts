/** Which modules share a chunk. Each chunk costs a file to load and to commit, and each byte costs a little too. */
import { relative } from "node:path";
import type { ChunkingContext, OutputOptions } from "rolldown";
import { toPosix } from "../../hooks/lib/system/paths.ts";
import { MAIN } from "../hook-entry.ts";
import { findHooks, importClosure } from "./sources.ts";

const PACKAGE = /.*node_modules[\\/](?:@[^\\/]+[\\/])?([^\\/]+)/;
const alwaysLoaded = importClosure([MAIN, ...findHooks().values()], "eager").files;

/** The package that our own code imports, and through which this module is reached. */
function directDependency(id: string, graph: ChunkingContext): string | undefined {
  const reached = new Set([id]);
  for (const module of reached) {
    const { importers = [], dynamicImporters = [] } = graph.getModuleInfo(module) ?? {};
    const parents = [...importers, ...dynamicImporters].sort();
    if (parents.some((parent) => !PACKAGE.test(parent))) return PACKAGE.exec(module)?.[1];
    for (const parent of parents) reached.add(parent);
  }
  return undefined;
}

/** Undefined leaves a module in its hook's script. */
function chunkName(id: string, graph: ChunkingContext): string | undefined {
  if (PACKAGE.test(id)) {
    const name = directDependency(id, graph) ?? "";
    // The packages that turn HTML into Markdown share their parts, so apart they would import each other.
    return /^([hm]d?ast-|parse5)/.test(name) ? "html" : name.replace("unbash", "shell");
  }
  const file = toPosix(relative(".", id));
  const [top, owner, ...rest] = file.replace(/\.ts$/, "").split("/");
  if (top !== "hooks") return undefined;
  if (owner !== "lib") return undefined;
  if (alwaysLoaded.includes(file)) return "runtime";
  return /^(shell|wiki)$/.test(rest[0]!) ? rest[0] : rest.join("-");
}

export const hookChunks: OutputOptions["codeSplitting"] = {
  includeDependenciesRecursively: false,
  groups: [{ name: chunkName }],
};
