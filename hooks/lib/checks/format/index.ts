/** `hookpack/checks/format`: runs the project's formatter on the lines that the agent wrote. */
import type { SetupProblem } from "../../api/hook.ts";
import { declaredPackages } from "../../project/package-manager.ts";
import { missingTools } from "../tools/setup-problems.ts";
import { FORMATTERS } from "./format-file.ts";

export { type DueFile, dueFiles } from "./due.ts";
export { formatAhead, formatFile, type Obstacle, readFormattable } from "./format-file.ts";
export { warmPrettier } from "./prettier.ts";

const STYLE_RULES =
  /^(?:@stylistic\/|@antfu\/eslint-config|neostandard|eslint-config-(?:standard|airbnb)|eslint-plugin-format$)/;

/** The part that runs in the worker, for `workerCommands`. */
export const loadService = (): Promise<typeof import("./prettier-service.ts")> =>
  import("./prettier-service.ts");

/** The formatters that the project names but has not installed, or that it names none. */
export function setupProblems(project: string): SetupProblem[] {
  // There, the fixes of `lint` do the formatting.
  if (declaredPackages(project).some((name) => STYLE_RULES.test(name)))
    return missingTools(project, FORMATTERS);
  return missingTools(project, FORMATTERS, { kind: "formatter", usual: "prettier" });
}
