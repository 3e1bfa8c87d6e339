/** At the end of a turn the agent hears of each fault that it may have caused, once. */
import { existsSync } from "node:fs";
import { commandLine } from "../../system/command-line.ts";
import type { HookEvent } from "../../api/events.ts";
import { shortHash } from "../../system/hash.ts";
import { keepWorking, type OutcomeOf, tellPerson } from "../../api/outcomes.ts";
import { redact } from "../../secrets/redact.ts";
import { readState, writeState } from "../../state/state.ts";
import { plural } from "../../system/text.ts";
import { type Fault, faultKey, faultLine } from "../lint/fault.ts";
import { lint } from "../lint/lint.ts";
import { readCatalog } from "../pages/catalog.ts";
import { refreshIndex } from "../pages/index-page.ts";
import type { Vault } from "../vault.ts";
import { isSmall, knownFaultsFile, startWatching } from "./watch.ts";

interface Known {
  faults: string[];
  /** How many times in a row the agent has been sent back. */
  rounds: number;
}

const MAX_SHOWN = 15;
const MAX_ROUNDS = 3;

const idOf = (fault: Fault): string => shortHash(faultKey(fault));

function remember(sessionId: string, faults: Fault[], rounds: number): void {
  writeState(knownFaultsFile(sessionId), { faults: faults.map(idOf), rounds } satisfies Known);
}

/** Faults that the vault has before the agent writes to it are not the agent's to mend. */
export function noteOldFaults(sessionId: string, vault: Vault): void {
  if (!existsSync(knownFaultsFile(sessionId))) remember(sessionId, lint(vault, "private"), 0);
}

export function review(
  { sessionId, continued }: HookEvent<"Stop">,
  vault: Vault,
  script: string[],
): OutcomeOf<"Stop"> | undefined {
  const catalog = readCatalog(vault);
  refreshIndex(vault, catalog);
  startWatching(sessionId, vault, catalog);
  const faults = lint(vault, "vault");
  const known = readState<Known>(knownFaultsFile(sessionId));
  // A large vault's old faults are noted at the agent's first write. With none, someone else changed it.
  const old = new Set(known?.faults ?? (isSmall(catalog) ? [] : faults.map(idOf)));
  const fresh = faults.filter((fault) => !old.has(idOf(fault)));
  const rounds = (continued ? (known?.rounds ?? 0) : 0) + (fresh.length > 0 ? 1 : 0);
  remember(sessionId, faults, rounds);
  if (fresh.length === 0) return undefined;
  const found = `The wiki has ${plural(fresh.length, "new fault")}`;
  if (rounds > MAX_ROUNDS) return tellPerson(`${found}. /wiki-lint goes through them.`);
  const lines = fresh.slice(0, MAX_SHOWN).map((fault) => faultLine(vault, fault));
  if (fresh.length > MAX_SHOWN) lines.push(`and ${fresh.length - MAX_SHOWN} more`);
  const advice = `Mend them now. \`${commandLine(script, "lint", "--fix")}\` mends the mechanical ones.`;
  return keepWorking(redact([`${found}:`, ...lines, advice].join("\n")));
}
