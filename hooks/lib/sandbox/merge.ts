/** What each side has changed, and what the two come to together. Nothing here writes to a tree. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { readText } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import { foldersUpTo, toPosix } from "../system/paths.ts";
import { listSome } from "../system/text.ts";
import { walk } from "../system/walk.ts";
import { type Entry, isSame, LINK, lstatOf, readEntry, stampOf, statsBelow } from "./entries.ts";
import { mergedByUnion, sourcesIn } from "./listing.ts";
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

const MARKER_SIZE = 31;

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

/** The real file's lines at which the conflicts in git's output start. */
function conflictLines(merged: string): string[] {
  const starts: string[] = [];
  let line = 1;
  let inCopy = false;
  for (const text of merged.split("\n")) {
    if (text.startsWith("<".repeat(MARKER_SIZE))) starts.push(String(line));
    else if (/^(\|{31}|={31})/.test(text)) inCopy = true;
    else if (text.startsWith(">".repeat(MARKER_SIZE))) inCopy = false;
    else if (!inCopy) line++;
  }
  return starts;
}

/**
 * With autocrlf, a checkout on either side changes all of a file's line ends. As with the mode, that side decides
 * them. Mixed line ends are no work of git's, and stay.
 */
function withSameLineEnds(versions: Entry[]): string[] {
  const texts = versions.map(({ bytes }) => bytes.toString("latin1"));
  if (texts.some((text) => text.includes("\r\n") && /(?<!\r)\n/.test(text))) return texts;
  const [real, base, copy] = texts.map((text) => (text.includes("\r\n") ? "\r\n" : "\n"));
  return texts.map((text) => text.replace(/\r?\n/g, copy === base ? real! : copy!));
}

/** The merged bytes, or why there are none. */
function mergeBytes(
  { records }: Sandbox,
  real: Entry,
  base: Entry,
  copy: Entry,
  isUnion: boolean,
): Buffer | string {
  if (real.bytes.equals(base.bytes)) return copy.bytes;
  if (copy.bytes.equals(base.bytes) || copy.bytes.equals(real.bytes)) return real.bytes;
  if ([real, base, copy].some(({ bytes }) => bytes.includes(0))) return "both sides changed this binary file";
  const cwd = mkdtempSync(join(records, "merge-"));
  try {
    for (const [index, text] of withSameLineEnds([real, base, copy]).entries())
      writeFileSync(join(cwd, String(index)), text, "latin1");
    const args = [
      "merge-file",
      "--stdout",
      isUnion ? "--union" : `--marker-size=${MARKER_SIZE}`,
      "0",
      "1",
      "2",
    ];
    const { status, stdout, error } = spawnSync("git", args, { cwd, maxBuffer: 1 << 30, windowsHide: true });
    if (error) throw error;
    if (status === 0) return stdout;
    const lines = conflictLines(stdout.toString("latin1"));
    return `both sides changed ${lines.length > 0 ? `line ${listSome(lines)}` : "it"}`;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

type TextMerger = (
  name: string,
  texts: [real: Entry, base: Entry, copy: Entry],
  isUnion: boolean,
) => Buffer | string;

function merge(versions: Plan, byUnion: () => Set<string>, mergeTexts: TextMerger): Plan {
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
  const bytes = mergeTexts(name, [real, start, copy], isUnion);
  if (typeof bytes === "string") return conflict(bytes);
  return { ...versions, after: { bytes, mode: copy.mode === start.mode ? real.mode : copy.mode } };
}

/** Conflicts are remembered, since each would start git again at every prompt and stop for as long as it waits. */
export function mergeAll(sandbox: OpenSandbox, all: Plan[]): Plan[] {
  const { files } = sandbox.manifest;
  let unions: Set<string> | undefined;
  let hasLearned = false;
  const byUnion = (): Set<string> =>
    (unions ??= mergedByUnion(
      sandbox,
      all.map(({ name }) => name),
    ));
  const mergeTexts: TextMerger = (name, texts, isUnion) => {
    const stamps = files.get(name);
    const key = sha256(texts.map(({ bytes }) => sha256(bytes)).join());
    if (!isUnion && stamps?.conflict?.startsWith(key)) return stamps.conflict.slice(key.length);
    const merged = mergeBytes(sandbox, ...texts, isUnion);
    if (stamps && typeof merged === "string") {
      stamps.conflict = key + merged;
      hasLearned = true;
    }
    return merged;
  };
  const plans = all.map((versions) => merge(versions, byUnion, mergeTexts));
  if (hasLearned) writeManifest(sandbox);
  return plans;
}

/** The plans that can be carried out below `top`. */
export const feasible = (top: string, plans: Plan[]): Plan[] =>
  withObstacles(top, plans).filter(({ conflict }) => !conflict);

/** Makes a conflict of each plan whose file has no place below `top`, even once the plans' removals are made. */
export function withObstacles(top: string, plans: Plan[]): Plan[] {
  const removed = new Set(
    plans.flatMap(({ name, after, conflict }) => (after || conflict ? [] : join(top, name))),
  );
  function obstacle(path: string): string | undefined {
    const above = foldersUpTo(top, dirname(path)).findLast(
      (folder) => lstatOf(folder)?.isDirectory() === false,
    );
    if (above) return removed.has(above) ? undefined : above;
    const stats = lstatOf(path);
    if (stats?.isDirectory())
      return [...walk(path)].find((entry) => entry.kind !== "folder" && !removed.has(entry.path))?.path;
    return !stats || stats.isFile() || stats.isSymbolicLink() ? undefined : path;
  }
  return plans.map((plan) => {
    const path = plan.after && obstacle(join(top, plan.name));
    return path
      ? { ...plan, conflict: `${toPosix(relative(top, path))} is in the way, so move it first` }
      : plan;
  });
}
