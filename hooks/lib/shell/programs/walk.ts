import { basename } from "node:path";
import { MAX_WALKED_ENTRIES } from "../real-disk.ts";
import type { Call, FolderEntry } from "../tool.ts";

export interface Found extends FolderEntry {
  /** As find prints it. */
  path: string;
  depth: number;
}

/** Visits `start` and, where `visit` returns true, what lies below. Returns false if there was too much. */
export function walk(
  call: Call,
  start: string,
  visit: (found: Found) => boolean,
  followLinks = false,
): boolean {
  const kind = call.kindOf(start, followLinks);
  const pending: Found[] = kind ? [{ path: start, name: basename(start), kind, depth: 0 }] : [];
  let visited = 0;
  for (let found = pending.pop(); found; found = pending.pop()) {
    if (++visited > MAX_WALKED_ENTRIES || found.depth > 100) return false;
    if (!visit(found) || found.kind !== "folder") continue;
    const prefix = found.path.endsWith("/") ? found.path : `${found.path}/`;
    for (const { name, kind: own } of call.list(found.path)) {
      const path = prefix + name;
      const seen = own === "link" && followLinks ? (call.kindOf(path) ?? own) : own;
      pending.push({ path, name, kind: seen, depth: found.depth + 1 });
    }
  }
  return true;
}
