/** What the handlers for data stores share: the loss, and which databases are not worth a question. */
import type { Loss } from "../../analysis.ts";
import type { Call } from "../../handler.ts";

export const STORED_DATA: Loss = {
  what: "the data in a database",
  instead: "Back it up first, or use a throwaway database, such as one whose name ends in _test.",
};

const THROWAWAY_NAME =
  /(?:^|[_-])(?:test(?:ing|db)?|te?mp|scratch)(?:[_-]?\d+)?$|^(?:test|te?mp|scratch)[_-]/i;
const ENVIRONMENT_VARIABLES = ["RAILS_ENV", "RACK_ENV", "MIX_ENV", "NODE_ENV", "APP_ENV"];

/** `database` is a name or a URL. Only the name counts: a host called "test" may be a team's. */
export function isThrowaway(database: string | undefined): boolean {
  const name = database?.match(/\bdbname=(\S+)/)?.[1] ?? database?.replace(/^[\w+]+:\/\/[^/]*|\?.*/g, "");
  return THROWAWAY_NAME.test(name?.split("/").at(-1) ?? "");
}

export function isTestEnvironment(call: Call): boolean {
  const line = call.args.join(" ");
  if (/(?:^| )(?:-e[ =]|--env(?:ironment)?[ =]|[A-Z]+_ENV=)test(?:ing)?(?: |$)/.test(line)) return true;
  // A URL in front of the command outranks the environment's own database.
  const url = call.command.assignments.DATABASE_URL;
  if (url !== undefined) return isThrowaway(url);
  return ENVIRONMENT_VARIABLES.some((name) => /^test(?:ing)?$/.test(call.command.assignments[name] ?? ""));
}

/** `file` is the database's own file, for the kinds that have one. */
export function loseData(call: Call, losses: readonly string[], file?: string): void {
  for (const what of new Set(losses)) call.lose({ ...STORED_DATA, what, file });
}
