/** Which modules share a chunk. Each chunk costs a file to load and to commit, and each byte costs a little too. */
import { relative } from "node:path";
import type { ChunkingContext, OutputOptions } from "rolldown";
import { toPosix } from "../../hooks/lib/system/paths.ts";
import { MAIN } from "../hook-entry.ts";
import { findHooks, importClosure } from "./sources.ts";

const PACKAGE = /.*node_modules[\\/](?:@[^\\/]+[\\/])?([^\\/]+)/;
const alwaysLoaded = importClosure([MAIN, ...findHooks().values()], "eager").files;
const shellCore = importClosure(["hooks/lib/shell/analyse.ts"], "eager").files;

/** A small shared helper. One that needs more would make every hook install that too. */
function isSelfContained(file: string): boolean {
  const { files, packages } = importClosure([file], "at run time");
  return packages.length === 0 && files.every((each) => /^hooks\/lib\/[^/]+$/.test(each));
}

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
  if (alwaysLoaded.includes(file)) return owner === "lib" ? "runtime" : undefined;
  // See cached-loader.ts on import().
  if (file.startsWith("hooks/typecheck/native")) return "typecheck-native";
  // These and the wiki's top folder import each other, which chunks must not.
  if (file.startsWith("hooks/wiki/pages/")) return "wiki";
  if (owner !== "lib") return [owner, ...rest.slice(0, -1)].slice(0, 2).join("-");
  if (rest.length === 1) return isSelfContained(file) ? "support" : rest[0];
  if (rest[0] === "runtime") return "commands";
  if (/^(words|analysis|real-disk)$/.test(rest[1]!)) return "support";
  // A one-liner has no use for the clouds' tables, nor `gh` for the reader of scripts.
  if (rest[1] === "tools" && !shellCore.includes(file)) return `shell-${rest[2]}`;
  return shellCore.includes(file) ? "shell" : rest.slice(0, -1).slice(0, 2).join("-");
}

export const hookChunks: OutputOptions["codeSplitting"] = {
  includeDependenciesRecursively: false,
  groups: [{ name: chunkName }],
};
