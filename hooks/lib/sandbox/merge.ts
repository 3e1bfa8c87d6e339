/** What each side has changed, and what the two come to together. Nothing here writes to a tree. */
import { join } from "node:path";
import { readText } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import { type Entry, isSame, LINK, readEntry, stampOf, statsBelow } from "./entries.ts";
import { mergedByUnion, sourcesIn } from "./listing.ts";
import { mergeBytes } from "./merge-text.ts";
import { readPacked } from "./packs.ts";
import { type OpenSandbox, type Sandbox, type Side, writeManifest } from "./store.ts";

/** One file's versions, and what is to become of it. An absent version does not exist. */
export interface Plan {
  name: string;
  base?: Entry;
  copy?: Entry;
  real?: Entry;
  /** The file with both sides' changes. In a conflict, it is the copy. */
  after?: Entry;
  conflict?: string;
  /** The base of a conflict that --force has overruled, so that it is one again after `undo`. */
  forced?: Entry;
}

export const NO_TEXT: Entry = { bytes: Buffer.alloc(0), mode: 0o644 };

export const heldFile = ({ records }: Sandbox): string => join(records, "held");
export const heldNames = (sandbox: Sandbox): string[] =>
  readText(heldFile(sandbox))?.split("\0").slice(0, -1) ?? [];

function readBase(sandbox: OpenSandbox, name: string): Entry | undefined {
  const place = sandbox.manifest.files.get(name)?.packed;
  return readEntry(sandbox, sandbox.base, name) ?? (place ? readPacked(sandbox, place) : undefined);
}

/** The names at which one side differs from the base. The manifest learns the stamps of the others. */
export function changedOn(
  side: Side,
  sandbox: OpenSandbox,
  sources = sourcesIn(sandbox, sandbox[side]),
): string[] {
  const { files } = sandbox.manifest;
  const statsOf = statsBelow(sandbox[side]);
  const names = new Set([...files.keys(), ...sources, ...(side === "tree" ? heldNames(sandbox) : [])]);
  const isChanged = (name: string): boolean => {
    const [stamps, stamp] = [files.get(name), stampOf(statsOf(name))];
    if (stamps?.[side] === stamp) return false;
    if (!isSame(readEntry(sandbox, sandbox[side], name), readBase(sandbox, name))) return true;
    if (stamp) files.set(name, { ...stamps, [side]: stamp });
    return false;
  };
  return [...names].filter(isChanged).sort();
}

export function versionsOf(sandbox: OpenSandbox, name: string): Plan {
  const [copy, real] = [sandbox.tree, sandbox.root].map((top) => readEntry(sandbox, top, name));
  return { name, base: readBase(sandbox, name), copy, real };
}

/** Merges three texts, or says why it cannot. A conflict is noted in the manifest, so that git is asked only once. */
function mergeOrRecall(
  sandbox: OpenSandbox,
  name: string,
  texts: [real: Entry, base: Entry, copy: Entry],
  isUnion: boolean,
): Buffer | string {
  const stamps = sandbox.manifest.files.get(name);
  const key = sha256(texts.map(({ bytes }) => sha256(bytes)).join());
  if (!isUnion && stamps?.conflict?.startsWith(key)) return stamps.conflict.slice(key.length);
  const merged = mergeBytes(sandbox, ...texts, isUnion);
  if (stamps && typeof merged === "string") stamps.conflict = key + merged;
  return merged;
}

function merge(sandbox: OpenSandbox, versions: Plan, byUnion: () => Set<string>): Plan {
  const { name, base, copy, real } = versions;
  const conflict = (reason: string): Plan => ({ ...versions, after: copy, conflict: reason });
  if (isSame(real, base) || isSame(real, copy)) return { ...versions, after: copy };
  if (isSame(copy, base)) return { ...versions, after: real };
  if (!real) return conflict("the real file has been deleted");
  const isUnion = byUnion().has(name);
  const start = base ?? (isUnion ? { ...NO_TEXT, mode: real.mode } : undefined);
  if (!start) return conflict("a different real file has this name");
  if (!copy) return conflict("the sandbox deleted it, but the real file has changed");
  if ([real, start, copy].some(({ mode }) => mode === LINK))
    return conflict("both sides changed it, and one is a link");
  const bytes = mergeOrRecall(sandbox, name, [real, start, copy], isUnion);
  if (typeof bytes === "string") return conflict(bytes);
  return { ...versions, after: { bytes, mode: copy.mode === start.mode ? real.mode : copy.mode } };
}

export function mergeAll(sandbox: OpenSandbox, all: Plan[]): Plan[] {
  const names = all.map(({ name }) => name);
  const notedConflicts = (): string => names.map((name) => sandbox.manifest.files.get(name)?.conflict).join();
  const before = notedConflicts();
  let unions: Set<string> | undefined;
  const plans = all.map((versions) =>
    merge(sandbox, versions, () => (unions ??= mergedByUnion(sandbox, names))),
  );
  if (notedConflicts() !== before) writeManifest(sandbox);
  return plans;
}
