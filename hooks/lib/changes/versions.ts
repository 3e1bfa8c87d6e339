/** A version is a short id for a file's content. The text of a source file is stored under its version. */
import { appendFileSync, existsSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { readSource, readText, statOf, writePrivate } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { realPath } from "../system/paths.ts";
import { secretFileKind } from "../secrets/secret-files.ts";
import { projectState, prune } from "../state/state.ts";
import { maskSecrets, unmaskSecrets } from "./masks.ts";

/** Null stands for no file. */
export type Version = string | null;

/** A file that exists, with a text that is not on record. */
export const UNKNOWN = "~";
export const MAX_TEXT_BYTES = 4 << 20;
const BLOCK_BYTES = 4096;
const BLOCKS_BETWEEN_PRUNINGS = 4096;
// With the 16 MB and one more text that can arrive between two prunings, this stays within 256 MB.
const KEPT = { days: 30, entries: 25_000, bytes: 224 << 20 };

// Other files are told apart by size and time, so that no copy is made of keys, data or `.env`.
const SOURCE =
  /\.(?:[cm]?[jt]sx?|jsonc?|vue|svelte|astro|html|css|graphql|gql|pyi?|go|rs|mdx?|toml)$|(?:(?<!-lock)\.ya?ml|mypy\.ini|\.eslint(?:rc|ignore)|go\.mod)$/i;

export function isSource(path: string): boolean {
  return SOURCE.test(path);
}

const isSecretFile = (path: string): boolean => [path, realPath(path)].some((each) => secretFileKind(each));

/** The texts that were used last are the last to be pruned. False if this one is not there. */
function markUsed(file: string): boolean {
  try {
    utimesSync(file, new Date(), new Date());
    return true;
  } catch {
    return existsSync(file);
  }
}

export interface Versions {
  ofText: (path: string, text: string | null) => Version;
  onDisk: (path: string) => Version;
  /** Undefined when the text was not kept. */
  text: (version: Version, path: string) => string | null | undefined;
  /** Drops the oldest texts, once a day. */
  tidy: () => void;
}

export function versionStore(project: string): Versions {
  const folder = projectState(project, "texts");

  function keep(file: string, text: string): void {
    writePrivate(file, text);
    // A byte for each block written. Appending lets all sessions share the count without a lock.
    const tally = join(folder, "written");
    appendFileSync(tally, ".".repeat(Math.ceil(Buffer.byteLength(text) / BLOCK_BYTES)), { mode: 0o600 });
    if ((statOf(tally)?.size ?? 0) < BLOCKS_BETWEEN_PRUNINGS) return;
    rmSync(tally, { force: true });
    prune(folder, KEPT);
  }

  function ofText(path: string, text: string | null): Version {
    if (text === null) return null;
    if (!isSource(path) || text.length > MAX_TEXT_BYTES) return UNKNOWN;
    const version = `${shortHash(text)}-${text.length}`;
    const file = join(folder, version);
    // A secret file still has versions, so that a change to it is seen.
    if (!markUsed(file) && !isSecretFile(path)) keep(file, maskSecrets(path, text));
    return version;
  }

  return {
    ofText,
    onDisk(path) {
      const stats = statOf(path);
      if (!stats?.isFile()) return null;
      const isKept = isSource(path) && stats.size <= MAX_TEXT_BYTES;
      return isKept ? ofText(path, readSource(path) ?? null) : `${UNKNOWN}${stats.size}-${stats.mtimeMs}`;
    },
    text(version, path) {
      if (version === null) return null;
      const file = join(folder, version);
      const text = markUsed(file) ? readText(file) : undefined;
      return text && unmaskSecrets(path, text);
    },
    tidy() {
      const today = join(folder, `tidied-${new Date().toISOString().slice(0, 10)}`);
      if (existsSync(today)) return;
      prune(folder, KEPT);
      writePrivate(today, "");
    },
  };
}
