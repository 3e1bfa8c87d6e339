/** The vault at a glance, without reading a page that has not changed. */
import { type Derived, deriveFromFiles } from "../file-cache.ts";
import { listFolder } from "../listing.ts";
import { isMarkdown, type Vault } from "../vault.ts";
import { readPage, summarise, type Summary } from "./page.ts";

export interface Catalog {
  pages: Derived<Summary>[];
  sources: string[];
  folders: string[];
}

/** Small enough to lint while a session starts. A larger vault is linted before the agent's first write. */
export const isSmall = ({ pages, sources }: Catalog): boolean => pages.length + sources.length <= 200;

/** The vault's pages, sources and folders. */
export function readCatalog(vault: Vault): Catalog {
  const wiki = listFolder(vault, "wiki");
  const raw = listFolder(vault, "raw");
  const summary = (file: string): Summary => summarise(readPage(vault, file));
  return {
    pages: deriveFromFiles(vault, "pages-2.json", wiki.files.filter(isMarkdown), summary),
    sources: raw.files,
    folders: [...wiki.folders, ...raw.folders],
  };
}
