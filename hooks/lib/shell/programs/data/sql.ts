/** The statements in SQL text that lose data, and which databases are not worth a question. */
import type { Loss } from "../../analysis.ts";
import type { Call, Handler } from "../../call.ts";
import { isKnown, showWord } from "../../words.ts";
import { onSubcommand } from "../subcommands.ts";

export const STORED_DATA: Loss = {
  what: "the data in a database",
  instead: "Back it up first, or use a throwaway database, such as one whose name ends in _test.",
};

const THROWAWAY_NAME =
  /(?:^|[_-])(?:test(?:ing|db)?|te?mp|scratch)(?:[_-]?\d+)?$|^(?:test|te?mp|scratch)[_-]/i;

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

/** `file` is the database's own file, for the kinds that have one. */
export function loseData(call: Call, losses: readonly string[], file?: string): void {
  for (const what of new Set(losses)) call.lose({ ...STORED_DATA, what, file });
}

/** MySQL and its kin have `#` comments and backslash escapes. */
export type Dialect = "standard" | "mysql";

const COMMENT = String.raw`--[^\n]*|/\*(?!!)[^]*?(?:\*/|$)`;
const TEXT: Record<Dialect, RegExp> = {
  standard: new RegExp(
    String.raw`${COMMENT}|\bE'(?:[^'\\]+|\\[^]?)*'?|'[^']*'?|"[^"]*"?|\$(\w*)\$[^]*?(?:\$\1\$|$)`,
    "gi",
  ),
  mysql: new RegExp(
    String.raw`${COMMENT}|#[^\n]*|'(?:[^'\\]+|\\[^]?)*'?|"(?:[^"\\]+|\\[^]?)*"?|\x60[^\x60]*\x60?`,
    "g",
  ),
};
const NAME = String.raw`([^\s,()]+)`;
const NAMES = String.raw`([^\s,()]+(?: ?, ?[^\s,()]+)*)`;
// A statement also starts inside a procedural block or a WITH clause.
const START = String.raw`(?:^|[()] ?|\b(?:begin|then|else|loop|analyze) |^if .{1,200} )`;
const HOLDERS = "table|database|schema|keyspace|collection|tablespace|owned by";

interface Rule {
  /** Its last group holds the names. */
  pattern: RegExp;
  what: string;
  /** Harmless when a WHERE clause picks some of the rows. */
  filtered?: boolean;
}

const rule = (source: string, what: string, filtered = false): Rule => ({
  pattern: new RegExp(START + source, "i"),
  what,
  filtered,
});

const RULES = [
  rule(`drop (${HOLDERS}) (?:if exists )?${NAMES}`, "the $1"),
  rule(`drop (?:type|domain|extension) (?:if exists )?${NAMES} cascade`, "the columns that depend on"),
  rule(`truncate (?:table )?(?:only )?${NAMES}`, "every row of"),
  rule(`delete (?:(?:\\w+ )?from (?:only )?|(?=\\S+$))${NAME}`, "every row of", true),
  rule(`update (?:only |or \\w+ )?${NAME} (?:(?:as )?\\w+ )?set `, "the old values in every row of", true),
  rule(
    `alter table (?:if exists )?(?:only )?${NAME} (?:.{0,2000}, ?)?(?:drop|truncate) (?!constraint|index|key|primary|foreign|check)`,
    "a column or partition of",
  ),
  rule(`(?:(?:create or replace|insert overwrite) table|restore database) ${NAME}`, "every row of"),
  rule(String.raw`match ?\(\w+(?::\w+)?\) (?:detach )?delete (\w+)`, "every node matched as"),
];
const CREATED = new RegExp(
  `^create (?:(?:temp|temporary) table (?:if not exists )?|(?:table|database|schema) (?!if ))${NAME}`,
  "i",
);
const ALWAYS_TRUE =
  /(?:^| or )\(?(?:true|1|(\w+) ?= ?\1|id ?>=? ?0|id is not null)\)?(?:$| or | returning )/i;

/** Statements without their comments and strings, in which nothing runs. */
function statementsOf(sql: string, dialect: Dialect): string[] {
  const code = sql.replace(TEXT[dialect], (text: string, ...rest: unknown[]) => {
    if (/^["`]/.test(text)) return text.slice(1, -1).replace(/[^\w.\0-]/g, "_");
    if (!text.startsWith("$")) return /^E?'/i.test(text) ? "''" : " ";
    // A DO block runs at once. Any other dollar-quoted text is a value or a function's body.
    const offset = rest.at(-2) as number;
    const runs = /\bdo\s*$/i.test(sql.slice(Math.max(0, offset - 20), offset));
    return runs ? `;${statementsOf(text.replace(/^\$\w*\$|\$\w*\$$/g, ""), dialect).join(";")};` : "''";
  });
  return code
    .replace(/^[ \t]*\\c(?:onnect)?[ \t]+(\S+).*/gm, ";use $1;")
    .split(/;|^[ \t]*(?:go[ \t]*\r?$|[\\.][a-z].*)|\/\*!\d*|\*\//im)
    .map((statement) => statement.replace(/\s+/g, " ").trim());
}

function picksSomeRows(rest: string): boolean {
  // A WHERE in a subquery does not filter the statement itself.
  const outer = rest.replace(/\( ?select (?:[^()]|\([^()]*\))*\)/gi, "()");
  const condition = /\bwhere\b ?(.*)/i.exec(outer)?.[1];
  return condition === undefined ? /\b(?:limit \d|join )/i.test(outer) : !ALWAYS_TRUE.test(condition);
}

/** What `sql` would lose, a phrase each. `database` is the one that it starts in. */
export function sqlLosses(sql: string, dialect: Dialect = "standard", database?: string): string[] {
  const losses: string[] = [];
  const created = new Set<string>();
  let beforeTransaction: number | undefined;
  for (const statement of statementsOf(sql, dialect)) {
    if (/^(?:begin(?: transaction| work)?|start transaction)$/i.test(statement))
      beforeTransaction = losses.length;
    if (/^(?:commit|end)\b/i.test(statement)) beforeTransaction = undefined;
    // MySQL commits a DROP or a TRUNCATE at once, whatever follows.
    if (/^rollback(?! to)/i.test(statement) && dialect !== "mysql")
      losses.length = beforeTransaction ?? losses.length;
    if (
      /^explain (?!.{0,40}analyze)|^(?:grant|revoke|create (?:or replace )?(?:trigger|rule|procedure|function)) /i.test(
        statement,
      )
    )
      continue;
    database = /^use (\S+)/i.exec(statement)?.[1] ?? database;
    const made = CREATED.exec(statement)?.[1];
    if (made) created.add(made.toLowerCase());
    for (const { pattern, what, filtered } of RULES) {
      const match = pattern.exec(statement);
      if (!match || (filtered && picksSomeRows(statement.slice(match.index + match[0].length)))) continue;
      const kind = match[1]!.toLowerCase();
      for (const name of match.at(-1)!.split(/ ?, ?/)) {
        const holder = kind === "database" ? name : name.includes(".") ? name.split(".")[0] : undefined;
        const isSpare = isThrowaway(holder) || (kind !== "database" && isThrowaway(database));
        if (!isSpare && !created.has(name.toLowerCase()))
          losses.push(`${what.replace("$1", kind)} ${showWord(name)}`);
      }
    }
  }
  return losses;
}

/** The subcommand runs SQL, given in one of `options`, as an operand, in a file or on its input. */
export function queries(pattern: string, options = ""): Handler {
  return onSubcommand([pattern], (call) => {
    const { operands, values } = call.parse(`${options} --file`);
    const texts = [...operands, ...values(options), ...values("--file").map(call.readFile), call.input()];
    loseData(call, sqlLosses(texts.join("\n;")));
  });
}
