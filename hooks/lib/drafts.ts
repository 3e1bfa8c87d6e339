/** What `writeAtomic` leaves beside a file when its process is killed. */
import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { hasCode } from "./errors.ts";
import { realPath } from "./paths.ts";

const DRAFT = /\.(\d+)-\w*\.hookpack\.tmp$/;

export function isDraft(path: string): boolean {
  return DRAFT.test(path);
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "ESRCH");
  }
}

/** Clears the folders of `files`, so that running a killed command again leaves no trace of the kill. */
export function removeAbandonedDrafts(files: string[]): void {
  const folders = new Set(files.map((file) => dirname(realPath(file))));
  for (const folder of [...folders].filter(existsSync)) {
    for (const name of readdirSync(folder)) {
      const [, pid] = DRAFT.exec(name) ?? [];
      if (pid && hasEnded(Number(pid))) rmSync(join(folder, name), { force: true });
    }
  }
}
