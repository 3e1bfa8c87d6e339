import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { isIgnored } from "../../project/repository.ts";
import { git } from "../../system/git.ts";
import { isInside, realPath } from "../../system/paths.ts";
import type { Vault } from "../vault.ts";

const DOCUMENT = /\.(md|mdx|markdown|txt|rst|adoc|org|x?html?|pdf|docx|xlsx|pptx|epub)$/i;
const SECRET_WORD =
  /(?<![a-z])(?:passw(?:or)?d|passphrase|secret|credential|token|(?:api|private|secret)?key|(?:recovery|backup).?code)s?(?![a-z])/i;

/** Redaction cannot tell a bare password from a word, or reach into a PDF. A secrets.md is usually a manual. */
export const mayHoldSecrets = (name: string): boolean =>
  /\.(txt|pdf|docx|xlsx)$/i.test(name) && SECRET_WORD.test(name);

function ignoredIn(folder: string): Set<string> {
  const listing = git(folder, ["ls-files", "-z", "--others", "-i", "--exclude-standard", "--directory"]);
  return new Set(listing?.match(/[^\0]+/g)?.map((name) => resolve(folder, name)));
}

function walk(folder: string, vaultRoot: string, ignored: Set<string>): string[] {
  if (ignored.has(folder) || isInside(vaultRoot, realPath(folder))) return [];
  // A submodule or a clone has rules of its own.
  if (existsSync(join(folder, ".git"))) ignored = ignoredIn(folder);
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    // Office keeps a ~$ file with its user's name beside each open document.
    if (/^(?:\.|~\$|node_modules$)/.test(entry.name)) return [];
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return walk(path, vaultRoot, ignored);
    return entry.isFile() && DOCUMENT.test(entry.name) && !ignored.has(path) ? path : [];
  });
}

/** The documents in and below a folder. The vault is committed, so what git ignores there stays out. */
export function documentsIn(vault: Vault, folder: string): string[] {
  // In a folder that is ignored as a whole, such as one for downloads, that would be everything.
  const ignored = isIgnored(realPath(folder)) ? new Set<string>() : ignoredIn(folder);
  return walk(folder, realPath(vault.root), ignored).sort();
}
