import type { ProjectTool } from "../tools/known.ts";

export const LIMIT_MS = 20_000;

export interface Job {
  project: string;
  script: string[];
  /** Decides the config and the ignore rules. */
  path: string;
  text: string;
  /** It is the text from before the edit, whose result is only compared and never written. */
  isEarlier?: boolean;
  /** Where the project configures the formatter. */
  folder: string;
}

/** A formatter that fails for any other reason throws. */
export type FormatResult = { formatted: string } | { syntaxError: string } | "ignored" | "unsupported";

export interface Formatter extends ProjectTool {
  /** The files of a formatter that serves one language. */
  files?: RegExp;
  format: (job: Job) => FormatResult | Promise<FormatResult>;
}

/** Why a file that a formatter wants is left as it is. */
export interface Obstacle {
  kind: "too large" | "not text" | "syntax" | "committed" | "command failed";
  /** What the tool said. */
  detail?: string;
  command?: string;
}
