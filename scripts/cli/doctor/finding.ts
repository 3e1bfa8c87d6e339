import type { Source } from "../client/sources.ts";
import type { JsonPath } from "../json/document.ts";
import type { Draft } from "../json/splice.ts";

export interface Diagnosis {
  problem: string;
  consequence: string;
  fix: string;
  /** A note is worth knowing, but may be right: it does not fail the check. */
  severity?: "fault" | "note";
  /** The fix, where it is mechanical. */
  mend?: (settings: Draft) => Draft;
}

export interface Finding extends Diagnosis {
  severity: "fault" | "note";
  file: string;
  line: number;
}

export const NEVER_RUNS = "The hook never runs.";
export const FILE_IGNORED =
  "The client ignores the whole file: its hooks, its permission rules and all else.";

export function findingIn(file: string, line: number, diagnosis: Diagnosis): Finding {
  return { file, line, ...diagnosis, severity: diagnosis.severity ?? "fault" };
}

export function findingAt(source: Source, path: JsonPath, diagnosis: Diagnosis): Finding {
  return findingIn(source.document.file, source.lineOf(path), diagnosis);
}
