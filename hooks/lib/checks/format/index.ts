/** `hookpack/checks/format`: runs the project's formatter on the lines that the agent wrote. */
import type { SetupProblem } from "../../api/setup.ts";
import { missingTools } from "../tools/setup-problems.ts";
import { FORMATTERS } from "./format-file.ts";

export { type DueFile, dueFiles } from "./due.ts";
export { formatFile, type Obstacle, readFormattable } from "./format-file.ts";
export { warmPrettier } from "./prettier.ts";

/** The part that runs in the worker, for `workerCommands`. */
export const loadService = (): Promise<typeof import("./prettier-service.ts")> =>
  import("./prettier-service.ts");

/** The formatters that the project names but has not installed, or that it names none. */
export function setupProblems(project: string): SetupProblem[] {
  return missingTools(project, FORMATTERS, "formatter", "prettier");
}
