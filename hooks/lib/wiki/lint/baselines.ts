/**
 * What each page's cited files held when the page was last edited. File times would not survive a
 * clone, so these are hashes, committed with the vault.
 */
import { join } from "node:path";
import { writeUserFile } from "../../state/drafts.ts";
import { readText } from "../../system/files.ts";
import { sha256 } from "../../system/hash.ts";
import { withPrivateFile } from "../file-cache.ts";
import { readRecords, recordLines } from "../records.ts";
import { BASELINES_FILE, type Vault } from "../vault.ts";

export interface Baseline {
  file: string;
  /** Of the page itself. */
  hash: string;
  cites: Record<string, string>;
}

/** Where new baselines go. A command that only reports leaves the vault alone, and uses the state folder. */
export type BaselineStore = "vault" | "private";

export const shortened = (hash: string): string => hash.slice(0, 16);
export const pageHash = (text: string): string => shortened(sha256(text));

/** By page. A merge may leave a page with several, of which the one with its hash applies. */
export function readBaselines(vault: Vault): Map<string, Baseline[]> {
  const shared = readRecords<Baseline>(join(vault.root, BASELINES_FILE));
  const personal = withPrivateFile(vault, BASELINES_FILE, readRecords<Baseline>) ?? [];
  const byPage = new Map<string, Baseline[]>();
  for (const { file, hash, cites = {} } of [...shared, ...personal]) {
    byPage.set(file, [...(byPage.get(file) ?? []), { file, hash, cites }]);
  }
  return byPage;
}

export function writeBaselines(vault: Vault, baselines: Baseline[], store: BaselineStore): void {
  const text = recordLines(baselines);
  const write = (path: string): void => {
    if (text !== (readText(path) ?? "").replaceAll("\r", "")) writeUserFile(path, text);
  };
  if (store === "vault") write(join(vault.root, BASELINES_FILE));
  else withPrivateFile(vault, BASELINES_FILE, write);
}

/** Moves baselines to the fixed pages. `--fix` does not review a page, so a stale one stays stale. */
export function carryBaselines(vault: Vault, newTexts: Map<string, string>): void {
  const baselines = readRecords<Baseline>(join(vault.root, BASELINES_FILE)).map(({ file, hash, cites }) => {
    const text = newTexts.get(file);
    return { file, hash: text === undefined ? hash : pageHash(text), cites };
  });
  writeBaselines(vault, baselines, "vault");
}
