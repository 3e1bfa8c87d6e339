/** What a write leaves beside a file when its process is killed. */
import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { writeAtomic } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import { isRunning } from "../system/processes.ts";

const DRAFT = /(?<=\.)\d+(?=-\w*\.hookpack\.tmp$)|(?<=^hookpack_draft_)\d+(?=\.)/;

/** Starts the name of a draft that has to end as its file does. */
export const draftPrefix = (): string => `hookpack_draft_${process.pid}.`;

export function isDraft(path: string): boolean {
  return path.includes("hookpack") && DRAFT.test(basename(path));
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

const cleared = new Set<string>();

/** `writeAtomic` among the person's own files. It also clears away what a killed write left in that folder. */
export function writeUserFile(path: string, content: string | Uint8Array, mode?: number): void {
  if (!cleared.has(dirname(path))) removeAbandonedDrafts([path]);
  cleared.add(dirname(path));
  writeAtomic(path, content, mode);
}
