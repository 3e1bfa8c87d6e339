/** `hookpack/checks/format`: runs the project's formatter on the lines that the agent wrote. */
export { type DueFile, dueFiles } from "./due.ts";
export { formatAhead, formatFile, type Obstacle, readFormattable } from "./format-file.ts";
export { warmPrettier } from "./prettier.ts";

/** The part that runs in the worker, for `workerCommands`. */
export const loadService = (): Promise<typeof import("./prettier-service.ts")> =>
  import("./prettier-service.ts");
