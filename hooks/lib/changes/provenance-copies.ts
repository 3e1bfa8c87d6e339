/** What the session has copied or moved, to know a copy whose original is still there. */
import { join, relative } from "node:path";
import { isInside } from "../system/paths.ts";
import { chainOf, committedHash } from "./provenance.ts";
import { addToRecord, readRecord } from "./provenance-store.ts";

type Copy = [from: string, to: string];

const COPIES = "copies";

export function recordCopies(sessionId: string, copies: Copy[]): void {
  if (copies.length > 0) addToRecord(sessionId, COPIES, copies);
}

/**
 * Gives a test of whether a file is a copy that this session made, and its original or a commit still has what was
 * copied. An original in `lost` does not count.
 */
export function spareCopies(sessionId: string, lost: Set<string>): (path: string) => boolean {
  const newestFirst = readRecord<Copy[]>(sessionId, COPIES)?.reverse() ?? [];
  return (path) => {
    let place = path;
    let originals: string[] = [];
    // A copy may have been moved or copied again.
    for (const [from, to] of newestFirst) {
      if (!isInside(to, place)) continue;
      place = join(from, relative(to, place));
      // A file that was put back from its backup is no copy of that backup.
      originals = place === path ? [] : [...originals, place];
    }
    return originals.some((original) => {
      const [copied] = chainOf(sessionId, path);
      if (!copied) return false;
      return (
        (!lost.has(original) && chainOf(sessionId, original).includes(copied)) ||
        committedHash(original) === copied
      );
    });
  };
}
