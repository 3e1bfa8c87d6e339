/** Puts one new source into raw/. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeUserFile } from "../../state/drafts.ts";
import { redact } from "../../secrets/redact.ts";
import { listFolder } from "../listing.ts";
import { appendLog } from "../log.ts";
import { yamlLines } from "../pages/frontmatter.ts";
import type { Vault } from "../vault.ts";
import { shortLine, plainText, slugOf } from "../text.ts";
import { contentHash, currentHashes, readLedger, recordSources } from "./ledger.ts";

export interface NewSource {
  title: string;
  /** Where it came from. A later capture of the same origin makes the pages that cite this one stale. */
  origin?: string;
  extension: string;
  content: string | Buffer;
}

export interface Stored {
  file: string;
  duplicate: boolean;
  redacted: boolean;
}

function duplicateOf(vault: Vault, content: string): string | undefined {
  const ledger = readLedger(vault);
  const present = [...currentHashes(vault, listFolder(vault, "raw").files)];
  return present.find(([file, hash]) => hash === content || ledger.get(file)?.content === content)?.[0];
}

export function storeSource(vault: Vault, action: string, folder: string, source: NewSource): Stored {
  const text = typeof source.content === "string" ? plainText(source.content) : undefined;
  const safeText = text && redact(text);
  const redacted = safeText !== text;
  const body = Buffer.from(safeText ?? source.content);
  const content = contentHash(body);
  const same = duplicateOf(vault, content);
  if (same) return { file: same, duplicate: true, redacted };

  const title = shortLine(redact(source.title), 120);
  const origin = source.origin && redact(source.origin);
  const captured = new Date().toISOString();
  const header = `---\n${yamlLines({ title, origin, captured, sha256: content })}---\n\n`;
  const bytes = source.extension === ".md" ? Buffer.concat([Buffer.from(header), body]) : body;
  // The hash keeps two sources with one title apart, and a source from sharing a page's name.
  const slug = /^.{0,50}/u.exec(slugOf(title))![0].replace(/-$/, "") || "source";
  const file = `raw/${folder}/${slug}-${content.slice(0, 8)}${source.extension}`;
  if (existsSync(join(vault.root, file))) return { file, duplicate: true, redacted };
  writeUserFile(join(vault.root, file), bytes);
  recordSources(vault, [{ file, hash: contentHash(bytes), content, origin, captured }]);
  appendLog(vault, action, file);
  return { file, duplicate: false, redacted };
}
