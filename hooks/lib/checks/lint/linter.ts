import type { ProjectTool } from "../tools/known.ts";
import type { Source } from "../tools/shadow.ts";
import type { ServiceContext } from "../worker/service.ts";

export const LIMIT_MS = 120_000;
export const SYNTAX = "syntax";

// Ruff's codes are for imports, variables, annotations, loop variables, unpacked names and arguments.
export const UNUSED_NAME = /unused(?!-?(?:expression|template))|^(?:F401|F84[12]|B007|RUF059|ARG\d+)$/i;

/** The rules of ESLint's plugins for an import that leads to no file. */
export const UNRESOLVED_IMPORT = /\/no-(?:unresolved|missing-(?:import|require))$/;

export interface LinterMessage {
  isWarning?: boolean;
  /** Set where the linter says so, which spares a run for fixes. */
  hasNoFix?: boolean;
  path: string;
  line: number;
  column: number;
  /** Only where it ends on the same line. */
  endColumn?: number;
  code: string;
  message: string;
}

export interface Linter extends ProjectTool {
  files: RegExp;
  /** `folder` is where the project configures the linter. */
  lint: (
    sources: Source[],
    folder: string,
    context: ServiceContext,
  ) => LinterMessage[] | Promise<LinterMessage[]>;
  /** The text with all safe fixes. */
  fix: (source: Source, folder: string, context: ServiceContext) => string | Promise<string>;
  /** Loads it for the package in `target`, if it can stay loaded. */
  warm?: (folder: string, target: string, context: ServiceContext) => unknown;
  /** It also fixes what `lint` does not report, such as the order of imports. */
  fixesMore?: boolean;
}
