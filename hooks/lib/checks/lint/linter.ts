import type { ProjectTool } from "../tools/known.ts";
import type { Source } from "../tools/shadow.ts";
import type { ServiceContext } from "../worker/service.ts";

export const LIMIT_MS = 120_000;
export const SYNTAX = "syntax";

export interface LinterMessage {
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
}
