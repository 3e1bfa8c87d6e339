/**
 * What each page's cited files held when it first cited them, or was last reviewed. File times would
 * not survive a clone, so these are hashes, committed with the vault.
 */
import { join } from "node:path";
import { writeUserFile } from "../../state/drafts.ts";
import { readText } from "../../system/files.ts";
import { groupBy } from "../../system/group-by.ts";
import { withPrivateFile } from "../file-cache.ts";
import type { Summary } from "../pages/page.ts";
import { readRecords, recordLines } from "../records.ts";
import { BASELINES_FILE, type Vault } from "../vault.ts";

export interface Baseline {
  file: string;
  /** Of the page itself. */
  hash: string;
  /** The page's `reviewed` field, or "". Records from 0.1.0 lack it. */
  reviewed?: string;
  cites: Record<string, string>;
}

/** Where new baselines go. A command that only reports leaves the vault alone, and uses the state folder. */
export type BaselineStore = "vault" | "private";

const citing = (key: string): string => `cites ${key}`;

/** Older records have a path as the page spelled it, such as `./a.ts`. */
function withPlainPaths(record: Baseline): Baseline {
  record.cites ??= {};
  for (const key in record.cites) record.cites[key.replace(/(?<=^|:)\.\//, "")] = record.cites[key]!;
  return record;
}

/**
 * Gives a page's records: the vault's, of which a merge may leave several, and then the person's own.
 * `pages` has each page's hash, and `keys` what the page cites.
 */
export function baselineReader(
  vault: Vault,
  pages: Map<string, string>,
): (file: string, keys: string[]) => Baseline[] {
  const shared = readRecords<Baseline>(join(vault.root, BASELINES_FILE));
  const personal = withPrivateFile(vault, BASELINES_FILE, readRecords<Baseline>) ?? [];
  const hashes = new Set(pages.values());
  const records = groupBy([...shared, ...personal].map(withPlainPaths), ({ file, hash, cites }) => {
    if (pages.has(file)) return [file];
    // A page that was moved is known by its hash. One that was also edited, or merged, by what it cites.
    return hashes.has(hash) ? [hash] : Object.keys(cites).map(citing);
  });
  return (file, keys) =>
    records.get(file) ??
    records.get(pages.get(file)!) ??
    keys.flatMap((key) => records.get(citing(key)) ?? []);
}

/** A page's records that are still valid, best match first. A new `reviewed` value on the page voids the older ones. */
export function sinceLastReview(history: Baseline[], { hash, reviewed }: Summary): Baseline[] {
  const allFromOldVersion = history.every((record) => record.reviewed === undefined);
  const holds = (record: Baseline): boolean =>
    record.hash === hash || record.reviewed === reviewed || !reviewed || allFromOldVersion;
  const rank = (record: Baseline): number =>
    record.hash === hash ? 0 : record.reviewed === undefined ? 2 : 1;
  return history.filter(holds).sort((a, b) => rank(a) - rank(b));
}

export function writeBaselines(vault: Vault, baselines: Baseline[], store: BaselineStore): void {
  const text = recordLines(baselines);
  const write = (path: string): void => {
    if (text !== (readText(path) ?? "").replaceAll("\r", "")) writeUserFile(path, text);
  };
  // The private copy is always rewritten, or it would bring back baselines that a review has ended.
  withPrivateFile(vault, BASELINES_FILE, write);
  if (store === "vault") write(join(vault.root, BASELINES_FILE));
}
