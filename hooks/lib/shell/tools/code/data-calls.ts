/** The calls by which a script, or a database's own shell, drops stored data. */
import { isKnown, UNKNOWN } from "../../words.ts";
import { sqlLosses } from "../data/sql.ts";
import { isThrowaway, loseData } from "../data/stores.ts";
import { placed } from "./file-calls.ts";
import type { Invocation, Library, Script } from "./values.ts";

function lose({ call, database }: Script, losses: string[]): void {
  if (database?.file !== ":memory:" && !isThrowaway(database?.name)) loseData(call, losses, database?.file);
}

function openFile({ script, args }: Invocation): void {
  const file = args[0]?.[0] || ":memory:";
  script.database = isKnown(file) ? { file: file === ":memory:" ? file : placed(script, file) } : {};
}

const always =
  (what: string): Library[number][1] =>
  ({ script }) =>
    lose(script, [what]);

/** An empty filter matches everything. */
const unfiltered =
  (what: string): Library[number][1] =>
  ({ script, args, fields }) => {
    if (args[0] ? args[0].length === 0 : fields.size === 0) lose(script, [what]);
  };

export const DATA_CALLS: Library = [
  [
    /^(?:sqlite3|duckdb)\.connect$|(?:^|\.)(?:Database|DatabaseSync|SQLite3)(?:\.new)?$|^better-sqlite3$/,
    openFile,
  ],
  [
    /\.getSiblingDB$|^use$/,
    ({ script, args }) => {
      script.database = { name: args[0]?.[0] };
      return { texts: [UNKNOWN], name: "db" };
    },
  ],
  [
    /\.(?:execute(?:script|_sql|Raw\w*)?|\$executeRaw\w*|exec|query|raw|sql|prepare|statement)$|(?:^db|Database\(\))\.run$/,
    ({ script, args: [texts = []] }) =>
      lose(
        script,
        texts.flatMap((sql) => sqlLosses(sql)),
      ),
  ],
  // SQLAlchemy wraps its SQL.
  [/^(?:sqlalchemy\.|sa\.)?text$/, ({ args }) => ({ texts: args[0] ?? [UNKNOWN] })],
  [
    /\.(?:dropDatabase|drop_database|drop_all|flushall|flushdb|flushAll|flushDb)$/,
    always("a whole database"),
  ],
  [
    /(?:^db\b|MongoClient\b).*\.drop$|\.(?:collection|getCollection)\(\)\.drop$|\.(?:dropCollection|drop_collection)$/,
    always("a collection"),
  ],
  [/\.(?:updateMany|update_many)$/, unfiltered("the old values in every record of a collection")],
  [/\.(?:deleteMany|delete_many)$|^db\..*\.remove$/, unfiltered("every record of a collection")],
  [
    /\.objects\.all\(\)\.delete$|^[A-Z]\w*\.(?:delete_all|destroy_all|truncate)$|\.table\(\)\.truncate$/,
    always("every row of a table"),
  ],
];
