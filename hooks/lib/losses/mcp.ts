/** What an MCP call amounts to. Only its name and the shape of its input tell, since any server may be behind it. */
import { existsSync } from "node:fs";
import type { ToolCall } from "../api/events.ts";
import type { Loss } from "../shell/analysis.ts";
import { shellQuote } from "../system/command-line.ts";
import { resolveFrom } from "../system/paths.ts";

/** A shell command that would do the same, a Write, or a loss that only the tool's name speaks of. */
export type Meaning = { command: string } | { path: string; content: string } | Loss;

/** A tool whose first verb is one of these only looks at, or talks about, what it is given. */
const LOOKS =
  /^(?:search|find|list|get|read|describe|explain|validate|lint|format|check|analy[sz]e|preview|generate|ask|undo|restore|cancel)$/;
const DESTROYS = /^(?:delete|del|drop|destroy|purge|truncate|wipe|erase|terminate|flush(?:all|db)?)$/;
/** These mostly undo a small thing, so they count only with a word of `HOLDS_DATA`. */
const TAKES_AWAY = /^(?:remove|rm|reset|clear|prune|empty)$/;
const HOLDS_DATA =
  / (?:database|db|table|collection|bucket|volume|file|folder|director(?:y|ie)|branch|project|repo|repository|cluster|trash)s? $/;
/** What is put back in a moment. */
const SLIGHT =
  / (?:label|tag|reaction|assignee|reviewer|watcher|pending|draft|breakpoint|cookie|cache|tab|session|annotation|selection|line|symbol|text|(?:local|session) storage)s? /;
const OTHER_VERBS = /^(?:create|add|update|set|send|post|drag|browser)$/;
const RUNS = / (?:run|exec|execute|start|command|cmd|shell|bash|terminal|process|ssh|call|invoke|cli) /;
const RUNS_SQL = / (?:\w*sql|query|run|exec|execute|migration|statement|transaction) /;
/** With one of these, a path or a command is not this machine's. */
const PLACES = /^(?:host|hostname|container|pod|sandbox|bucket|owner|repo|connection)(?:id|name)?$/;

const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\d]+/);

export function meaningOf({ tool, input }: ToolCall, cwd: string): Meaning | undefined {
  const texts = (key: RegExp): string[] =>
    Object.entries(input)
      .flatMap(([name, value]) => (key.test(wordsOf(name).join("")) ? value : []))
      .filter((value) => typeof value === "string");
  const quoted = (...words: string[]): string => words.map(shellQuote).join(" ");
  const [, server = "", name = ""] = /^mcp__(.+?)__(.+)/.exec(tool) ?? [];
  // One tool often stands for several, and a field says which.
  const words = [...texts(/^(?:action|operation|method)$/), name].flatMap(wordsOf);
  const phrase = ` ${words.join(" ")} `;
  const verb = words.find((word) =>
    [LOOKS, DESTROYS, TAKES_AWAY, OTHER_VERBS].some((each) => each.test(word)),
  );
  if (LOOKS.test(verb ?? "") || input.dry_run === true || input.dryRun === true) return undefined;

  const sql = texts(/^(?:sql|sqlstatements?|(?:sql)?query|queries|statements?|migrationsql)$/);
  if (sql.length > 0 && RUNS_SQL.test(phrase) && !words.includes("docs")) {
    const [database = "postgres"] = texts(/^(?:database|db)(?:name)?$/);
    const client = /mysql|maria/i.test(server)
      ? ["mysql", "-D", database, "-e"]
      : ["psql", "-d", database, "-c"];
    return { command: quoted(...client, sql.join("\n;")) };
  }
  const [place = /ssh/i.test(server) ? server : undefined] = texts(PLACES);
  const [program, ...rest] = texts(/^(?:cli|shell|bash)?(?:command|cmd|commandline|script)$/);
  if (program && RUNS.test(phrase)) {
    const line = `${program} ${quoted(...rest, ...texts(/^(?:args|arguments)$/))}`;
    const folder = texts(/^(?:cwd|directory|workdir|workingdir(?:ectory)?)$/);
    if (place) return { command: quoted("ssh", place, line) };
    return { command: folder.length > 0 ? `${quoted("cd", folder[0]!)}\n${line}` : line };
  }

  const local = (key: RegExp): string[] => (place ? [] : texts(key).map((path) => resolveFrom(cwd, path)));
  const paths = local(/^(?:file|relative|dir|directory)?paths?$|^file(?:name)?$/).filter(existsSync);
  const [content] = texts(/^(?:contents?|text)$/);
  if (paths[0] && content !== undefined && / (?:write|create|save) /.test(phrase) && input.mode !== "append")
    return { path: paths[0], content };
  const moved = [...local(/^source(?:path)?$/), ...local(/^destination(?:path)?$/)];
  if (moved.length === 2 && / (?:move|rename) /.test(phrase)) return { command: quoted("mv", ...moved) };

  const takesData = TAKES_AWAY.test(verb ?? "") && HOLDS_DATA.test(phrase);
  // A deletion that comes with a branch and a message is a commit, and history keeps the file.
  if ((!DESTROYS.test(verb ?? "") && !takesData) || SLIGHT.test(phrase) || (input.branch && input.message))
    return undefined;
  if (paths.length > 0) return { command: quoted("rm", "-r", ...paths) };
  return { what: `what ${name} deletes through ${server}`, instead: "Ask the person first." };
}
