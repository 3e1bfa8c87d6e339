/** The parts of the vault that the agent is shown when a conversation starts. */
import { resolve } from "node:path";
import { redact } from "../../secrets/redact.ts";
import { readText } from "../../system/files.ts";
import { citationFaults } from "../lint/citation-faults.ts";
import { type Catalog, isSmall, readCatalog } from "../pages/catalog.ts";
import { textField } from "../pages/frontmatter.ts";
import { indexLine } from "../pages/index-page.ts";
import { parsePage, readPage } from "../pages/page.ts";
import { citedCode, pendingSources } from "../sources/citations.ts";
import { currentHashes, readLedger } from "../sources/ledger.ts";
import { BASELINES_FILE, handoffFile, LEDGER_FILE, type Vault } from "../vault.ts";
import { filesToWatch, newestFirst } from "../watch.ts";
import type { Overview } from "./overview.ts";

/** As many as the longest digest has room for. */
const MAX_INDEX_LINES = 225;
const TOOL_LINE = /^- `.*`$/gm;

function readHandoff(vault: Vault, { pages }: Catalog): Overview["handoff"] {
  const file = handoffFile(vault);
  if (!pages.some((page) => page.file === file)) return undefined;
  const { text, bodyStart, fields } = readPage(vault, file);
  return { file, updated: textField(fields, "updated"), text: redact(text.slice(bodyStart)) };
}

export function workOutOverview(vault: Vault): { overview: Overview; paths: string[] } {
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
  const files = [BASELINES_FILE, LEDGER_FILE, "wiki", "raw"].concat(
    folders,
    sources,
    pages.map(({ file }) => file),
  );
  const code = citedCode(catalog).map((path) => resolve(vault.project, path));
  return { overview, paths: files.map((file) => `${vault.root}/${file}`).concat(code) };
}

/** A conversation from the inbox, without its tool calls. */
export function readExtract(path: string): Record<"path" | "title" | "saved" | "text", string> {
  const { text, bodyStart, fields } = parsePage(path, readText(path) ?? "");
  const words = text.slice(bodyStart).replace(TOOL_LINE, "");
  return { path, title: textField(fields, "title"), saved: textField(fields, "saved"), text: words };
}
