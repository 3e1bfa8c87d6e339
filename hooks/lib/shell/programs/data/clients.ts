/** The command-line clients of databases, caches and queues. */
import { parseArguments } from "../../arguments.ts";
import type { Call, Handler, Handlers } from "../../call.ts";
import { isKnown, names, UNKNOWN } from "../../words.ts";
import { allOf, destroys, isPreview, loseTo, plainNames } from "../subcommands.ts";
import { destroysByName } from "../verbs.ts";
import { type Dialect, isThrowaway, loseData, sqlLosses, STORED_DATA } from "./sql.ts";

/** Each field lists options, with spaces between them. */
interface SqlClient {
  sql: string;
  files?: string;
  /** Without one of these, the first operand names the database. */
  database?: string;
  /** The other options that take a value. */
  valued?: string;
  dialect?: Dialect;
}

const POSTGRES_VALUED = "-h --host -p --port -U --username";
const MYSQL_VALUED = "-h --host -P --port -u --user -S --socket";
const INCLUDE = /^[ \t]*(?:\\ir?|\\include|\.read|source|\\\.)[ \t]+['"]?([^\s;'"]+)/gim;
const SHELL_ESCAPE = /^[ \t]*(?:\\!|\.shell|\.system)[ \t]+(.+)/gm;

// To these clients `-h` is the host.
const asksForHelp = (call: Call): boolean => isPreview(call.args.filter((word) => word !== "-h"));

/** The SQL that a client is given, with the files that it includes. Its shell escapes are followed. */
function gatherSql(call: Call, texts: (string | undefined)[]): string {
  const sql = [...texts, call.input()].join("\n;\n");
  for (const [, command] of sql.matchAll(SHELL_ESCAPE)) call.script(command!);
  return sql.replace(INCLUDE, (_, file: string) => `${call.readFile(file) ?? ""};`);
}

function sqlClient({ sql, files = "", database = "", valued = "", dialect }: SqlClient): Handler {
  return (call) => {
    if (asksForHelp(call)) return;
    // A password is joined to `-p`, and its letters are not options.
    const words = dialect === "mysql" ? call.args.filter((word) => !word.startsWith("-p")) : call.args;
    const args = parseArguments(words, { valued: `${sql} ${files} ${database} ${valued}` });
    const text = gatherSql(call, [...args.values(sql), ...args.values(files).map(call.readFile)]);
    // A query may build statements, for the next client in a pipe or for psql's own \gexec.
    const built = Array.from(
      text.matchAll(/'((?:drop|truncate|delete) [^']*)'/gi),
      ([, start]) => `;${start}${UNKNOWN};`,
    ).join("");
    if (built) call.print(built);
    loseData(
      call,
      sqlLosses(
        text + (text.includes("\\gexec") ? `\n${built}` : ""),
        dialect,
        args.value(database) ?? args.operands[0],
      ),
    );
  };
}

const embeddedSql: Handler = (call) => {
  const valued = "-c -s -cmd -init -f -separator -newline -nullvalue";
  const args = call.parse(valued, { singleDash: true });
  const [file, ...statements] = args.operands;
  if (!file || file.includes(":memory:") || args.has("-readonly --readonly") || isPreview(call.args)) return;
  const files = args.values("-init -f").map(call.readFile);
  const sql = gatherSql(call, [...files, ...args.values("-c -s -cmd"), ...statements]);
  for (const [, copy] of sql.matchAll(/^\.(?:backup|save) +['"]?([^\s'"]+)/gm))
    call.affect("overwrite", copy!);
  const restored = /^\.restore\b/m.test(sql) ? ["the data that .restore replaces"] : [];
  loseData(call, [...sqlLosses(sql), ...restored], file.replace(/^file:|\?.*/g, ""));
};

const redis: Handler = (call) => {
  if (asksForHelp(call)) return;
  const valued = "-h -p -s -a -u -n -r -i -d -t --user --pass --pattern --cacert --cert --key --sni --eval";
  const args = call.parse(valued, { ordered: true });
  const lines = args.operands.length ? [args.operands] : (call.input() ?? "").split("\n").map(names);
  for (const [verb = "", ...keys] of [...lines, args.values("--cluster").concat(args.operands.slice(2))]) {
    const isScripted = /^eval$/i.test(verb) && /call\(\s*['"](?:flush|keys|scan)/i.test(keys[0] ?? "");
    const deletesUnknownKeys = /^(?:del|unlink)$/i.test(verb) && !keys.every(isKnown);
    if (/^flush(?:all|db)$/i.test(verb)) loseData(call, ["every key in a Redis database"]);
    else if (deletesUnknownKeys || (isScripted && /['"](?:flush\w+|del|unlink)['"]/i.test(keys[0]!))) {
      loseData(call, ["Redis keys that are only known when the command runs"]);
    }
  }
};

/** A tool that drops or replaces the database that `database` names, or else its last operand. */
function replacesDatabase(valued: string, database: string, needs?: string): Handler {
  return (call) => {
    const args = call.parse(`${valued} ${database}`);
    const name = args.value(database) ?? (needs ? undefined : args.operands.at(-1));
    if (asksForHelp(call) || isThrowaway(name) || (needs && !args.has(needs))) return;
    loseData(call, [`the database ${plainNames([name ?? ""])[0] ?? "that it connects to"}`]);
  };
}

const mysqladmin: Handler = (call) => {
  const name = call.args[call.args.indexOf("drop") + 1];
  if (call.args.includes("drop") && !asksForHelp(call) && !isThrowaway(name))
    loseTo(call, ["drop"], STORED_DATA);
};

const restorePostgres = replacesDatabase(`${POSTGRES_VALUED} -j -n -t -F -f`, "-d --dbname", "-c --clean");

export default {
  "psql pgcli": sqlClient({
    sql: "-c --command",
    files: "-f --file",
    database: "-d --dbname",
    valued: `${POSTGRES_VALUED} -v --set -o -F -P`,
  }),
  "mysql mariadb mycli mysqlsh": sqlClient({
    sql: "-e --execute",
    database: "-D --database",
    valued: MYSQL_VALUED,
    dialect: "mysql",
  }),
  "clickhouse clickhouse-client": sqlClient({
    sql: "-q --query",
    files: "--queries-file",
    database: "-d --database",
  }),
  "cockroach cqlsh": sqlClient({ sql: "-e --execute", files: "-f --file", database: "-d --database -k" }),
  sqlcmd: sqlClient({ sql: "-Q -q", files: "-i", database: "-d", valued: "-S -U -P" }),
  snowsql: sqlClient({ sql: "-q --query", files: "-f --filename", database: "-d --dbname" }),
  "usql trino": sqlClient({ sql: "-c --command --execute", files: "-f --file" }),
  "sqlplus cypher-shell": (call) => loseData(call, sqlLosses(gatherSql(call, call.args))),
  "sqlite3 sqlite duckdb litecli": embeddedSql,
  "redis-cli valkey-cli keydb-cli": redis,
  dropdb: replacesDatabase(`${POSTGRES_VALUED} --maintenance-db`, ""),
  // Without a database to connect to, it prints a script.
  pg_restore(call) {
    if (call.args.some((word) => /^-\w*d|^--dbname/.test(word))) restorePostgres(call);
  },
  mongorestore: replacesDatabase("-h --host", "-d --db", "--drop"),
  mongoimport: replacesDatabase("-h --host", "-d --db", "--drop"),
  "mysqladmin mariadb-admin": mysqladmin,
  "pg_dropcluster pg_resetwal": destroys(STORED_DATA, ".+ !-n"),
  "nc ncat telnet"(call) {
    if (/^flush_?(?:all|db)\b/im.test(call.input() ?? "")) loseData(call, ["every key in a cache"]);
  },
  etcdctl: destroys(STORED_DATA, "del|rm --prefix|--from-key|--recursive"),
  rabbitmqctl: allOf(destroysByName, destroys(STORED_DATA, "reset|force_reset")),
} satisfies Handlers;
