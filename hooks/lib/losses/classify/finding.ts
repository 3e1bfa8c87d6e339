import type { Effect } from "../../shell/analysis.ts";

/** Why nothing else has a copy of a file. `unversioned` is in the project, but in no repository. */
export type FileState = "uncommitted" | "untracked" | "ignored" | "unversioned" | "outside" | "precious";

/** A file whose content would be gone. */
export interface LostFile {
  path: string;
  state: FileState;
  /** The file that is copied or moved over it. */
  replacement?: string;
}

export interface Assessment {
  severity: "none" | "loss" | "catastrophe";
  /** The files that would go, and that undo can save. */
  files: LostFile[];
  /** The loss in words, where `files` are not the whole of it. */
  what?: string;
  instead?: string;
  /** Why nothing is lost. */
  note?: string;
}

/** What one effect of a command would lose. */
export interface Finding extends Assessment {
  effect: Effect;
}

export const harmless = (note: string): Assessment => ({ severity: "none", files: [], note });

export function loss(what: string, instead: string, files: LostFile[] = []): Assessment {
  return { severity: "loss", files, what, instead };
}

export function catastrophe(what: string, instead = "Name the files or folders that should go."): Assessment {
  return { severity: "catastrophe", files: [], what, instead };
}

export function lostFiles(files: LostFile[], otherwise: string): Assessment {
  return files.length > 0 ? { severity: "loss", files } : harmless(otherwise);
}

/** The most severe of several assessments, with the files of all. */
export function worstOf(assessments: Assessment[], otherwise: string): Assessment {
  const worst =
    assessments.find(({ severity }) => severity === "catastrophe") ??
    assessments.find(({ what }) => what) ??
    assessments.find(({ severity }) => severity === "loss") ??
    assessments[0];
  return worst ? { ...worst, files: assessments.flatMap(({ files }) => files) } : harmless(otherwise);
}

export const SPELL_IT_OUT = "Write the target out, so that it can be checked.";
