/** What the entries of a page's `sources` refer to, and which sources no page has taken in. */
import { posix, relative, resolve } from "node:path";
import { statOf } from "../../system/files.ts";
import { isInside, toPosix } from "../../system/paths.ts";
import type { Catalog } from "../pages/catalog.ts";
import { textField } from "../pages/frontmatter.ts";
import { ADDRESS, wikilinkDestination } from "../pages/links.ts";
import { readPage } from "../pages/page.ts";
import { resolverFor } from "../pages/resolve.ts";
import { isMarkdown, type Vault } from "../vault.ts";
import { readLedger, successors } from "./ledger.ts";

export interface Citation {
  /** `lost` names a file of the vault that is not there. Any other unknown path is taken for `code`. */
  kind: "source" | "page" | "address" | "code" | "lost";
  target: string;
}

/** `:12`, `:12:5`, `:3-9`, `:3,9` or `:L3`. */
const LINES = /:L?\d+(?:[-:,] ?L?\d+)*$/;
/** In `C#/a.cs` and `F# notes.md`, the sign is part of a name. */
const PLACE_IN_FILE = new RegExp(String.raw`#(?![ ./\\]).*|${LINES.source}`);

/** `index.ts:12:5` has the form of an address. A real scheme, as in `rfc:9309:2`, has no dot. */
const FILE_WITH_LINES = new RegExp(String.raw`^[^:]*\.[^:]*${LINES.source}`);

const isAddress = (entry: string): boolean => ADDRESS.test(entry) && !FILE_WITH_LINES.test(entry);

const pathOf = (entry: string): string =>
  wikilinkDestination(entry).replace(PLACE_IN_FILE, "").replaceAll("\\", "/").trim();

/** `from` is the page that has the entry. */
export type CitationReader = (entry: string, from: string) => Citation;

export function citationReader(vault: Vault, sources: string[], pages: string[]): CitationReader {
  const exactSources = new Set(sources);
  const findSource = resolverFor(sources);
  const findPage = resolverFor(pages);
  return (entry, from) => {
    if (exactSources.has(entry)) return { kind: "source", target: entry };
    if (isAddress(entry)) return { kind: "address", target: entry };
    const written = pathOf(entry);
    const inProject = resolve(vault.project, written);
    const inVault = isInside(vault.root, inProject);
    const target = inVault ? toPosix(relative(vault.root, inProject)) : written;
    const namesVaultFile = entry.startsWith("[[") || /^(\.\.?\/)*(raw|wiki)\//.test(target);
    // One spelling for each file, or a page that wrote ./a.ts for a.ts would no longer be stale.
    const code = { kind: "code", target: target.replace(/^\.\//, "") } as const;
    // The project's README.md is not the page called readme.
    if (!inVault && !namesVaultFile && statOf(inProject)?.isFile()) return code;
    const source = findSource(target, from);
    if (source) return { kind: "source", target: source };
    const page = findPage(target, from);
    if (page) return { kind: "page", target: page };
    return namesVaultFile ? { kind: "lost", target } : code;
  };
}

/** Most entries mean the same on any page, so each has to be looked up only once. */
function fromRoot(entry: string, page: string): string {
  return entry.includes("../") ? posix.join(page, "..", wikilinkDestination(entry)) : entry;
}

/** A source is pending until some page cites it, by its path or by the address that it came from, or it is superseded. */
export function pendingSources(vault: Vault, { pages, sources }: Catalog): string[] {
  const cited = new Set(
    pages.flatMap(({ file, value }) => value.citations.map((entry) => fromRoot(entry, file))),
  );
  const newer = successors(readLedger(vault), new Set(sources));
  const pending = new Set(sources.filter((file) => !cited.has(file) && !newer.has(file)));
  const addresses = new Set<string>();
  const read = citationReader(vault, sources, []);
  for (const entry of pending.size > 0 ? cited : []) {
    const { kind, target } = read(entry, "");
    if (kind === "source") pending.delete(target);
    if (kind === "address") addresses.add(target);
  }
  return [...pending].filter((file) => !citedByAddress(vault, file, addresses)).sort();
}

/** The paths in the project that pages cite, or would be taken to cite if there were a file. */
export function citedCode({ pages }: Catalog): string[] {
  const entries = [...new Set(pages.flatMap(({ value }) => value.citations))];
  return entries.filter((entry) => !/^(?:raw\/|wiki\/|\[\[)/.test(entry) && !isAddress(entry)).map(pathOf);
}

/** Only memex's sources have this key. One that capture made stays pending until it is cited by path. */
function citedByAddress(vault: Vault, file: string, addresses: Set<string>): boolean {
  if (addresses.size === 0 || !isMarkdown(file)) return false;
  return addresses.has(textField(readPage(vault, file).fields, "source-url"));
}
