/** What the handlers for data stores share: the loss, and which databases are not worth a question. */
import { type Loss, parentsOf } from "../../analysis.ts";
import type { Call } from "../../call.ts";
import { isKnown } from "../../words.ts";

export const STORED_DATA: Loss = {
  what: "the data in a database",
  instead: "Back it up first, or use a throwaway database, such as one whose name ends in _test.",
};

const THROWAWAY_NAME =
  /(?:^|[_-])(?:test(?:ing|db)?|te?mp|scratch)(?:[_-]?\d+)?$|^(?:test|te?mp|scratch)[_-]/i;
const ENVIRONMENT_VARIABLES = ["RAILS_ENV", "RACK_ENV", "MIX_ENV", "NODE_ENV", "APP_ENV"];
const DATABASE_VARIABLES = ["DATABASE_URL", "POSTGRES_URL", "DB_URL", "DB_DATABASE"];
/** These configure a database for each environment, and fail when the one that is named has none. */
const HAS_SECTIONS = /^(?:rails|rake|mix|knex|sequelize(?:-cli)?|console|symfony)$/;
const LOADS_TEST_FILE = /^(?:artisan|sail|ace)$/;

/** `database` is a name or a URL. Only the name counts: a host called "test" may be a team's. */
export function isThrowaway(database: string | undefined): boolean {
  const name = database?.match(/\bdbname=(\S+)/)?.[1] ?? database?.replace(/^[\w+]+:\/\/[^/]*|\?.*/g, "");
  return THROWAWAY_NAME.test(name?.split("/").at(-1) ?? "");
}

/** The host in a URL, with or without its scheme. */
export function hostOf(url: string): string {
  return /^(?:[\w+:]+:\/\/)?(?:[^/]*@)?(\[.*?\]|[^/:?;]*)/.exec(url)![1]!;
}

/** A name without a dot is taken for a container's. */
export function isLocalHost(host: string): boolean {
  return isKnown(host) && /^[^.]*$|^(?:127|0)\.|\.(?:localhost|test|docker\.internal)$/.test(host);
}

function isTestEnvironment({ args, variable }: Call): boolean {
  const isNamed = /(?:^| )(?:-e[ =]|--env(?:ironment)?[ =]|[A-Z]+_ENV=)test(?:ing)?(?: |$)/.test(
    args.join(" "),
  );
  return isNamed || ENVIRONMENT_VARIABLES.some((name) => /^test(?:ing)?$/.test(variable(name) ?? ""));
}

function databaseIn(call: Call, file: string): string | undefined {
  const text = call.readFile(file) ?? "";
  const valueOf = (name: string): string | undefined =>
    new RegExp(`^\\W?(?:export )?${name} *= *["']?([^\\s"']+)`, "m").exec(text.replace(/^#.*/gm, ""))?.[1];
  return DATABASE_VARIABLES.map(valueOf).find(Boolean);
}

/** The URL or name that a framework will use: from a variable, from a file that a wrapper loads, or from .env. */
export function addressedDatabase(call: Call, ...ownFiles: string[]): string | undefined {
  const loaded = parentsOf(call.command).flatMap(({ words }) =>
    words.flatMap((word) => /[^=]*\.env\b.*/.exec(word.slice(0, 200))?.[0] ?? []),
  );
  return (
    call.parse("--url").value("--url") ??
    DATABASE_VARIABLES.map(call.variable).find(Boolean) ??
    [...loaded, ...ownFiles, ".env"].map((file) => databaseIn(call, file)).find(Boolean)
  );
}

/** Naming the test environment is not enough: most tools fall back on the real database when it has none. */
export function usesTestDatabase(call: Call): boolean {
  const { name } = call.command;
  const isTest = isTestEnvironment(call);
  if (isTest && HAS_SECTIONS.test(name) && !call.variable("DATABASE_URL")) return true;
  const ownFiles = isTest && LOADS_TEST_FILE.test(name) ? [".env.testing", ".env.test"] : [];
  const database = addressedDatabase(call, ...ownFiles);
  if (database === undefined) return false;
  const isSetApart =
    database !== databaseIn(call, ".env") && ownFiles.some((file) => databaseIn(call, file) === database);
  return isSetApart || database === ":memory:" || isThrowaway(database.replace(/\.(?:db|sqlite3?)$/, ""));
}

/** `file` is the database's own file, for the kinds that have one. */
export function loseData(call: Call, losses: readonly string[], file?: string): void {
  for (const what of new Set(losses)) call.lose({ ...STORED_DATA, what, file });
}
