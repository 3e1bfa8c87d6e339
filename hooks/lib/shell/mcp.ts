/** What an MCP call amounts to. Only its name and the shape of its input tell, since any server may be behind it. */
import { existsSync } from "node:fs";
import type { ToolCall, ToolInput } from "../api/events.ts";
import { shellQuote } from "../system/command-line.ts";
import { resolveFrom } from "../system/paths.ts";
import type { Loss } from "./analysis.ts";
import { isDeletingMutation } from "./programs/requests.ts";
import { DESTROYS, MAY_DESTROY, partsOf, saysDestroy } from "./programs/verbs.ts";

/** The input of a built-in tool that would do the same, or a loss that only the tool's name speaks of. */
export type Meaning = ToolInput | { kind: "other"; loss: Loss };

/** A tool whose first verb is one of these only looks at, or talks about, what it is given. */
const LOOKS =
  /^(?:search|find|lookup|list|get|read|describe|explain|validate|lint|format|check|analy[sz]e|preview|generate|ask|undo|restore|cancel|docs)$/;
const OTHER_VERBS = /^(?:create|add|update|set|send|post|drag|browser)$/;
const READS = / (?:read|view|cat|head|tail|search|grep|get file(?! info)) /;
const RUNS = / (?:run|exec|execute|start|command|cmd|shell|bash|terminal|process|ssh|call|invoke|cli|keys) /;
const RUNS_SQL = / (?:\w*sql|cypher|table|query|run|exec|execute|migration|statement|transaction) /;
/** Build output and running apps come back by themselves. */
const TIDIES = / (?:clean|(?:terminate|uninstall) app) /;
/** A tool that is named after one of these may be given only the arguments. */
const PROGRAM = /^(?:git|gh|kubectl|helm|docker|terraform|gcloud|aws)$/;
/** With one of these, a path or a command is not this machine's. */
const PLACES = /^(?:host|container|pod|sandbox|bucket|owner|repo|connection)(?:id|name)?$/;

type Field = [name: string, value: unknown];

/** Every value at any depth, under the name of its nearest key. */
const fieldsOf = (value: unknown, name = ""): Field[] =>
  value instanceof Object
    ? Object.entries(value).flatMap(([key, each]) => fieldsOf(each, Array.isArray(value) ? name : key))
    : [[name, value]];

const quoted = (words: string[]): string => words.map(shellQuote).join(" ");
/** As a script, text in another language is followed as far as it reads, and is not refused as broken. */
const runs = (line: string): Meaning[] => [
  { kind: "shell", shell: "bash", background: false, command: quoted(["bash", "-c", line]) },
];

/** The first reading that fits: a read, SQL, a request, a command, code, git, a write, a move, a deletion. */
export function meaningsOf({ tool, input }: ToolCall, cwd: string): Meaning[] {
  const fields = fieldsOf(input);
  const texts = (key: RegExp, from = fields): string[] =>
    from.flatMap(([name, value]) =>
      typeof value === "string" && key.test(partsOf(name).join("")) ? value : [],
    );
  const [, server = "", name = ""] = /^mcp__(.+?)__(.+)/.exec(tool) ?? [];
  // One tool often stands for several, and a field says which. To a search or a maker, that field is only data.
  // A `command` with `args` beside it is a program.
  const actions =
    /^(?:search|find|list|get|create)/.test(name) || (input.command && input.args)
      ? []
      : texts(/^(?:action|operation(?:name)?|method|command)$/, Object.entries(input)).filter(
          (text) => !/\s/.test(text),
        );
  const words = [...actions, name, ...texts(/^(?:resourcetype|kind)$/)].flatMap(partsOf);
  const phrase = ` ${words.join(" ")} `;
  const verb =
    words.find((word) => [LOOKS, DESTROYS, MAY_DESTROY, OTHER_VERBS].some((each) => each.test(word))) ?? "";
  const [place = /ssh/i.test(server) ? server : undefined] = texts(PLACES);
  const local = (key: RegExp): string[] =>
    place ? [] : texts(key).map((path) => resolveFrom(cwd, path.replace(/^file:\/\//, "")));
  const paths = local(
    /^(?:file|relative|dir|directory)?paths?(?:inproject)?$|^(?:file(?:name)?|target|uri)$/,
  );
  // Other servers have paths too, so a missing file counts only for one that serves files.
  const present = paths.filter((path) => existsSync(path) || /^fs$|filesystem/.test(server));
  if (READS.test(phrase) && present.length > 0) return present.map((path) => ({ kind: "read", path }));
  if (LOOKS.test(verb) || input.dry_run === true || input.dryRun === true) return [];

  const [first = "", ...rest] = texts(
    /^(?:cli|shell|bash)?(?:command|cmd|commandline|script|keys|arg[sv]|arguments)$/,
  ).concat(
    / (?:bash|shell) /.test(phrase) ? texts(/^(?:code|input)$/) : [],
    texts(/^commands$/).join("\n") || [],
  );
  const sql = /^[A-Z]+ (?:TABLE|DATABASE|FROM) /.test(first)
    ? first
    : texts(/^(?:(?:migration)?sql|(?:sql)?(?:q|query|queries|statements?|dml))$/).join("\n;");
  const isMutation = isDeletingMutation(sql);
  if (sql && (input.sql || RUNS_SQL.test(phrase)) && !isMutation && !/ (?:docs|logs) /.test(phrase)) {
    const [database = "postgres"] = texts(/^(?:database|db)(?:name)?$/);
    return runs(`${/mysql|maria/i.test(server) ? "mysql -e" : "psql -c"} ${quoted([sql, database])}`);
  }
  const [url] = texts(/^url$/);
  if (url && actions[0]) return runs(quoted(["curl", "-X", actions[0], url]));

  const program = [...partsOf(name), server].find((word) => PROGRAM.test(word));
  const [folder = "."] = texts(/^(?:cwd|directory|workdir|workingdir(?:ectory)?|repopath)$/);
  const inFolder = (line: string): Meaning[] =>
    runs(place ? quoted(["ssh", place, line]) : `cd ${shellQuote(folder)}\n${line}`);
  // A lone `destroy` or `FLUSHALL` is no program, and is judged as a part of the name.
  if (
    first &&
    (program || !verb || RUNS.test(phrase)) &&
    (rest.length > 0 || !DESTROYS.test(first.toLowerCase()))
  ) {
    const line = `${first} ${quoted(rest)}`;
    if (/powershell/i.test(name)) return inFolder(quoted(["pwsh", "-c", first]));
    return inFolder(
      program && !place && !line.includes(`${program} `) ? `${line}\n${program} ${line}` : line,
    );
  }
  const [code] = texts(/^code$/);
  if (code && RUNS.test(phrase) && verb !== "browser") return inFolder(quoted(["python", "-c", code]));
  const [subcommand = "", ...more] = partsOf(name).filter((word) => word !== "git");
  if (program === "git" && !place && !DESTROYS.test(subcommand)) {
    const modes = [...more, ...texts(/^(?:mode|action|operation)$/)].map((mode) =>
      subcommand === "stash" ? mode : `--${mode}`,
    );
    const switches = fields.flatMap(([key, value]) => (value === true ? `--${partsOf(key).join("-")}` : []));
    const operands = texts(/^(?:remote|target|files|(?:branch)?(?:name)?)$/);
    return inFolder(quoted(["git", subcommand, ...modes, ...switches, ...operands]));
  }

  const [path] = paths;
  const [content] = texts(
    /^(?:contents?|(?:file)?text|body|data|new(?:text|str(?:ing)?|content)|repl|patch)$/,
  );
  if (path && content !== undefined) {
    if (/ (?:(?:over)?write|create|save|put) /.test(phrase) && input.mode !== "append")
      return [{ kind: "write", path, content }];
    const [oldText = ""] = texts(/^old(?:text|str(?:ing)?)$/);
    if (/ (?:write|edit|replace|insert|append|update|patch) /.test(phrase))
      return [{ kind: "edit", path, oldText, newText: content, replaceAll: false }];
  }
  const moved = [...local(/^(?:source|from|old)(?:path)?$/), ...local(/^(?:destination|to|new)(?:path)?$/)];
  if (moved.length === 2 && / (?:move|rename|copy) /.test(phrase))
    return runs(`${words.includes("copy") ? "cp -r" : "mv"} ${quoted(moved)}`);

  // A deletion that comes with a branch and a message is a commit, and history keeps the file.
  const isCommit = input.branch && input.message;
  const isSpared =
    isCommit ||
    input.pid ||
    TIDIES.test(phrase) ||
    (input.filter instanceof Object && fieldsOf(input.filter).length > 0);
  // A path, or a field such as `branchId`, says what a bare `remove` or `reset` is aimed at.
  const aims =
    words.length === 1 && present.length > 0
      ? ["file"]
      : (Object.keys(input)
          .join()
          .match(/branch(?=_?id)|spreadsheet|volumes/i) ?? []);
  const nouns = [...words, ...aims];
  if (!isMutation && !phrase.includes(" force push ") && (isSpared || !saysDestroy([verb], nouns))) return [];
  if (present.length > 0) return runs(quoted(["rm", "-r", ...present]));
  return [
    {
      kind: "other",
      loss: { what: `what ${name} deletes through ${server}`, instead: "Ask the person first." },
    },
  ];
}
