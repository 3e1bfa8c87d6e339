/** A session's start. The YAML parser and lint are loaded only when there is work for them. */
import { existsSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { extractName, inboxExtracts } from "../conversation/inbox.ts";
import type { Vault, VaultSettings } from "../vault.ts";
import { knownFaultsFile, startWatching } from "../watch.ts";
import type { readExtract } from "./digest.ts";
import type { Overview } from "./overview.ts";

/** Starts afresh: what has happened to the vault until now is not this session's doing. */
export async function startSession(sessionId: string, vault: Vault, overview: Overview): Promise<void> {
  startWatching(sessionId, vault, overview.watched);
  const faults = knownFaultsFile(sessionId);
  if (existsSync(faults)) rmSync(faults, { force: true });
  if (overview.isSmall) (await import("./faults.ts")).noteOldFaults(sessionId, vault);
}

/** The newest conversation in the inbox, unless it is this session's own. */
export async function lastConversation(
  sessionId: string,
  settings: VaultSettings,
): Promise<ReturnType<typeof readExtract> | undefined> {
  const [path] = inboxExtracts(settings);
  if (!path || basename(path) === extractName(sessionId)) return undefined;
  return (await import("./digest.ts")).readExtract(path);
}
