/** Brings shipped files up to date without losing what the user did to them. */
import { join } from "node:path";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { readBytes } from "../../../hooks/lib/system/files.ts";
import { textHash } from "../../../hooks/lib/system/hash.ts";
import { displayPath, realPath } from "../../../hooks/lib/system/paths.ts";
import { type Change, confirm, diffOf } from "../changes.ts";
import { CONFLICT } from "../json/document.ts";
import type { ShippedFile } from "./shipped-files.ts";

/** By file name. While a command is under way, a file has two: the old and the new, with a space between them. */
export type Hashes = Record<string, string>;

/** Recorded in place of a hash for a file that is its own source. That is the only copy, so it is never removed. */
const OWN_SOURCE = "source";
const LONGEST_DIFF = 20_000;

const KEPT = {
  current: "which you edited. Delete it and run this again to get the original.",
  outdated: "which is not what this version ships. --yes replaces it.",
  unwanted: "which you edited. It is no longer used.",
  source: "which is its own source, so its variables are not filled in.",
};

interface FileRequest {
  base: string;
  wanted: ShippedFile[];
  /** What was shipped before. Those that are not wanted any more go. */
  recorded?: Hashes;
  /** Also offer to undo an edit to a file that has no newer version. */
  restore?: boolean;
}

export interface FilePlan {
  writes: Change[];
  removals: Change[];
  hashes: Hashes;
  /** For each file that the user edited and that stays as it is, a line that says so. */
  kept: string[];
  /** One of those holds back a newer version. */
  isOutdated: boolean;
}

/** A built file that is empty or has conflict markers holds no work of the person's, so it is replaced unasked. */
function isDamaged(name: string, content: Buffer): boolean {
  const isBuilt = /^([^/]*hookpack(\.local)?|skills\/hookpack(-\w+)?\/node_modules)\//.test(name);
  return isBuilt && (content.length === 0 || content.toString().search(CONFLICT) >= 0);
}

/** Never counts as edited: a formatter may rewrite it, and if it were kept it would name files that are gone. */
const isModManifest = (name: string): boolean => /^skills\/hookpack(-\w+)?\/\.claude-plugin\//.test(name);

async function mayOverwrite(call: Call, change: Change): Promise<boolean> {
  const name = displayPath(call.project, change.path);
  if (!change.after) return confirm(call, `You edited ${name}. Remove it?`);
  const diff = diffOf(change, call.project);
  // Two builds of a minified file have hardly a line in common.
  const shown = diff.length > LONGEST_DIFF ? "" : ` Replacing it would do this:\n${diff}\n`;
  call.print(`${name} is not as hookpack wrote it.${shown}`);
  return confirm(call, `Replace ${name}?`);
}

export async function planFiles(call: Call, request: FileRequest): Promise<FilePlan> {
  const { base, wanted, recorded = {}, restore } = request;
  const plan: FilePlan = { writes: [], removals: [], hashes: {}, kept: [], isOutdated: false };
  const isAsShipped = (name: string, content: Buffer): boolean =>
    recorded[name]?.includes(textHash(content)) || isDamaged(name, content) || isModManifest(name);
  const keptNote = (path: string, state: keyof typeof KEPT): string =>
    `Kept ${displayPath(call.project, path)}, ${KEPT[state]}`;
  for (const { name, content, mode, required, source } of wanted) {
    const path = join(base, name);
    if (source && realPath(source.path) === realPath(path)) {
      plan.hashes[name] = OWN_SOURCE;
      if (source.isFilledIn) plan.kept.push(keptNote(path, "source"));
      continue;
    }
    const change = { path, before: readBytes(path), after: content, mode };
    const hash = (plan.hashes[name] = textHash(content));
    if (change.before && textHash(change.before) === hash) continue;
    const isOutdated = recorded[name] !== hash;
    const isEdited = change.before && !isAsShipped(name, change.before);
    if (!isEdited || ((isOutdated || restore) && (await mayOverwrite(call, change)))) {
      plan.writes.push(change);
      continue;
    }
    if (isOutdated && required) throw new Error(`Nothing was changed. ${keptNote(path, "outdated")}`);
    plan.kept.push(keptNote(path, isOutdated ? "outdated" : "current"));
    plan.isOutdated ||= isOutdated;
    if (recorded[name]) plan.hashes[name] = recorded[name];
    else delete plan.hashes[name];
  }
  for (const name of Object.keys(recorded).reverse()) {
    if (name in plan.hashes || recorded[name]!.includes(OWN_SOURCE)) continue;
    const path = join(base, name);
    const change = { path, before: readBytes(path), after: undefined };
    if (!change.before) continue;
    if (isAsShipped(name, change.before) || (await mayOverwrite(call, change))) plan.removals.push(change);
    else plan.kept.push(keptNote(path, "unwanted"));
  }
  plan.hashes = Object.fromEntries(Object.entries(plan.hashes).sort(([a], [b]) => (a < b ? -1 : 1)));
  return plan;
}
