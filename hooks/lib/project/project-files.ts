import { join } from "node:path";
import { entriesOf } from "../system/walk.ts";

const NOT_SOURCES = /^(?:\..*|node_modules|bower_components|dist|coverage|target|venv|__pycache__)$/;
const MAX_FILES = 20_000;

/** The files below `root`, shallowest first, without hidden folders, packages and build output. */
export function projectFiles(root: string): string[] {
  const folders = [root];
  const files: string[] = [];
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      if (!entry.isDirectory()) files.push(join(folder, entry.name));
      else if (!NOT_SOURCES.test(entry.name)) folders.push(join(folder, entry.name));
    }
    if (files.length + folders.length > MAX_FILES) break;
  }
  return files;
}
