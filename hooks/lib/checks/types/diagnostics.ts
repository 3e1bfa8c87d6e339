import { type PlacedFinding, placeIn } from "../findings.ts";
import { memoized } from "../../system/memoized.ts";
import type { View } from "./view.ts";

/** An error as a compiler gives it. Positions count UTF-16 units. */
export interface Diagnostic {
  path?: string;
  start: number;
  end: number;
  code: number;
  message: string;
  isSyntax: boolean;
}

export type TypeFinding = PlacedFinding & { isSyntax: boolean };

export const ERROR_CATEGORY = 1;

// These say that output would overwrite something, and nothing is written here.
const ABOUT_OUTPUT = [5055, 5056];
// Only a framework's own checker can follow an import of a component.
const COMPONENT_IMPORT = /^(?:Cannot find module '[^']*|Module '"\*)\.(?:vue|svelte|astro)['"]/;

function lineIndex(text: string): { lines: string[]; starts: number[] } {
  const lineEnd = /\r\n|[\r\n\u2028\u2029]/g;
  const starts = [0, ...[...text.matchAll(lineEnd)].map((end) => end.index + end[0].length)];
  return { lines: text.split(lineEnd), starts };
}

/** An error that belongs to no file is put at the top of `config`. */
export function toFindings(diagnostics: Diagnostic[], view: View, config: string): TypeFinding[] {
  const indexOf = memoized((path) => lineIndex(view.read(path) ?? ""));
  return diagnostics
    .filter(({ code, message }) => !ABOUT_OUTPUT.includes(code) && !COMPONENT_IMPORT.test(message))
    .map(({ path, start, end, code, message, isSyntax }) => {
      const { lines, starts } = path ? indexOf(path) : { lines: [message], starts: [0] };
      const offset = Math.max(start, 0);
      const line = starts.findLastIndex((each) => each <= offset);
      const column = offset - starts[line]! + 1;
      const place = placeIn(lines, line + 1, column, column + end - start);
      return { ...place, path: path ?? config, code: `TS${code}`, message, isSyntax };
    });
}
