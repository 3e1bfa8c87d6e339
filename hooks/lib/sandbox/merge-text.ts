/** Merges three versions of one file with `git merge-file`. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listSome } from "../system/text.ts";
import { runProgram } from "../system/run-program.ts";
import type { Entry } from "./entries.ts";
import type { Sandbox } from "./store.ts";

/** Longer than git's usual markers, which a file may hold already. */
const MARKER_SIZE = 31;

const isMarker = (line: string, sign: string): boolean => line.startsWith(sign.repeat(MARKER_SIZE));

/** The real file's lines at which the conflicts in git's output start. */
function conflictLines(merged: string): string[] {
  const starts: string[] = [];
  let line = 1;
  let inCopy = false;
  for (const text of merged.split("\n")) {
    if (isMarker(text, "<")) starts.push(String(line));
    else if (isMarker(text, "|") || isMarker(text, "=")) inCopy = true;
    else if (isMarker(text, ">")) inCopy = false;
    else if (!inCopy) line++;
  }
  return starts;
}

/**
 * With autocrlf, a checkout on either side changes all of a file's line ends. As with the mode, that side decides
 * them. Mixed line ends are no work of git's, and stay.
 */
function withSameLineEnds(versions: Entry[]): string[] {
  const texts = versions.map(({ bytes }) => bytes.toString("latin1"));
  if (texts.some((text) => text.includes("\r\n") && /(?<!\r)\n/.test(text))) return texts;
  const [real, base, copy] = texts.map((text) => (text.includes("\r\n") ? "\r\n" : "\n"));
  return texts.map((text) => text.replace(/\r?\n/g, copy === base ? real! : copy!));
}

/** The merged bytes, or why there are none. */
export function mergeBytes(
  { records }: Sandbox,
  real: Entry,
  base: Entry,
  copy: Entry,
  isUnion: boolean,
): Buffer | string {
  if (real.bytes.equals(base.bytes)) return copy.bytes;
  if (copy.bytes.equals(base.bytes) || copy.bytes.equals(real.bytes)) return real.bytes;
  if ([real, base, copy].some(({ bytes }) => bytes.includes(0))) return "both sides changed this binary file";
  const cwd = mkdtempSync(join(records, "merge-"));
  try {
    for (const [index, text] of withSameLineEnds([real, base, copy]).entries())
      writeFileSync(join(cwd, String(index)), text, "latin1");
    const style = isUnion ? "--union" : `--marker-size=${MARKER_SIZE}`;
    const args = ["merge-file", "--stdout", style, "0", "1", "2"];
    const { status, stdout, error } = runProgram("git", args, { cwd, maxBuffer: 1 << 30 });
    if (error) throw error;
    if (status === 0) return stdout;
    const lines = conflictLines(stdout.toString("latin1"));
    return `both sides changed ${lines.length > 0 ? `line ${listSome(lines)}` : "it"}`;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
