import { join, posix } from "node:path";
import { writeUserFile } from "../../state/drafts.ts";
import { groupBy } from "../../system/group-by.ts";
import type { Derived } from "../file-cache.ts";
import { readForEditing, withBlock } from "../marked-block.ts";
import { INDEX_FILE, type Vault } from "../vault.ts";
import { shortLine } from "../text.ts";
import type { Catalog } from "./catalog.ts";
import type { Summary } from "./page.ts";

/** By its whole path, so that the line stays right when another page takes the same name. */
export function indexLine({ file, value: { name, description } }: Derived<Summary>): string {
  const label = shortLine(name.replace(/[[\]|]/g, " "), 100);
  return `- [[${file.replace(/\.md$/, "")}|${label}]]${description && `: ${shortLine(description, 200)}`}`;
}

export function indexText(existing: string | undefined, pages: Catalog["pages"]): string {
  const byFolder = groupBy(pages, ({ file }) => [posix.dirname(file)]);
  const parts = [...byFolder.keys()].sort().map((folder) => {
    const lines = byFolder.get(folder)!.map(indexLine).sort();
    return `## ${folder.replace(/^wiki\//, "")}\n\n${lines.join("\n")}`;
  });
  return withBlock(existing ?? "# Index\n", parts.join("\n\n") || "No pages yet.");
}

/** Says whether the index changed. What people wrote around the generated list is kept. */
export function refreshIndex(vault: Vault, { pages }: Catalog): boolean {
  const path = join(vault.root, INDEX_FILE);
  const existing = readForEditing(path);
  const fresh = indexText(existing, pages);
  if (fresh !== existing) writeUserFile(path, fresh);
  return fresh !== existing;
}
