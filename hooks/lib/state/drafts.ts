/** What a write leaves beside a file when its process is killed. */
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readText, writeAtomic } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { realPath } from "../system/paths.ts";
import { isRunning } from "../system/process-tree.ts";
import { stateRoot } from "./state-root.ts";

const DRAFT = /(?<=\.)\d+(?=-\w*\.hookpack\.tmp$)|(?<=^hookpack_draft_)\d+(?=\.)/;

/** A note's name starts with a process's id. It holds the path that the process is writing. */
const notesFolder = (): string => join(stateRoot(), "drafts");

/** Starts the name of a draft that has to end as its file does. */
export const draftPrefix = (): string => `hookpack_draft_${process.pid}.`;

export function isDraft(path: string): boolean {
  return DRAFT.test(basename(path));
}

/** Clears the folders of `files`, so that running a killed command again leaves no trace of the kill. */
export function removeAbandonedDrafts(files: string[]): void {
  const folders = new Set(files.map((file) => dirname(realPath(file))));
  for (const folder of [...folders].filter(existsSync)) {
    for (const name of readdirSync(folder)) {
      const [pid] = DRAFT.exec(name) ?? [];
      if (pid && !isRunning(Number(pid))) rmSync(join(folder, name), { force: true });
    }
  }
}

/** Clears up after each process that was killed while it had a note. */
export function removeNotedDrafts(): void {
  const folder = notesFolder();
  for (const note of existsSync(folder) ? readdirSync(folder) : []) {
    if (isRunning(Number.parseInt(note))) continue;
    const file = readText(join(folder, note));
    rmSync(join(folder, note), { force: true });
    if (file) removeAbandonedDrafts([file]);
  }
}

/** Notes that `path` is about to get a draft. Returns a function to call once the draft is gone. */
export function noteDraft(path: string): () => void {
  try {
    const note = join(notesFolder(), `${process.pid}-${shortHash(path)}`);
    mkdirSync(notesFolder(), { recursive: true, mode: 0o700 });
    removeNotedDrafts();
    writeFileSync(note, path, { mode: 0o600 });
    return () => rmSync(note, { force: true });
  } catch {
    // The write matters more than its note.
    return () => {};
  }
}

/** `writeAtomic` among the person's own files, where a draft would be litter. */
export function writeUserFile(path: string, content: string | Uint8Array, mode?: number): void {
  const dropNote = noteDraft(path);
  try {
    writeAtomic(path, content, mode);
  } finally {
    dropNote();
  }
}
