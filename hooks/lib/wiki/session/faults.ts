/** Tells the faults that the agent may have caused from those that the vault had already. */
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { redact } from "../../secrets/redact.ts";
import { readState, sessionState, writeState } from "../../state/state.ts";
import { shortHash } from "../../system/hash.ts";
import { type Fault, faultLine } from "../lint/fault.ts";
import { lint } from "../lint/lint.ts";
import { type Catalog, readCatalog } from "../pages/catalog.ts";
import { refreshIndex } from "../pages/index-page.ts";
import type { Vault } from "../vault.ts";
import { markChanged, startWatching } from "../watch.ts";

const knownFaultsFile = (sessionId: string): string => join(sessionState(sessionId), "wiki-faults.json");

/** The same for a fault that has only moved to another line. */
const idOf = ({ kind, file, message }: Fault): string => shortHash(`${kind} ${file} ${message}`);

/** Small enough to lint while a session starts. A larger vault is linted before the agent's first write. */
const isSmall = ({ pages, sources }: Catalog): boolean => pages.length + sources.length <= 200;

function remember(sessionId: string, faults: Fault[]): void {
  writeState(knownFaultsFile(sessionId), { faults: faults.map(idOf) });
}

/** Starts afresh: what has happened to the vault until now is not this session's doing. */
export function startSession(sessionId: string, vault: Vault, catalog: Catalog): void {
  startWatching(sessionId, vault, catalog);
  rmSync(knownFaultsFile(sessionId), { force: true });
  if (isSmall(catalog)) remember(sessionId, lint(vault, "private"));
}

/** Notes that the agent is about to write to the vault, and which faults are there before it does. */
export function beforeWrite(sessionId: string, vault: Vault): void {
  markChanged(sessionId);
  if (!existsSync(knownFaultsFile(sessionId))) remember(sessionId, lint(vault, "private"));
}

/** Refreshes the index and lints. Gives a line for each fault that this session has not met yet. */
export function newFaults(sessionId: string, vault: Vault): string[] {
  const catalog = readCatalog(vault);
  refreshIndex(vault, catalog);
  startWatching(sessionId, vault, catalog);
  const faults = lint(vault, "vault");
  const known = readState<{ faults: string[] }>(knownFaultsFile(sessionId))?.faults;
  remember(sessionId, faults);
  // The agent has not written to this large vault, so someone else changed it.
  if (!known && !isSmall(catalog)) return [];
  const old = new Set(known);
  return faults.filter((fault) => !old.has(idOf(fault))).map((fault) => redact(faultLine(vault, fault)));
}
