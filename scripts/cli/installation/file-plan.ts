/** Brings shipped files up to date without losing what the user did to them. */
import { join } from "node:path";
import { readBytes } from "../../../hooks/lib/system/files.ts";
import { sha256 } from "../../../hooks/lib/system/hash.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import type { Change } from "../changes/changes.ts";
import { confirm } from "../changes/confirm.ts";
import { diffOf } from "../changes/diff.ts";
import { conflictOffset } from "../json/conflict.ts";
import type { ShippedFile } from "./shipped-files.ts";

/** While a command is under way, a file has two: the old and the new, with a space between them. */
export type Hashes = Record<string, string>;

const LONGEST_DIFF = 20_000;

const KEPT = {
  current: "which you edited. Delete it and run this again to get the original.",
  outdated: "which is not what this version ships. --yes replaces it.",
  unwanted: "which you edited. It is no longer used.",
};

export interface FileRequest {
  base: string;
  wanted: ShippedFile[];
  /** What was shipped before. Those that are not wanted any more go. */
  recorded: Hashes;
  /** Also offer to undo an edit to a file that has no newer version. */
  restore?: boolean;
}

export interface FilePlan {
  writes: Change[];
  removals: Change[];
  hashes: Hashes;
  /** Files that the user edited and that stay as they are. */
  kept: { path: string; state: keyof typeof KEPT }[];
}

/** A checkout may have changed the line ends, which is no edit. */
export function contentHash(content: Buffer): string {
  return sha256(Buffer.from(content.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}

/** An empty built file holds no edit. Nobody resolves a conflict in one by hand, and git has both sides. */
function isDamaged(name: string, content: Buffer): boolean {
  return (
    /^(hookpack(\.local)?|skills\/hookpack(-\w+)?\/node_modules)\//.test(name) &&
    (content.length === 0 || conflictOffset(content.toString()) >= 0)
  );
}

/** A project's formatter may lay the mod's manifest out anew. Left behind, it would name files that are gone. */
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

export async function planFiles(
  call: Call,
  { base, wanted, recorded, restore }: FileRequest,
): Promise<FilePlan> {
  const plan: FilePlan = { writes: [], removals: [], hashes: {}, kept: [] };
  for (const { name, content, mode, required } of wanted) {
    const path = join(base, name);
    const change = { path, before: readBytes(path), after: content, mode };
    const [present, shipped] = [change.before && contentHash(change.before), contentHash(content)];
    plan.hashes[name] = shipped;
    if (present === shipped) continue;
    const outdated = recorded[name] !== shipped;
    const isEdited =
      present !== undefined &&
      !recorded[name]?.includes(present) &&
      !isDamaged(name, change.before!) &&
      !isModManifest(name);
    if (!isEdited || ((outdated || restore) && (await mayOverwrite(call, change)))) plan.writes.push(change);
    else if (outdated && required)
      throw new Error(`Nothing was changed. ${keptNote(path, "outdated", call.project)}`);
    else {
      plan.kept.push({ path, state: outdated ? "outdated" : "current" });
      if (recorded[name]) plan.hashes[name] = recorded[name];
      else delete plan.hashes[name];
    }
  }
  for (const [name, hash] of Object.entries(recorded).reverse()) {
    if (name in plan.hashes) continue;
    const path = join(base, name);
    const change = { path, before: readBytes(path), after: undefined };
    if (!change.before) continue;
    if (
      hash.includes(contentHash(change.before)) ||
      isModManifest(name) ||
      (await mayOverwrite(call, change))
    )
      plan.removals.push(change);
    else plan.kept.push({ path, state: "unwanted" });
  }
  plan.hashes = Object.fromEntries(Object.entries(plan.hashes).sort(([a], [b]) => (a < b ? -1 : 1)));
  return plan;
}

function keptNote(path: string, state: keyof typeof KEPT, project: string): string {
  return `Kept ${displayPath(project, path)}, ${KEPT[state]}`;
}

export function keptNotes(kept: FilePlan["kept"], project: string): string[] {
  return kept.map(({ path, state }) => keptNote(path, state, project));
}
