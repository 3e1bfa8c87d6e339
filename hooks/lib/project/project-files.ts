import { filesBelow } from "../system/walk.ts";

const NOT_SOURCES = /^(?:\..*|node_modules|bower_components|dist|coverage|target|venv|__pycache__)$/;

/** The files below `root`, shallowest first, without hidden folders, packages and build output. */
export function projectFiles(root: string): string[] {
  return Array.from(filesBelow(root, NOT_SOURCES), ({ path }) => path);
}
