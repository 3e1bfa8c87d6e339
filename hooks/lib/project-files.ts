import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";

const NOT_SOURCES = /^(?:\..*|node_modules|bower_components|dist|coverage|target|venv|__pycache__)$/;
const MOST_FILES = 20_000;

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // A folder that is gone or unreadable holds nothing to check.
    return [];
  }
}

/** The files below `root`, shallowest first, without hidden folders, packages and build output. */
export function projectFiles(root: string): string[] {
  const folders = [root];
  const files: string[] = [];
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      if (!entry.isDirectory()) files.push(join(folder, entry.name));
      else if (!NOT_SOURCES.test(entry.name)) folders.push(join(folder, entry.name));
    }
    if (files.length + folders.length > MOST_FILES) break;
  }
  return files;
}
