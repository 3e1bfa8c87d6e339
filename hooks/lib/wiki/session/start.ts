import { rmSync } from "node:fs";
import type { HookEvent } from "../../api/events.ts";
import type { Context } from "../../api/context.ts";
import { type OutcomeOf, tellModel } from "../../api/outcomes.ts";
import type { WikiOptions } from "../options.ts";
import { type Catalog, readCatalog } from "../pages/catalog.ts";
import type { Vault } from "../vault.ts";
import { digest } from "./digest.ts";
import { isSmall, knownFaultsFile, startWatching } from "./watch.ts";

/** What happened to the vault before now, also while a resumed conversation was away, is not its doing. */
async function takeStock(sessionId: string, vault: Vault, catalog: Catalog): Promise<void> {
  startWatching(sessionId, vault, catalog);
  rmSync(knownFaultsFile(sessionId), { force: true });
  if (isSmall(catalog)) (await import("./review.ts")).noteOldFaults(sessionId, vault);
}

export async function startSession(
  event: HookEvent<"SessionStart">,
  vault: Vault,
  context: Context<WikiOptions>,
): Promise<OutcomeOf<"SessionStart">> {
  const catalog = readCatalog(vault);
  // The digest is worth having even if this fails. Stop then meets the same trouble, and reports it.
  if (event.source !== "compact") await takeStock(event.sessionId, vault, catalog).catch(() => {});
  return tellModel(digest(event, vault, catalog, context));
}
