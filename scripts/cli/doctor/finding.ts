import type { Wired } from "../client/in-effect.ts";
import type { Source } from "../client/sources.ts";
import type { JsonPath } from "../json/document.ts";
import { type Draft, setValue } from "../json/splice.ts";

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

/** The mend that sets one field of an entry. */
export function setField({ path }: Wired, field: string, value: unknown): Diagnosis["mend"] {
  return (settings) => setValue(settings, [...path, field], value);
}

export function findingIn(file: string, line: number, diagnosis: Diagnosis): Finding {
  return { file, line, ...diagnosis, severity: diagnosis.severity ?? "fault" };
}

export function findingAt(source: Source, path: JsonPath, diagnosis: Diagnosis): Finding {
  return findingIn(source.document.file, source.lineOf(path), diagnosis);
}
