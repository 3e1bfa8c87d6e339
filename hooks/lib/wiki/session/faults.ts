/** Tells the faults that the agent may have caused from those that the vault had already. */
import { existsSync } from "node:fs";
import { redact } from "../../secrets/redact.ts";
import { readState, writeState } from "../../state/state.ts";
import { shortHash } from "../../system/hash.ts";
import { type Fault, faultLine, lint } from "../lint/lint.ts";
import { isSmall, readCatalog } from "../pages/catalog.ts";
import { refreshIndex } from "../pages/index-page.ts";
import { pendingSources } from "../sources/citations.ts";
import type { Vault } from "../vault.ts";
import { filesToWatch, knownFaultsFile, markChanged, startWatching } from "../watch.ts";

/** The same for a fault that has only moved to another line. */
const idOf = ({ kind, file, message }: Fault): string => shortHash(`${kind} ${file} ${message}`);

function remember(sessionId: string, faults: Fault[]): void {
  writeState(knownFaultsFile(sessionId), { faults: faults.map(idOf) });
}

export function noteOldFaults(sessionId: string, vault: Vault): void {
  remember(sessionId, lint(vault, "private"));
}

/** Notes that the agent is about to write to the vault, and which faults are there before it does. */
export function beforeWrite(sessionId: string, vault: Vault): void {
  markChanged(sessionId);
  if (!existsSync(knownFaultsFile(sessionId))) noteOldFaults(sessionId, vault);
}

/** Refreshes the index and lints. Gives a line for each fault that this session has not met yet. */
export function newFaults(sessionId: string, vault: Vault): string[] {
  const catalog = readCatalog(vault);
  refreshIndex(vault, catalog);
  startWatching(sessionId, vault, filesToWatch(catalog));
  // A capture changes no page. Those that a new version makes stale wait until it is ingested.
  const pending = new Set<string | undefined>(pendingSources(vault, catalog));
  const faults = lint(vault, "vault").filter(({ successor }) => !pending.has(successor));
  const known = readState<{ faults: string[] }>(knownFaultsFile(sessionId))?.faults;
  remember(sessionId, faults);
  // The agent has not written to this large vault, so someone else changed it.
  if (!known && !isSmall(catalog)) return [];
  const old = new Set(known);
  return faults.filter((fault) => !old.has(idOf(fault))).map((fault) => redact(faultLine(vault, fault)));
}
