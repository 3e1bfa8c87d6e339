import type { Source } from "../client/sources.ts";
import type { JsonPath } from "../json/document.ts";
import { type Draft, setValue } from "../json/splice.ts";

export interface Diagnosis {
  problem: string;
  consequence: string;
  fix: string;
  /** A note is worth knowing, but may be right: it does not fail the check. The default is a fault. */
  severity?: "fault" | "note";
  /** The fix, where it is mechanical. */
  mend?: (settings: Draft) => Draft;
}

export interface Finding extends Diagnosis {
  file: string;
  line: number;
}

export const NEVER_RUNS = "The hook never runs.";
export const FILE_IGNORED =
  "The client ignores the whole file: its hooks, its permission rules and all else.";

/** The mend that sets one value. */
export function mendBySetting(path: JsonPath, value: unknown): Diagnosis["mend"] {
  return (settings) => setValue(settings, path, value);
}

export function findingAt({ document, lineOf }: Source, path: JsonPath, diagnosis: Diagnosis): Finding {
  return { ...diagnosis, file: document.file, line: lineOf(path) };
}
