/** What a tool call would change in the vault, and how. */
import { basename, join, relative } from "node:path";
import { changesFile, type ToolCall } from "../api/events.ts";
import type { EventContext } from "../api/hook.ts";
import { readText, statOf } from "../system/files.ts";
import { git } from "../system/git.ts";
import { isInside, realEntry, realPath, resolveFrom, toPosix } from "../system/paths.ts";
import { analysisOf } from "../shell/analyse.ts";
import { type Effect, type FileEffectKind, type GitChange, localWrites } from "../shell/analysis.ts";
import { gitRemovals } from "../shell/git-line.ts";
import { isKnown } from "../shell/words.ts";
import { listFolder } from "./listing.ts";
import { LOG_FILE, type Vault } from "./vault.ts";
import { plainText } from "./text.ts";

export interface VaultWrite {
  /** The path from the vault's root. Empty for the vault itself, or a folder that holds it. */
  file: string;
  kind: FileEffectKind;
  /** It would change, move or delete a source that is already in raw/. */
  altersSource: boolean;
}

interface Write {
  /** Absolute, with symlinks resolved. */
  path: string;
  kind: FileEffectKind;
}

function onlyAppends(call: ToolCall & { path: string }): boolean {
  const before = plainText(readText(call.path) ?? "");
  if (call.kind === "write") return plainText(call.content).startsWith(before.trimEnd());
  if (call.kind !== "edit") return false;
  const after = before[call.replaceAll ? "replaceAll" : "replace"](
    plainText(call.oldText),
    () => call.newText,
  );
  return plainText(after).startsWith(before.trimEnd());
}

/** What `git clean` would delete. */
function cleaned(
  folder: string,
  { pathspecs, ignored, excludes }: GitChange & { action: "clean" },
): string[] {
  const choice = { no: ["--exclude-standard"], too: [], only: ["--exclude-standard", "--ignored"] }[ignored];
  const excluded = ignored === "only" ? [] : excludes.map((rule) => `--exclude=${rule}`);
  const args = ["ls-files", "-z", "--others", "--directory", ...choice, ...excluded];
  const listing = git(folder, [...args, "--", ...pathspecs]);
  return listing?.split("\0").filter(Boolean) ?? [];
}

/** Restoring a source with git is how an altered one is mended, so only the log and `git clean` count. */
function gitWrites(effect: Effect): Write[] {
  if (!("git" in effect) || effect.command.remote) return [];
  const { folder, git: change } = effect;
  if (!("pathspecs" in change) || ![folder, ...change.pathspecs].every(isKnown)) return [];
  const writes = (names: string[], kind: FileEffectKind): Write[] =>
    names.map((name) => ({ path: realEntry(resolveFrom(folder, name)), kind }));
  const logs = change.pathspecs.filter((name) => basename(name) === LOG_FILE);
  if (change.action !== "clean") return writes(logs, "edit");
  // Whatever the line adds, commits or stashes first is no longer untracked.
  if (effect.risk.gitSteps.length > 0) return [];
  const deleted = cleaned(folder, change).filter((name) => change.folders || !name.endsWith("/"));
  return writes(deleted, "delete");
}

async function writesOf(call: ToolCall, context: EventContext): Promise<Write[]> {
  if (changesFile(call)) return [{ path: realPath(call.path), kind: onlyAppends(call) ? "append" : "edit" }];
  const analysis = await analysisOf(context);
  const writes = localWrites(analysis).filter(
    ({ kind, command }) => kind !== "permissions" && command.name !== "touch",
  );
  return [...writes, ...gitRemovals(analysis), ...analysis.effects.flatMap(gitWrites)];
}

function altersSource(vault: Vault, file: string, kind: FileEffectKind): boolean {
  if (file !== "raw" && !file.startsWith("raw/")) return false;
  // A name that is known only at run time may be a new file, unless the command needs an existing one.
  if (!isKnown(file)) return kind === "delete" || kind === "edit" || kind === "move";
  const stats = statOf(join(vault.root, file));
  if (!stats || kind === "create" || file.includes("/.")) return false;
  return stats.isFile() || (kind !== "overwrite" && listFolder(vault, file).files.length > 0);
}

export async function vaultWrites(
  vault: Vault,
  call: ToolCall,
  context: EventContext,
): Promise<VaultWrite[]> {
  const root = realPath(vault.root);
  return (await writesOf(call, context)).flatMap(({ path, kind }) => {
    if (kind === "delete" && isInside(path, root)) return { file: "", kind, altersSource: true };
    const file = toPosix(relative(root, path));
    return isInside(root, path) ? { file, kind, altersSource: altersSource(vault, file, kind) } : [];
  });
}
