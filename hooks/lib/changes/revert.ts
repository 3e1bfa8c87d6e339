import { isDeepStrictEqual } from "node:util";
import { diffArrays } from "diff/lib/diff/array.js";
import { ourSide } from "./conflicts.ts";

interface Hunk {
  start: number;
  end: number;
  lines: string[];
}

const DIFF_TIME_MS = 500;

const withoutLayout = (text: string): string => text.replace(/[\s"'`,;()]/g, "");

function hunks(from: string[], to: string[]): Hunk[] {
  const parts = diffArrays(from, to, { timeout: DIFF_TIME_MS });
  if (!parts) return [{ start: 0, end: from.length, lines: to }];
  const found: Hunk[] = [];
  let line = 0;
  for (const { added, removed, value } of parts) {
    if ((added || removed) && found.at(-1)?.end !== line) found.push({ start: line, end: line, lines: [] });
    if (!added) line += value.length;
    if (added) found.at(-1)!.lines = value;
    if (removed) found.at(-1)!.end = line;
  }
  return found;
}

/** Two insertions share no line, but those of the same text at the same place are one. */
function overlap(a: Hunk, b: Hunk): boolean {
  return (a.start < b.end && b.start < a.end) || isDeepStrictEqual(a, b);
}

/**
 * Takes the change from `before` to `after` out of `now`, which someone else made from `after`.
 * Lines that both changed stay as they are now: they have become the other's.
 */
export function revertIn(now: string, before: string | null, after: string): string | null {
  if (withoutLayout(now) === withoutLayout(after)) return before;
  const base = after.split(/\r?\n/);
  const theirs = hunks(base, now.split(/\r?\n/));
  // A file that the agent created stays new, unless the other has rewritten most of it.
  if (before === null) return theirs.some(({ start, end }) => end - start > base.length / 2) ? now : null;
  // Only some of a conflict's markers might come back, and then the text would never parse.
  const undone = hunks(base, ourSide(before).split(/\r?\n/))
    .flatMap(lineByLine)
    .filter((ours) => !theirs.some((other) => overlap(ours, other)));
  const edits = [...theirs, ...undone].sort((a, b) => a.start - b.start || a.end - b.end);
  const pieces = edits.flatMap((edit, index) => [
    base.slice(edits[index - 1]?.end ?? 0, edit.start),
    edit.lines,
  ]);
  return [...pieces, base.slice(edits.at(-1)?.end ?? 0)].flat().join(now.includes("\r\n") ? "\r\n" : "\n");
}

/** Lines that were replaced one for one can be put back one by one. */
function lineByLine(hunk: Hunk): Hunk[] {
  if (hunk.lines.length !== hunk.end - hunk.start) return [hunk];
  return hunk.lines.map((line, index) => ({
    start: hunk.start + index,
    end: hunk.start + index + 1,
    lines: [line],
  }));
}
