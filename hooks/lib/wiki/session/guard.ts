/** Sources never change, and the log and the record of sources only grow. */
import { statSync } from "node:fs";
import { join, relative } from "node:path";
import { commandLine } from "../../system/command-line.ts";
import type { HookEvent } from "../../api/events.ts";
import { deny, type OutcomeOf } from "../../api/outcomes.ts";
import { isInside, realPath, toPosix } from "../../system/paths.ts";
import { isKnown, showWord } from "../../shell/words.ts";
import { listFolder } from "../listing.ts";
import { LEDGER_FILE, LOG_FILE, shown, type Vault } from "../vault.ts";
import { markChanged } from "./watch.ts";
import { type Write, writesOf } from "./writes.ts";

function changesSources(vault: Vault, file: string, kind: Write["kind"]): boolean {
  if (file !== "raw" && !file.startsWith("raw/")) return false;
  // A name that only running the command would tell may be a new one, unless the command needs an old one.
  if (!isKnown(file)) return kind === "delete" || kind === "edit" || kind === "move";
  const stats = statSync(join(vault.root, file), { throwIfNoEntry: false });
  if (!stats || kind === "create" || file.includes("/.")) return false;
  return stats.isFile() || (kind !== "overwrite" && listFolder(vault, file).files.length > 0);
}

function refusal(vault: Vault, root: string, { path, kind }: Write, script: string[]): string | undefined {
  const file = toPosix(relative(root, path));
  if (kind === "delete" && isInside(path, root)) {
    return `This would delete the wiki in ${shown(vault)}, with its sources and its log. Leave that to the person.`;
  }
  if ((file === LOG_FILE || file === LEDGER_FILE) && kind !== "append" && kind !== "create") {
    return `${shown(vault, file)} only grows. To add an entry: ${commandLine(script, "log")} <action> '<text>'`;
  }
  if (!changesSources(vault, file, kind)) return undefined;
  return `${showWord(shown(vault, file))} is source material, which never changes. Put the correction on a page in ${shown(vault, "wiki")}, or add a new version: ${commandLine(script, "capture")} <file>`;
}

export async function guard(
  event: HookEvent<"PreToolUse">,
  vault: Vault,
  script: string[],
): Promise<OutcomeOf<"PreToolUse"> | undefined> {
  const root = realPath(vault.root);
  const writes = await writesOf(event);
  for (const write of writes) {
    const reason = refusal(vault, root, write, script);
    if (reason) return deny(reason);
  }
  if (!writes.some(({ path }) => isInside(root, path))) return undefined;
  markChanged(event.sessionId);
  (await import("./review.ts")).noteOldFaults(event.sessionId, vault);
  return undefined;
}
