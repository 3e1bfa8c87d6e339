/** The calls by which a script, or a database's own shell, drops stored data. */
import { isThrowaway, loseData, sqlLosses } from "../../programs/data/sql.ts";
import { isKnown, UNKNOWN } from "../../words.ts";
import { placed } from "./file-calls.ts";
import { ANY, BARE, type Library, MEMBER, type Perform, type Script } from "./values.ts";

function lose({ call, database }: Script, losses: string[]): void {
  if (database?.file !== ":memory:" && !isThrowaway(database?.name)) loseData(call, losses, database?.file);
}

const openFile: Perform = ({ script, args }) => {
  const file = args[0]?.[0] || ":memory:";
  script.database = isKnown(file) ? { file: file === ":memory:" ? file : placed(script, file) } : {};
};

const useDatabase: Perform = ({ script, args }) => {
  script.database = { name: args[0]?.[0] };
  return { texts: [UNKNOWN], name: "db" };
};

const runSql: Perform = ({ script, args: [texts = []] }) => {
  const losses = texts.flatMap((sql) => sqlLosses(sql));
  lose(script, losses);
};

const always =
  (what: string): Perform =>
  ({ script }) =>
    lose(script, [what]);

/** An empty filter matches everything. */
const unfiltered =
  (what: string): Perform =>
  ({ script, args, fields }) => {
    if (args[0] ? args[0].length === 0 : fields.size === 0) lose(script, [what]);
  };

export const DATA_CALLS: Library = [
  [/^(?:sqlite3|duckdb)$/, "connect", openFile],
  [ANY, "Database SQLite3 better-sqlite3", openFile],
  [/(?:^|\.)(?:Database|SQLite3)$/, "new", openFile],
  [MEMBER, "getSiblingDB", useDatabase],
  [BARE, "use", useDatabase],

  [MEMBER, "execute executescript execute_sql exec query raw sql prepare statement", runSql],
  [MEMBER, "executeRaw executeRawUnsafe $executeRaw $executeRawUnsafe", runSql],
  [/^db$|Database\(\)$/, "run", runSql],
  // SQLAlchemy wraps its SQL.
  [/^(?:sqlalchemy|sa)?$/, "text", ({ args }) => ({ texts: args[0] ?? [UNKNOWN] })],

  [
    MEMBER,
    "dropDatabase drop_database drop_all flushall flushdb flushAll flushDb",
    always("a whole database"),
  ],
  [/^db\b|MongoClient\b|\.(?:collection|getCollection)\(\)$/, "drop", always("a collection")],
  [MEMBER, "dropCollection drop_collection", always("a collection")],
  [MEMBER, "updateMany update_many", unfiltered("the old values in every record of a collection")],
  [MEMBER, "deleteMany delete_many", unfiltered("every record of a collection")],
  [/^db\./, "remove", unfiltered("every record of a collection")],
  [/\.objects\.all\(\)$/, "delete", always("every row of a table")],
  [/^[A-Z]\w*$|\.table\(\)$/, "delete_all destroy_all truncate", always("every row of a table")],
];
