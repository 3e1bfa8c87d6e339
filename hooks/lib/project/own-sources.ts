/** What a lock records about the sources of a team's own hooks, for code that must not load the whole CLI. */
import { join, resolve } from "node:path";
import { readState } from "../state/state.ts";
import { readText, statOf } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { realPath } from "../system/paths.ts";

export interface OwnSource {
  name: string;
  file: string;
  /** The hash of `file` and of each file that it imports, apart from packages, when it was built. */
  inputs: Record<string, string>;
}

/** Not `.json`, so that no formatter has an opinion on it. */
export function lockFile(scripts: string): string {
  return join(scripts, "hookpack.lock");
}

/** A checkout may have changed the line ends, which is no edit. */
export function sourceHash(file: string): string | undefined {
  return statOf(file)?.isFile() ? shortHash(readText(file)!.replaceAll("\r\n", "\n")) : undefined;
}

/** A lock holds paths from the scripts' folder, and the code that reads it absolute ones. */
export function withPaths<Source extends OwnSource>(own: Source, convert: (path: string) => string): Source {
  const inputs = Object.entries(own.inputs).map(([path, hash]): [string, string] => [convert(path), hash]);
  return { ...own, file: convert(own.file), inputs: Object.fromEntries(inputs) };
}

export function ownSources(scripts: string): OwnSource[] {
  try {
    const { bundles = [] } = readState<{ bundles?: { own?: OwnSource[] }[] }>(lockFile(scripts)) ?? {};
    const recorded = bundles.flatMap(({ own = [] }) => own);
    return recorded.map((own) => withPaths(own, (path) => resolve(realPath(scripts), path)));
  } catch {
    // A damaged lock is for `doctor` to report, and must not stop the hooks.
    return [];
  }
}

/** An imported file that is absent does not count: it may be generated, and a teammate need not have it. */
export function changedInputs({ file, inputs }: OwnSource): string[] {
  const hasChanged = (path: string): boolean =>
    (sourceHash(path) ?? (path === file ? undefined : inputs[path])) !== inputs[path];
  return Object.keys(inputs).filter(hasChanged);
}
