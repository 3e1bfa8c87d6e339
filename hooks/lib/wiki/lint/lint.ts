import { UsageError } from "../../system/errors.ts";
import { appendLog } from "../log.ts";
import { summarise } from "../pages/page.ts";
import { recordSources } from "../sources/ledger.ts";
import { fileNamed, type Vault } from "../vault.ts";
import type { BaselineStore } from "./baselines.ts";
import { citationFaults } from "./citation-faults.ts";
import type { Fault } from "./fault.ts";
import { frontmatterFaults } from "./frontmatter-faults.ts";
import { brokenLinks, orphans } from "./link-faults.ts";
import { type Survey, surveyVault } from "./survey.ts";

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

/** Sources that were put into raw/ by hand are held to what they are when first seen. */
function recordNewSources({ vault, ledger, sources }: Survey): void {
  const unrecorded = [...sources].filter(([file]) => !ledger.get(file)?.hash);
  recordSources(
    vault,
    unrecorded.map(([file, hash]) => ({ file, hash })),
  );
}

export function findFaults(survey: Survey, store: BaselineStore): Fault[] {
  if (store === "vault") recordNewSources(survey);
  const summaries = survey.pages.map((page) => ({ file: page.file, value: summarise(page) }));
  return [
    ...survey.pages.flatMap((page) => [
      ...frontmatterFaults(survey.vault, page),
      ...brokenLinks(survey, page),
    ]),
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
