/** ORMs, migration tools and web frameworks. */
import { parentsOf } from "../../analysis.ts";
import type { Call, Handler, Handlers } from "../../call.ts";
import { isKnown } from "../../words.ts";
import { allOf, destroys, onSubcommand, type Patterns } from "../subcommands.ts";
import { destroysByName } from "../verbs.ts";
import { hostOf, isLocalHost, isThrowaway, loseData, queries, STORED_DATA } from "./sql.ts";

const ENVIRONMENT_VARIABLES = ["RAILS_ENV", "RACK_ENV", "MIX_ENV", "NODE_ENV", "APP_ENV"];
const DATABASE_VARIABLES = ["DATABASE_URL", "POSTGRES_URL", "DB_URL", "DB_DATABASE"];
/** These configure a database for each environment, and fail when the one that is named has none. */
const HAS_SECTIONS = /^(?:rails|rake|mix|knex|sequelize(?:-cli)?|console|symfony)$/;
const LOADS_TEST_FILE = /^(?:artisan|sail|ace)$/;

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
function addressedDatabase(call: Call, ...ownFiles: string[]): string | undefined {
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
function usesTestDatabase(call: Call): boolean {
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

/** These commands work on the configured database, which is not worth a question if it is the tests' own. */
function outsideTests(patterns: Patterns, handler: Handler): Handler {
  return onSubcommand(patterns, (call) => usesTestDatabase(call) || handler(call));
}

const resets = (...patterns: Patterns): Handler => outsideTests(patterns, destroys(STORED_DATA, ...patterns));
const executesSql = (pattern: string): Handler => outsideTests([pattern], queries(pattern));

/** A project adds tasks of its own to these tools, which only their names speak for. */
const ownTasks = outsideTests(["(?!destroy$|d$).+ !-[TDn]|--tasks"], destroysByName);

/** A push drops whatever the schema lacks, which is everyday work only on this machine. */
function pushesSchema(...patterns: Patterns): Handler {
  return outsideTests(patterns, (call) => {
    const url = addressedDatabase(call) ?? "";
    if (!isKnown(url) || (url.includes("://") && !isLocalHost(hostOf(url))))
      loseData(call, ["the tables and columns that the schema lacks, in a database that may not be local"]);
  });
}

/** Prisma empties the database that it is given as its shadow. */
const emptiesShadow: Handler = (call) => {
  const url = call.parse("--shadow-database-url").value("--shadow-database-url");
  const isSpare = /shadow/i.test(url ?? "") || /\$\{?\w*SHADOW/.test(call.command.text) || isThrowaway(url);
  if (url && !isSpare) loseData(call, ["the data in the database that is given as the shadow"]);
};

/** Hands the code that a subcommand runs to the interpreter of its language. */
function evaluates(pattern: string, interpreter: string[], options?: string): Handler {
  return outsideTests([pattern], (call) => {
    const args = call.parse(options ?? "-e --environment");
    const code = (options ? args.value(options) : args.operands[1]) ?? call.input();
    if (code) call.run([...interpreter, code]);
  });
}

export default {
  prisma: allOf(
    resets("migrate reset", "db push --force-reset|--accept-data-loss"),
    executesSql("db execute"),
    pushesSchema("db push", "migrate dev !--create-only"),
    emptiesShadow,
  ),
  "drizzle-kit": allOf(resets("push(:\\w+)? --force"), pushesSchema("push(:\\w+)?")),
  "sequelize sequelize-cli": resets("db:drop|db:(migrate|seed):undo:all"),
  "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm": allOf(
    resets("schema:drop"),
    pushesSchema("schema:sync"),
    executesSql("query"),
  ),
  knex: resets("migrate:rollback --all"),
  "mikro-orm": resets("schema:(drop|fresh) -r|--run", "migration:fresh"),
  ace: resets("migration:(fresh|refresh|reset)|db:(wipe|truncate)"),
  "rails rake": allOf(
    resets(
      "** db:(drop|reset|purge|truncate_all|migrate:reset|seed:replant|(schema|structure):load)(:\\w+)? !-[TDn]|--tasks",
    ),
    resets("db:migrate VERSION=0"),
    evaluates("runner|r", ["ruby", "-e"]),
    executesSql("db|dbconsole"),
    ownTasks,
  ),
  "manage.py django-admin django": allOf(
    resets("flush|reset_db|reset_schema", "migrate \\w+ zero !--fake|--plan"),
    evaluates("shell|shell_plus", ["python", "-c"], "-c --command"),
    executesSql("dbshell"),
    ownTasks,
  ),
  alembic: resets("downgrade base !--sql"),
  flask: resets("db downgrade base !--sql"),
  "artisan sail": allOf(
    resets("** migrate:(fresh|refresh|reset)|db:wipe"),
    evaluates("tinker", ["php", "-r"], "--execute"),
    ownTasks,
  ),
  "console symfony doctrine": resets(
    "** (doctrine|d|orm):(database|d|schema|s|schema-tool):(drop|d) -f|--force",
    "** doctrine:fixtures:load|d:f:l !--append",
  ),
  wp: allOf(ownTasks, executesSql("db query")),
  drush: resets("sql[:-]drop|site[:-]install|si"),
  mix: resets("** ecto\\.(drop|reset),?", "ecto\\.rollback --all"),
  dotnet: allOf(
    resets("ef database drop", "ef database update 0"),
    onSubcommand(["nuget|user-secrets"], (call) => destroysByName(call)),
  ),
  "dotnet-ef": resets("database drop", "database update 0"),
  flyway: resets("** clean"),
  "liquibase dbmate": ownTasks,
  "mvn mvnw gradle gradlew": resets("** flyway:?clean|(liquibase:)?dropAll"),
  "diesel sqlx": resets("database|db reset|drop", "migration revert|redo -a|--all"),
  "sea-orm-cli": resets("migrate fresh|refresh|reset"),
  goose: resets("** reset", "** down-to 0"),
  migrate: resets("drop", "down -all|--all"),
  atlas: allOf(destroysByName, pushesSchema("schema apply")),
} satisfies Handlers;
