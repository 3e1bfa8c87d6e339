import { type Dirent, readdirSync } from "node:fs";
import { sep } from "node:path";
import { checkDeadline } from "./deadline.ts";

const MAX_ENTRIES = 20_000;

/** None for a folder that is gone or unreadable. */
export function entriesOf(folder: string): Dirent[] {
  checkDeadline();
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The files and links in a tree, shallowest first, as far as a guard has time to look. */
export function* filesBelow(
  top: string,
  skipped: ReadonlySet<string>,
): Generator<{ path: string; isLink: boolean }> {
  const folders = [top];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const path = `${folder}${sep}${entry.name}`;
      if (!entry.isDirectory()) yield { path, isLink: entry.isSymbolicLink() };
      else if (!skipped.has(entry.name)) folders.push(path);
      seen++;
    }
    if (seen >= MAX_ENTRIES) return;
  }
}
