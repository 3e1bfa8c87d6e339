/** Extracts of this project's conversations, which git never sees. */
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { mainCheckout } from "../../project/project.ts";
import { shortHash } from "../../system/hash.ts";
import { realPath } from "../../system/paths.ts";
import { findVault, projectKey, type VaultSettings } from "../vault.ts";

/** A worktree is thrown away with its ignored files, so its conversations go to the checkout's vault. */
export function inboxFolder(settings: VaultSettings): string | undefined {
  const vault = findVault({ ...settings, project: mainCheckout(settings.project) }) ?? findVault(settings);
  if (!vault) return undefined;
  const inbox = join(".inbox", projectKey(vault));
  // Old extracts are deleted, which through a link would be someone's other files.
  return realPath(join(vault.root, inbox)) === join(realPath(vault.root), inbox)
    ? join(vault.root, inbox)
    : undefined;
}

export function extractName(sessionId: string): string {
  return `${/^[\w-]{1,64}$/.test(sessionId) ? sessionId : shortHash(sessionId)}.md`;
}

/** Absolute paths, newest first. */
export function inboxExtracts(settings: VaultSettings): string[] {
  const folder = inboxFolder(settings);
  if (!folder || !existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith(".md"))
    .map(({ name }) => join(folder, name))
    .map((path) => ({ path, saved: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.saved - a.saved)
    .map(({ path }) => path);
}
