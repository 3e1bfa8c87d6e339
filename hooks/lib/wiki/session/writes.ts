/** The files that a tool call would change, and how. */
import { basename } from "node:path";
import { changesFile, type HookEvent, type ToolCall } from "../../api/events.ts";
import { readText } from "../../system/files.ts";
import { git } from "../../system/git.ts";
import { realEntry, realPath, resolveFrom } from "../../system/paths.ts";
import { type Effect, type FileEffectKind, localWrites } from "../../shell/analysis.ts";
import type { GitChange } from "../../shell/git-actions.ts";
import { gitRemovals } from "../../shell/git-removals.ts";
import { isKnown } from "../../shell/words.ts";
import { LOG_FILE } from "../vault.ts";
import { plainText } from "../wording.ts";

export interface Write {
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
  const listing = git(folder, [
    "ls-files",
    "-z",
    "--others",
    "--directory",
    ...choice,
    ...excluded,
    "--",
    ...pathspecs,
  ]);
  return listing?.split("\0").filter(Boolean) ?? [];
}

/** Git may put a source back as it was committed, which is how an altered one is mended. */
function gitWrites(effect: Effect): Write[] {
  if (!("git" in effect) || effect.command.remote) return [];
  const { folder, git: change } = effect;
  if (!("pathspecs" in change) || ![folder, ...change.pathspecs].every(isKnown)) return [];
  const writes = (names: string[], kind: FileEffectKind): Write[] =>
    names.map((name) => ({ path: realEntry(resolveFrom(folder, name)), kind }));
  if (change.action !== "clean")
    return writes(
      change.pathspecs.filter((name) => basename(name) === LOG_FILE),
      "edit",
    );
  // Whatever the line adds, commits or stashes first is no longer untracked.
  if (effect.stake.saved.length > 0) return [];
  return writes(
    cleaned(folder, change).filter((name) => change.folders || !name.endsWith("/")),
    "delete",
  );
}

export async function writesOf({ call, cwd }: HookEvent<"PreToolUse">): Promise<Write[]> {
  if (changesFile(call)) return [{ path: realPath(call.path), kind: onlyAppends(call) ? "append" : "edit" }];
  if (call.kind !== "shell") return [];
  const { analyse } = await import("../../shell/analyse.ts");
  const analysis = await analyse(call, cwd);
  const writes = localWrites(analysis).filter(
    ({ kind, command }) => kind !== "permissions" && command.name !== "touch",
  );
  return [...writes, ...gitRemovals(analysis), ...analysis.effects.flatMap(gitWrites)];
}
