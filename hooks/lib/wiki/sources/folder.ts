import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { isIgnored } from "../../project/git-tracking.ts";
import { git } from "../../system/git.ts";
import { isInside, realPath, toPosix } from "../../system/paths.ts";
import type { Vault } from "../vault.ts";

const DOCUMENT = /\.(md|mdx|markdown|txt|rst|adoc|org|x?html?|pdf|docx|xlsx|pptx|epub)$/i;

function walk(folder: string, vaultRoot: string): string[] {
  if (isInside(vaultRoot, realPath(folder))) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.name.startsWith(".") || entry.name === "node_modules") return [];
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return walk(path, vaultRoot);
    return entry.isFile() && DOCUMENT.test(entry.name) ? path : [];
  });
}

/** The documents in and below a folder. The vault is committed, so what git ignores there stays out. */
export function documentsIn(vault: Vault, folder: string): string[] {
  const paths = walk(folder, realPath(vault.root)).sort();
  // In a folder that is ignored as a whole, such as one for downloads, that would be everything.
  if (isIgnored(folder)) return paths;
  const nameOf = (path: string): string => `./${toPosix(relative(folder, path))}`;
  const input = paths.map(nameOf).join("\0");
  const ignored = new Set(git(folder, ["check-ignore", "-z", "--stdin"], { input })?.split("\0"));
  return paths.filter((path) => !ignored.has(nameOf(path)));
}
