import { UsageError } from "../../system/errors.ts";
import { appendLog } from "../log.ts";
import { summarise } from "../pages/page.ts";
import { recordSources } from "../sources/ledger.ts";
import { shortLine } from "../text.ts";
import { fileNamed, type Vault, vaultPath } from "../vault.ts";
import type { BaselineStore } from "./baselines.ts";
import { citationFaults } from "./citation-faults.ts";
import { frontmatterFaults } from "./frontmatter-faults.ts";
import { brokenLinks, orphans } from "./link-faults.ts";
import { type Survey, surveyVault } from "./survey.ts";

export interface Fault {
  kind: "broken-link" | "orphan" | "frontmatter" | "missing-source" | "altered-source" | "stale";
  file: string;
  line?: number;
  message: string;
  /** What might mend it. It can change while the fault stays the same. */
  hint?: string;
  /** The newer version of a source, if that is why the page is stale. */
  successor?: string;
}

export function faultLine(vault: Vault, { kind, file, line, message, hint }: Fault): string {
  const place = vaultPath(vault, file) + (line ? `:${line}` : "");
  return shortLine(`${place}: ${kind}: ${message}${hint ? `. ${hint}` : ""}`, 500);
}

function sourceFaults({ ledger, sources }: Survey): Fault[] {
  const present = new Set(sources.values());
  const wayOut = "restore it, or run `lint --accept` on it if that was meant";
  return [...ledger.values()].flatMap(({ file, hash }): Fault[] => {
    const now = sources.get(file);
    if (!hash || now === hash) return [];
    if (now) return [{ kind: "altered-source", file, message: `changed since it was recorded: ${wayOut}` }];
    const wasMoved = present.has(hash);
    return wasMoved ? [] : [{ kind: "missing-source", file, message: `recorded, but gone: ${wayOut}` }];
  });
}

export function findFaults(survey: Survey, store: BaselineStore): Fault[] {
  const { vault, pages, sources, ledger } = survey;
  // Sources that were put into raw/ by hand are held to what they are when first seen.
  const unrecorded = [...sources].flatMap(([file, hash]) => (ledger.get(file)?.hash ? [] : { file, hash }));
  if (store === "vault") recordSources(vault, unrecorded);
  const summaries = pages.map((page) => ({ file: page.file, value: summarise(page) }));
  return [
    ...pages.flatMap((page) => [...frontmatterFaults(vault, page), ...brokenLinks(survey, page)]),
    ...sourceFaults(survey),
    ...citationFaults({ ...survey, pages: summaries }, store),
    ...orphans(survey),
  ];
}

export function lint(vault: Vault, store: BaselineStore): Fault[] {
  return findFaults(surveyVault(vault), store);
}

/** Takes a source as it now is, changed or gone. */
export function acceptSource(vault: Vault, path: string): void {
  const { ledger, sources } = surveyVault(vault);
  const file = fileNamed(vault, path, ledger);
  if (!file) throw new UsageError(`--accept: ${path} is not a recorded source.`);
  recordSources(vault, [{ file, hash: sources.get(file) }]);
  appendLog(vault, "accept", file);
}
