/**
 * Whether the vault has changed in this session, within the millisecond that a quiet Stop may take.
 * A folder's time changes when a file is added, removed or replaced, as git does it. The newest
 * files are watched for edits in place, and the agent's own edits are announced by `markChanged`.
 */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { readState, sessionState, writeState } from "../state/state.ts";
import { statOf } from "../system/files.ts";
import type { Catalog } from "./pages/catalog.ts";
import { INDEX_FILE, LOG_FILE, type Vault } from "./vault.ts";

interface Watch {
  files: string[];
  stamp: string;
}

const WATCHED_FILES = 20;

const watchFile = (sessionId: string): string => join(sessionState(sessionId), "wiki-watch.json");
export const knownFaultsFile = (sessionId: string): string =>
  join(sessionState(sessionId), "wiki-faults.json");

function stampOf({ root }: Vault, files: string[]): string {
  return root + files.map((file) => statOf(`${root}/${file}`)?.ctimeMs).join();
}

export function newestFirst(pages: Catalog["pages"], most: number): Catalog["pages"] {
  // Sorting bare numbers is several times quicker than sorting the pages by them.
  const threshold = new Float64Array(pages.map(({ changed }) => changed)).sort().at(-most) ?? 0;
  const newest = pages.filter(({ changed }) => changed >= threshold);
  return newest.sort((a, b) => b.changed - a.changed).slice(0, most);
}

export function filesToWatch({ pages, sources, folders }: Catalog): string[] {
  const newest = newestFirst(pages, WATCHED_FILES).map(({ file }) => file);
  const someFiles = [...newest, ...sources.slice(0, WATCHED_FILES - newest.length)];
  return [...new Set([INDEX_FILE, LOG_FILE, "wiki", "raw", ...folders, ...someFiles])];
}

export function startWatching(sessionId: string, vault: Vault, files: string[]): void {
  writeState(watchFile(sessionId), { files, stamp: stampOf(vault, files) } satisfies Watch);
}

export function markChanged(sessionId: string): void {
  rmSync(watchFile(sessionId), { force: true });
}

/** Whether the vault may have changed since this session last checked it. */
export function hasChanged(sessionId: string, vault: Vault): boolean {
  const watch = readState<Watch>(watchFile(sessionId));
  return !watch || watch.stamp !== stampOf(vault, watch.files);
}
