/** Names for the states of a file. The text of source files is kept under its name, for baselines. */
import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { readText, statOf, writeAtomic } from "../files.ts";
import { shortHash } from "../hash.ts";
import { readSource } from "../source-text.ts";
import { projectState, prune } from "../state.ts";

/** Null stands for no file. */
export type Version = string | null;

/** A file that exists, with a text that is not on record. */
export const UNKNOWN = "~";
export const MOST_TEXT_BYTES = 4 << 20;
const KEPT = { days: 30, entries: 25_000, bytes: 256 << 20 };

// Other files are told apart by size and time, so that no copy is made of keys, data or `.env`.
const SOURCE = /\.(?:[cm]?[jt]sx?|jsonc?|vue|svelte|astro|css|graphql|gql|pyi?)$/i;

export function isSource(path: string): boolean {
  return SOURCE.test(path);
}

export interface Versions {
  ofText: (path: string, text: string | null) => Version;
  onDisk: (path: string) => Version;
  /** Undefined when the text was not kept. */
  text: (version: Version) => string | null | undefined;
  /** Drops the oldest texts, once a day. */
  tidy: () => void;
}

export function versionStore(project: string): Versions {
  const folder = projectState(project, "texts");

  function ofText(path: string, text: string | null): Version {
    if (text === null) return null;
    if (!isSource(path) || text.length > MOST_TEXT_BYTES) return UNKNOWN;
    const version = `${shortHash(text)}-${text.length}`;
    const file = join(folder, version);
    if (existsSync(file)) utimesSync(file, new Date(), new Date());
    else writeAtomic(file, text, 0o600);
    return version;
  }

  return {
    ofText,
    onDisk(path) {
      const stats = statOf(path);
      if (!stats?.isFile()) return null;
      const isKept = isSource(path) && stats.size <= MOST_TEXT_BYTES;
      return isKept ? ofText(path, readSource(path) ?? null) : `${UNKNOWN}${stats.size}-${stats.mtimeMs}`;
    },
    text: (version) => (version === null ? null : readText(join(folder, version))),
    tidy() {
      const today = join(folder, `tidied-${new Date().toISOString().slice(0, 10)}`);
      if (existsSync(today)) return;
      prune(folder, KEPT);
      writeAtomic(today, "");
    },
  };
}
