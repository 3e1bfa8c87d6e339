/** What `discard` removed and what `apply --force` overwrote, kept in the private state folder. */
import { randomBytes } from "node:crypto";
import { existsSync, lstatSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeUserFile } from "../state/drafts.ts";
import { readBytes, sameBytes } from "../system/files.ts";
import { projectState, prune, readState, writeState } from "../state/state.ts";
import { isChanged, openOverlay, type SandboxFile, sandboxFile } from "./store.ts";

interface Manifest {
  format: 1;
  /** The nth file is saved as `<n>.copy`, with `<n>.base` if it had one. */
  names: string[];
}

const KEEP = { days: 30, entries: 50 };

function copyIfFile(from: string, to: string): void {
  const entry = lstatSync(from, { throwIfNoEntry: false });
  if (entry?.isFile()) writeUserFile(to, readBytes(from)!, entry.mode);
}

/** Returns the id that `restore` takes. */
export function saveCopies(project: string, files: SandboxFile[]): string {
  const id = randomBytes(3).toString("hex");
  const folder = projectState(project, "sandbox-discarded", id);
  files.forEach(({ copy, base }, index) => {
    copyIfFile(copy, join(folder, `${index}.copy`));
    copyIfFile(base, join(folder, `${index}.base`));
  });
  const manifest: Manifest = { format: 1, names: files.map(({ name }) => name) };
  writeState(join(folder, "manifest.json"), manifest);
  prune(projectState(project, "sandbox-discarded"), KEEP);
  return id;
}

/** Puts saved copies back in the overlay, the latest by default, and returns their names. */
export function restoreCopies(project: string, wanted?: string): string[] {
  const parent = projectState(project, "sandbox-discarded");
  const savedAt = (id: string): number => statSync(join(parent, id)).mtimeMs;
  const ids = readdirSync(parent)
    .filter((id) => existsSync(join(parent, id, "manifest.json")))
    .sort((a, b) => savedAt(b) - savedAt(a));
  const id = ids.find((each) => each === (wanted ?? each));
  const folder = join(parent, id ?? "");
  const manifest = readState<Manifest>(join(folder, "manifest.json"));
  if (!manifest)
    throw new Error(ids[0] ? `No such id. Saved, latest first: ${ids.join(", ")}` : "Nothing is saved.");
  if (manifest.format !== 1)
    throw new Error("A newer hookpack saved these. Update hookpack to restore them.");

  const files = manifest.names.map((name) => sandboxFile(project, name));
  // A discard or a restore that was cut short leaves some of these very copies in the overlay.
  const isNewer = (file: SandboxFile, index: number): boolean =>
    isChanged(file) && !sameBytes(readBytes(file.copy), readBytes(join(folder, `${index}.copy`)));
  const newer = files.filter(isNewer).map(({ name }) => name);
  if (newer.length > 0) throw new Error(`Apply or discard the newer changes first: ${newer.join(", ")}`);
  openOverlay(project);
  files.forEach(({ copy, base }, index) => {
    for (const old of [copy, base]) rmSync(old, { force: true });
    copyIfFile(join(folder, `${index}.base`), base);
    copyIfFile(join(folder, `${index}.copy`), copy);
  });
  rmSync(folder, { recursive: true });
  return manifest.names;
}
