/** The parts of the vault that the agent is shown when a conversation starts. */
import { resolve } from "node:path";
import { redact } from "../../secrets/redact.ts";
import { citationFaults } from "../lint/citation-faults.ts";
import { type Catalog, isSmall, readCatalog } from "../pages/catalog.ts";
import { textField } from "../pages/frontmatter.ts";
import { indexLine } from "../pages/index-page.ts";
import { readPage } from "../pages/page.ts";
import { citedCode, pendingSources } from "../sources/citations.ts";
import { currentHashes, readLedger } from "../sources/ledger.ts";
import { BASELINES_FILE, handoffFile, LEDGER_FILE, type Vault } from "../vault.ts";
import { filesToWatch, newestFirst } from "../watch.ts";

export interface Overview {
  pages: number;
  pending: number;
  stale: string[];
  handoff?: { file: string; updated: string; text: string };
  /** The index lines of the newest pages, and how many lines there are in all. */
  newest: string[];
  listed: number;
  /** The files for Stop to watch. */
  watched: string[];
  isSmall: boolean;
}

/** As many as the longest digest has room for. */
const MAX_INDEX_LINES = 225;

function readHandoff(vault: Vault, { pages }: Catalog): Overview["handoff"] {
  const file = handoffFile(vault);
  if (!pages.some((page) => page.file === file)) return undefined;
  const { text, bodyStart, fields } = readPage(vault, file);
  return { file, updated: textField(fields, "updated"), text: redact(text.slice(bodyStart)) };
}

/** `content` and `others` are the paths of all that it was worked out from. */
export function overviewOf(vault: Vault): { overview: Overview; content: string[]; others: string[] } {
  const catalog = readCatalog(vault);
  const { pages, sources, folders } = catalog;
  const contents = { vault, pages, sources: currentHashes(vault, sources), ledger: readLedger(vault) };
  const stale = citationFaults(contents, "private").filter(({ kind }) => kind === "stale");
  // This project's handoff is shown whole, and those of other projects would mislead.
  const listed = pages.filter(({ file }) => !file.includes("/handoffs/"));
  const overview = {
    pages: pages.length,
    pending: pendingSources(vault, catalog).length,
    stale: [...new Set(stale.map(({ file }) => file))],
    handoff: readHandoff(vault, catalog),
    newest: newestFirst(listed, MAX_INDEX_LINES).map((page) => redact(indexLine(page))),
    listed: listed.length,
    watched: filesToWatch(catalog),
    isSmall: isSmall(catalog),
  };
  const inVault = (files: string[]): string[] => files.map((file) => `${vault.root}/${file}`);
  const content = inVault(["wiki", ...folders, ...sources, ...pages.map(({ file }) => file)]);
  const code = citedCode(catalog).map((path) => resolve(vault.project, path));
  return { overview, content, others: [...inVault([BASELINES_FILE, LEDGER_FILE, "wiki", "raw"]), ...code] };
}
