/** What `discard` dropped and what `apply` replaced, kept in the private state folder. */
import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { projectState, prune, readState, writeState } from "../state/state.ts";
import { toPosix } from "../system/paths.ts";
import { readEntry, writeEntry } from "./entries.ts";
import type { Sandbox } from "./store.ts";
import type { Update } from "./sync.ts";

type Kind = "discarded" | "applied";

/** The nth file is a change from `<n>.base` to `<n>.copy`. In format 1 there is always a copy. */
interface Manifest {
  format: number;
  /** From the project. */
  names: string[];
}

const KEEP = { days: 30, entries: 50 };

export const savedFolder = ({ project }: Sandbox, kind: Kind): string =>
  projectState(project, `sandbox-${kind}`);

/** Returns the id by which they are found again. */
export function saveVersions(sandbox: Sandbox, kind: Kind, changes: Update[]): string {
  const id = randomBytes(3).toString("hex");
  const folder = join(savedFolder(sandbox, kind), id);
  changes.forEach(({ base, after }, index) => {
    writeEntry(sandbox, folder, `${index}.copy`, after);
    writeEntry(sandbox, folder, `${index}.base`, base);
  });
  const names = changes.map(({ name }) => toPosix(relative(sandbox.project, join(sandbox.root, name))));
  writeState(join(folder, "manifest.json"), { format: 2, names } satisfies Manifest);
  prune(savedFolder(sandbox, kind), KEEP);
  return id;
}

/** The latest by default. */
export function savedVersions(
  sandbox: Sandbox,
  kind: Kind,
  wanted?: string,
): { changes: Update[]; forget: () => void } {
  const parent = savedFolder(sandbox, kind);
  const savedAt = (id: string): number => statSync(join(parent, id)).mtimeMs;
  const ids = readdirSync(parent)
    .filter((id) => existsSync(join(parent, id, "manifest.json")))
    .sort((a, b) => savedAt(b) - savedAt(a));
  const folder = join(parent, ids.find((each) => each === (wanted ?? each)) ?? "");
  const manifest = readState<Manifest>(join(folder, "manifest.json"));
  if (!manifest)
    throw new Error(ids[0] ? `No such id. Saved, latest first: ${ids.join(", ")}` : "Nothing is saved.");
  if (manifest.format > 2) throw new Error("A newer hookpack saved these. Update hookpack to get them back.");
  const changes = manifest.names.map((name, index) => ({
    name: toPosix(relative(sandbox.root, join(sandbox.project, name))),
    after: readEntry(sandbox, folder, `${index}.copy`),
    base: readEntry(sandbox, folder, `${index}.base`),
  }));
  return { changes, forget: () => rmSync(folder, { recursive: true }) };
}
