/** What each source was when it entered the vault. */
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../system/files.ts";
import { sha256, textHash } from "../../system/hash.ts";
import { deriveFromFiles } from "../file-cache.ts";
import { readRecords, recordLines } from "../records.ts";
import { LEDGER_FILE, type Vault } from "../vault.ts";

interface SourceRecord {
  file: string;
  /** Of the stored file. None once its removal has been accepted. */
  hash?: string;
  /** Of what was captured, without the frontmatter that capture adds. */
  content?: string;
  origin?: string;
  captured?: string;
}

export type Ledger = Map<string, SourceRecord>;

/** Line ends count only in a binary file. */
export function contentHash(bytes: Buffer): string {
  return bytes.includes("\r\n") && !bytes.includes(0) ? textHash(bytes) : sha256(bytes);
}

export const fileHash = (path: string): string => contentHash(readFileSync(path));

export function currentHashes(vault: Vault, sources: string[]): Map<string, string> {
  const hashOf = (file: string): string => fileHash(join(vault.root, file));
  const hashed = deriveFromFiles(vault, "hashes-1.json", sources, hashOf);
  return new Map(hashed.map(({ file, value }) => [file, value]));
}

export function readLedger(vault: Vault): Ledger {
  const ledger: Ledger = new Map();
  for (const record of readRecords<SourceRecord>(join(vault.root, LEDGER_FILE))) {
    // Two agents may record one file at once, and only one of them knows its origin.
    const earlier = ledger.get(record.file);
    // The name of a removed source may be given to another.
    ledger.set(record.file, record.hash ? { ...earlier, ...record } : { file: record.file });
  }
  return ledger;
}

export function recordSources(vault: Vault, records: SourceRecord[]): void {
  if (records.length === 0) return;
  const path = join(vault.root, LEDGER_FILE);
  const lastLineIsOpen = /[^\n]/.test(readText(path)?.slice(-1) ?? "");
  appendFileSync(path, (lastLineIsOpen ? "\n" : "") + recordLines(records));
}

/** For each source whose origin was captured again later, the newest capture. */
export function successors(ledger: Ledger, present: { has: (file: string) => boolean }): Map<string, string> {
  const captures = [...ledger.values()]
    .filter(({ file, origin }) => origin && present.has(file))
    .sort((a, b) => Date.parse(a.captured ?? "") - Date.parse(b.captured ?? ""));
  const newest = new Map(captures.map(({ origin, file }) => [origin, file]));
  const pairs = captures.map(({ origin, file }) => [file, newest.get(origin)!] as const);
  return new Map(pairs.filter(([file, successor]) => file !== successor));
}
