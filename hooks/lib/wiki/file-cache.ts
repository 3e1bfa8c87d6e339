/** Remembers what was worked out from each file for as long as the file stays the same. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { projectState, readState, writeState } from "../state/state.ts";
import { ignoringErrors } from "../system/errors.ts";
import type { Vault } from "./vault.ts";

// A second change within one tick of the file system's clock would leave the same time behind.
export const SETTLED_MS = 2000;

export interface Derived<Value> {
  file: string;
  changed: number;
  size: number;
  value: Value;
}

/** Runs `work` on a file in this person's own state for the vault. That is optional, so it may fail. */
export function withPrivateFile<Value>(
  vault: Vault,
  name: string,
  work: (path: string) => Value,
): Value | undefined {
  return ignoringErrors(() => work(join(projectState(vault.root, "wiki"), name)));
}

/** `derive`'s result for each file, from the cache where the file is unchanged. A missing file is left out. */
export function deriveFromFiles<Value>(
  vault: Vault,
  cacheName: string,
  files: string[],
  derive: (file: string) => Value,
): Derived<Value>[] {
  const stored = withPrivateFile(vault, cacheName, readState<Derived<Value>[]>) ?? [];
  const settled = Date.now() - SETTLED_MS;
  const entries: Derived<Value>[] = [];
  let byFile: Map<string, Derived<Value>> | undefined;
  let uncached = 0;
  files.forEach((file, index) => {
    const stats = statSync(`${vault.root}/${file}`, { throwIfNoEntry: false });
    if (!stats) return;
    const known =
      stored[index]?.file === file
        ? stored[index]
        : (byFile ??= new Map(stored.map((entry) => [entry.file, entry]))).get(file);
    const current = known?.changed === stats.ctimeMs && known.size === stats.size;
    if (!current && stats.ctimeMs < settled) uncached++;
    entries.push(current ? known : { file, changed: stats.ctimeMs, size: stats.size, value: derive(file) });
  });
  // Writing the cache costs about as much as reading one file in a hundred again.
  if (uncached > files.length / 100) {
    const lasting = entries.filter(({ changed }) => changed < settled);
    withPrivateFile(vault, cacheName, (path) => writeState(path, lasting));
  }
  return entries;
}
