/** Extracts of this project's conversations, which git never sees. */
import { join } from "node:path";
import { mainCheckout } from "../../project/project.ts";
import { sessionSandbox } from "../../state/session-sandbox.ts";
import { projectState } from "../../state/state.ts";
import { ignoringErrors } from "../../system/errors.ts";
import { shortHash } from "../../system/hash.ts";
import { statOf } from "../../system/files.ts";
import { isInside, realPath } from "../../system/paths.ts";
import { walk } from "../../system/walk.ts";
import { findVault, projectKey, type VaultSettings } from "../vault.ts";

/** A worktree is thrown away with its ignored files, so its conversations go to the checkout's vault. */
function inVault(settings: VaultSettings): string | undefined {
  const vault = findVault({ ...settings, project: mainCheckout(settings.project) }) ?? findVault(settings);
  if (!vault) return undefined;
  const inbox = join(".inbox", projectKey(vault));
  // Old extracts are deleted, which through a link would be someone's other files.
  return realPath(join(vault.root, inbox)) === join(realPath(vault.root), inbox)
    ? join(vault.root, inbox)
    : undefined;
}

const inState = ({ project }: VaultSettings): string =>
  projectState(mainCheckout(project), "wiki-inbox", "project");

/**
 * A sandboxed session may not write the real tree, and what git ignores in its copy does not last. So its
 * conversations go to the state folder.
 */
export function inboxFolder(sessionId: string, settings: VaultSettings): string | undefined {
  const [folder, sandbox] = [inVault(settings), sessionSandbox(sessionId)];
  return folder && sandbox && isInside(sandbox.root, realPath(folder)) ? inState(settings) : folder;
}

export function extractName(sessionId: string): string {
  return `${/^[\w-]{1,64}$/.test(sessionId) ? sessionId : shortHash(sessionId)}.md`;
}

/** Absolute paths, newest first. */
export function inboxExtracts(settings: VaultSettings): string[] {
  return [inVault(settings), ignoringErrors(() => inState(settings))]
    .flatMap((folder) => (folder ? [...walk(folder, { enters: () => false })] : []))
    .filter(({ kind, name }) => kind === "file" && name.endsWith(".md"))
    .map(({ path }) => ({ path, saved: statOf(path)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.saved - a.saved)
    .map(({ path }) => path);
}
