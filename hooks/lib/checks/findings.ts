/** Tells a checker's new findings from those that were there before, and words them for the agent. */
import { readSmallText } from "../system/files.ts";
import { groupBy } from "../system/group-by.ts";
import { fingerprint } from "../system/hash.ts";
import { displayPath } from "../system/paths.ts";
import { redact } from "../secrets/redact.ts";
import { readState, writeState } from "../state/state.ts";
import { truncate } from "../system/text.ts";

/** The code at a finding, by which it is known again after its line has moved. */
export interface Place {
  line: number;
  column: number;
  /** The code that it points at, and its whole line. */
  subject: string;
  source: string;
  /** These tell two copies of a line apart. */
  above: string;
  below: string;
  indent: number;
}

/** One problem at one place in a file. Lines and columns count from 1. */
export interface Finding {
  /** Absolute. */
  path: string;
  line: number;
  column: number;
  /** The rule's name or number. */
  code: string;
  message: string;
  /** It is not told after a batch, because the next edit often mends it. */
  waitsForGate?: boolean;
  /** The project's own command passes in spite of it, so the gate only tells the person. */
  isWarning?: boolean;
  /** It only follows from another fault in its file, so it is left out of a message that names one. */
  isSideEffect?: boolean;
}

export type PlacedFinding = Finding & Place;

const MAX_SHOWN = 10;
const MAX_MESSAGE = 300;
const MAX_SOURCE = 200;
const MAX_COMPARED = 200;

const withoutLayout = (code = ""): string =>
  code
    .trim()
    .slice(0, MAX_SOURCE)
    .replace(/["'`,;]/g, "")
    .replace(/\s+/g, " ");

/** `lines` are those of the text that was checked. Without `endColumn` the subject is the rest of the line. */
export function placeIn(lines: readonly string[], line: number, column: number, endColumn?: number): Place {
  const text = lines[line - 1] ?? "";
  return {
    line,
    column,
    subject: withoutLayout(text.slice(column - 1, endColumn && endColumn - 1)),
    source: withoutLayout(text),
    above: withoutLayout(lines[line - 2]),
    below: withoutLayout(lines[line]),
    indent: text.search(/\S/),
  };
}

function areAlike(a: PlacedFinding, b: PlacedFinding): boolean {
  const [ours = [], theirs = []] = [a, b].map(({ source }): string[] => source.match(/[\w$]+/g) ?? []);
  const shared = ours.filter((word) => theirs.includes(word)).length;
  return (a.above === b.above && a.below === b.below) || shared > 0.6 * Math.max(ours.length, theirs.length);
}

/** Ways to know an old finding again, surest first. Line numbers play no part. */
const MATCHES: { by: (keyof PlacedFinding)[]; when?: typeof areAlike }[] = [
  { by: ["path", "message", "source", "indent", "above", "below"] },
  { by: ["path", "message", "source", "indent", "above"] },
  { by: ["path", "message", "source", "indent", "below"] },
  { by: ["path", "message", "source", "indent"] },
  { by: ["path", "message", "source"] },
  // Its line was reformatted or edited.
  { by: ["path", "message", "subject"] },
  { by: ["path", "message"], when: areAlike },
  // Its code moved to another file, or the message spells out a type that has changed.
  { by: ["source", "subject", "indent", "above", "below"] },
  { by: ["source", "subject", "indent"] },
  { by: ["source", "subject"] },
];

/** Each old finding accounts for one at most, so a second copy of it is new. */
export function newFindings<Each extends PlacedFinding>(
  old: readonly PlacedFinding[],
  now: readonly Each[],
): Each[] {
  const unmatched = new Set(old);
  let fresh = [...now];
  for (const { by, when } of MATCHES) {
    const keyOf = (finding: PlacedFinding): string =>
      [finding.code, ...by.map((field) => finding[field])].join("\0");
    const groups = groupBy(unmatched, (finding) => [keyOf(finding)]);
    fresh = fresh.filter((finding) => {
      const group = groups.get(keyOf(finding)) ?? [];
      const index = group
        .slice(0, when ? MAX_COMPARED : 1)
        .findIndex((each) => when?.(each, finding) ?? true);
      return index < 0 || !unmatched.delete(group.splice(index, 1)[0]!);
    });
  }
  return fresh;
}

/** A finding that compares like the given one and is safe to store: code and messages may hold secrets. */
export function withoutText(finding: Finding): PlacedFinding {
  const { path, code, line, column } = finding;
  const place = "source" in finding ? finding : placeIn(readSmallText(path)?.split("\n") ?? [], line, column);
  const { indent, ...texts } = { ...finding, ...place } as PlacedFinding;
  return {
    path,
    code,
    line,
    column,
    indent,
    message: fingerprint(texts.message),
    subject: fingerprint(texts.subject),
    // `areAlike` counts the words that two lines share.
    source: (texts.source.match(/[\w$]+/g) ?? []).map(fingerprint).join(" "),
    above: fingerprint(texts.above),
    below: fingerprint(texts.below),
  };
}

/** Those of `findings` that are not in `stored`, which `withoutText` has made. */
export function notAmong<Each extends Finding>(stored: PlacedFinding[], findings: readonly Each[]): Each[] {
  const originals = new Map(findings.map((finding) => [withoutText(finding), finding]));
  return newFindings(stored, [...originals.keys()]).map((each) => originals.get(each)!);
}

/** Stores `findings` in `file` as told, and returns those that were not. One that was mended and returns is news again. */
export function untold(file: string, findings: readonly Finding[]): Finding[] {
  const told = readState<PlacedFinding[]>(file) ?? [];
  if (told.length + findings.length > 0) writeState(file, findings.map(withoutText));
  return notAmong(told, findings);
}

/** One line a finding, capped. Every file gets a line before any gets a second. */
export function listFindings(project: string, findings: readonly Finding[]): string {
  const counts = new Map<string, number>();
  const ranked = findings.map((finding, index) => {
    const rank = counts.get(finding.path) ?? 0;
    counts.set(finding.path, rank + 1);
    return { finding, index, rank };
  });
  const lines = ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_SHOWN)
    .sort((a, b) => a.index - b.index)
    .map(({ finding: { path, line, column, code, message } }) => {
      const text = truncate(redact(message).replace(/\s*\n\s*/g, " "), MAX_MESSAGE);
      return `${displayPath(project, path)}:${line}:${column} ${code}: ${text}`;
    });
  const hidden = findings.length - lines.length;
  return [...lines, ...(hidden > 0 ? [`and ${hidden} more`] : [])].join("\n");
}
