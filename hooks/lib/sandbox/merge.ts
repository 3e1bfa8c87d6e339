/** What each side has changed, and what the two come to together. Nothing here writes to a tree. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { readText } from "../system/files.ts";
import { foldersUpTo, toPosix } from "../system/paths.ts";
import { listSome } from "../system/text.ts";
import { walk } from "../system/walk.ts";
import { type Entry, isSame, LINK, lstatOf, readEntry, stampOf, statsBelow } from "./entries.ts";
import { mergesByUnion, sourcesIn } from "./listing.ts";
import { readPacked } from "./packs.ts";
import type { OpenSandbox, Sandbox, Side } from "./store.ts";

/** One file's versions, and what is to become of it. An absent version does not exist. */
export interface Plan {
  name: string;
  base?: Entry;
  copy?: Entry;
  real?: Entry;
  /** The file with both sides' changes. In a conflict, it is the copy. */
  after?: Entry;
  conflict?: string;
}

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
  const cwd = mkdtempSync(join(records, "merge-"));
  try {
    [real, base, copy].forEach(({ bytes }, index) => writeFileSync(join(cwd, String(index)), bytes));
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
    return lines.length > 0
      ? `both sides changed line ${listSome(lines)}`
      : "both sides changed this binary file";
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export function merge(sandbox: Sandbox, versions: Plan): Plan {
  const { name, base, copy, real } = versions;
  const conflict = (reason: string): Plan => ({ ...versions, after: copy, conflict: reason });
  if (isSame(real, base) || isSame(real, copy)) return { ...versions, after: copy };
  if (isSame(copy, base)) return { ...versions, after: real };
  if (!real) return conflict("the real file has been deleted");
  const isUnion = mergesByUnion(sandbox, name);
  const start = base ?? (isUnion ? { ...real, bytes: Buffer.alloc(0) } : undefined);
  if (!start) return conflict("a different real file has this name");
  if (!copy) return conflict("the sandbox deleted it, but the real file has changed");
  if ([real, start, copy].some(({ mode }) => mode === LINK))
    return conflict("both sides changed it, and one is a link");
  const bytes = mergeBytes(sandbox, real, start, copy, isUnion);
  if (typeof bytes === "string") return conflict(bytes);
  return { ...versions, after: { bytes, mode: copy.mode === start.mode ? real.mode : copy.mode } };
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
    if (above) return removed.has(above) ? undefined : `${toPosix(relative(top, above))} is not a folder`;
    const stats = lstatOf(path);
    const isFree = stats?.isDirectory()
      ? [...walk(path)].every((entry) => entry.kind === "folder" || removed.has(entry.path))
      : !stats || stats.isFile() || stats.isSymbolicLink();
    return isFree ? undefined : "the real path is not a file";
  }
  return plans.map((plan) => ({
    ...plan,
    conflict: (plan.after && obstacle(join(top, plan.name))) ?? plan.conflict,
  }));
}
