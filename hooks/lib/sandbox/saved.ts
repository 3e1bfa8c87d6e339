/** What `discard` dropped and what `apply` replaced, kept in the private state folder. */
import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { projectState, prune, readState, writeState } from "../state/state.ts";
import { toPosix } from "../system/paths.ts";
import { type Entry, readEntry, removeTree, writeEntry } from "./entries.ts";
import type { Plan } from "./merge.ts";
import type { Sandbox } from "./store.ts";

type Kind = "discarded" | "applied";

/** The nth file is a change from `<n>.base` to `<n>.copy`. In format 1 there is always a copy. */
interface Manifest {
  format: number;
  /** From the root, or in format 1 from the project. */
  names: string[];
}

export const savedFolder = ({ project }: Sandbox, kind: Kind): string =>
  projectState(project, `sandbox-${kind}`);

/** The manifest comes last, so a folder without one holds nothing. */
export function writeVersions(sandbox: Sandbox, folder: string, changes: Plan[]): void {
  changes.forEach(({ base, after, forced }, index) => {
    writeEntry(sandbox, folder, `${index}.copy`, after);
    writeEntry(sandbox, folder, `${index}.base`, base);
    writeEntry(sandbox, folder, `${index}.forced`, forced);
  });
  const manifest: Manifest = { format: 2, names: changes.map(({ name }) => name) };
  writeState(join(folder, "manifest.json"), manifest);
}

export function readVersions(sandbox: Sandbox, folder: string): Plan[] | undefined {
  const manifest = readState<Manifest>(join(folder, "manifest.json"));
  if (!manifest) return undefined;
  if (manifest.format > 2) throw new Error("A newer hookpack saved these. Update hookpack to get them back.");
  const from = manifest.format === 1 ? relative(sandbox.root, sandbox.project) : "";
  return manifest.names.map((saved, index) => {
    const name = toPosix(join(from, saved));
    const read = (end: string): Entry | undefined => readEntry(sandbox, folder, name, `${index}.${end}`);
    return { name, after: read("copy"), base: read("base"), forced: read("forced") };
  });
}

export function removeVersions(folder: string): void {
  for (const path of [join(folder, "manifest.json"), folder]) removeTree(path);
}

/** Makes room for the 50th set. The new folder's name is the id by which it is found again. */
export function nextSavedFolder(sandbox: Sandbox, kind: Kind): string {
  prune(savedFolder(sandbox, kind), { days: 30, entries: 49 });
  return join(savedFolder(sandbox, kind), randomBytes(3).toString("hex"));
}

/** Returns the id. */
export function saveDiscarded(sandbox: Sandbox, changes: Plan[]): string {
  const folder = nextSavedFolder(sandbox, "discarded");
  writeVersions(sandbox, folder, changes);
  return basename(folder);
}

/** The latest by default. */
export function savedVersions(
  sandbox: Sandbox,
  kind: Kind,
  wanted?: string,
): { changes: Plan[]; forget: () => void } {
  const parent = savedFolder(sandbox, kind);
  const savedAt = (id: string): number => statSync(join(parent, id)).mtimeMs;
  const ids = readdirSync(parent)
    .filter((id) => existsSync(join(parent, id, "manifest.json")))
    .sort((a, b) => savedAt(b) - savedAt(a));
  const folder = join(parent, ids.find((each) => each === (wanted ?? each)) ?? "");
  const changes = readVersions(sandbox, folder);
  if (!changes)
    throw new Error(ids[0] ? `No such id. Saved, latest first: ${ids.join(", ")}` : "Nothing is saved.");
  return { changes, forget: () => removeVersions(folder) };
}
