/** One reading of the whole vault, which all checks and fixes share. */
import { memoized } from "../../system/memoized.ts";
import { listFolder } from "../listing.ts";
import { type Link, type Outline, outlineOf } from "../pages/links.ts";
import { aliasesOf, type Page, readPage } from "../pages/page.ts";
import { resolverFor } from "../pages/resolve.ts";
import { type CitationReader, citationReader } from "../sources/citations.ts";
import { currentHashes, type Ledger, readLedger } from "../sources/ledger.ts";
import { folded } from "../text.ts";
import { isPage, isSource, type Vault } from "../vault.ts";
import { type Guesses, guessesFor } from "./guesses.ts";

export interface Survey {
  vault: Vault;
  pages: Page[];
  /** Each source with the hash that it has now. */
  sources: Map<string, string>;
  ledger: Ledger;
  outline: (file: string) => Outline;
  linked: (link: Pick<Link, "target">, from: string) => string | undefined;
  cited: CitationReader;
  guess: Guesses;
}

export function surveyVault(vault: Vault): Survey {
  const { files } = listFolder(vault, "");
  const pageFiles = files.filter(isPage).sort();
  const sourceFiles = files.filter(isSource);
  const pages = pageFiles.map((file) => readPage(vault, file));
  const byFile = new Map(pages.map((page) => [page.file, page]));
  const aliases = new Map(
    pages.flatMap((page) => aliasesOf(page).map((alias) => [folded(alias), page.file])),
  );
  const findFile = resolverFor(files);
  const findPage = resolverFor(pageFiles);
  return {
    vault,
    pages,
    sources: currentHashes(vault, sourceFiles),
    ledger: readLedger(vault),
    outline: memoized((file) => outlineOf(byFile.get(file) ?? readPage(vault, file))),
    // A page and the source that it is about often share a name.
    linked: ({ target }, from) =>
      target ? (findPage(target, from) ?? findFile(target, from) ?? aliases.get(folded(target))) : from,
    cited: citationReader(vault, sourceFiles, pageFiles),
    guess: guessesFor(pages, sourceFiles),
  };
}
