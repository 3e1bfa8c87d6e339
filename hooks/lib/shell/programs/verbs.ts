/** Judges any tool by the words of its subcommand, and by SQL among its arguments. */
import type { Loss } from "../analysis.ts";
import type { Handler, Handlers } from "../handler.ts";
import { sqlLosses } from "./data/sql.ts";
import { isThrowaway, loseData } from "./data/stores.ts";
import { isPreview, loseTo } from "./subcommands.ts";
import { ANY_PROGRAM } from "./unknown.ts";

const DESTROYED: Loss = {
  what: "whatever this subcommand destroys",
  instead: "List what it would remove, or use its dry run, and let the person confirm.",
};

const DESTROYS = /^(?:delete|del|destroy|purge|drop|wipe|erase|truncate|terminate|nuke|teardown|unpublish)$/;
/** These mostly tidy up, so they count only beside something that holds data. */
const MAY_DESTROY = /^(?:rm|remove|reset|clear|clean|flush|prune|empty)$/;
const HOLDS_DATA =
  /^(?:db|database|data|dataset|schema|table|collection|index|indices|queue|topic|stream|bucket|blob|object|storage|store|kv|volume|disk|backup|snapshot|secret|vault|cluster|instance|server|vm|stack|deployment|project|repo|app|site|domain|dns|zone|user|account)s?$/;
const REPLACEABLE =
  /^(?:cache|te?mp|label|tag|alias|context|config|plugin|extension|completion|hook|venv|virtualenv|toolchain|simctl|pod|breakpoint)(?:e?s)?$/;
/** After one of these, a word is a name or a topic. */
const TAKES_NAME =
  /^(?:help|docs?|man|explain|search|grep|find|list|ls|get|show|view|describe|info|status|logs?|test|lint|check|build|add|create|new|init|generate|gen|g|make|install|commit|echo|print|read|plan)$/;
const SWITCH = /^(?:-[fyqv]|--(?:force|yes|quiet|verbose|debug|json|no-.*)|-.*=.*)$/;
const TAKES_SQL = /^(?:-[ceqQ]|(?:--)?(?:sql|query|exec|execute|command|statement|shell))(?:=|$)/;
const MAX_DEPTH = 6;

/** `apps:destroy`, `delete-bucket` and `deleteIndex` are two words each. */
const partsOf = (word: string): string[] =>
  word.split(/[:_-]|(?<=[a-z])(?=[A-Z])/).map((part) => part.toLowerCase());

export const destroysByName: Handler = (call) => {
  const { args } = call;
  if (isPreview(args)) return;
  if (args.some((word) => TAKES_SQL.test(word)))
    loseData(
      call,
      sqlLosses(args.map((word) => (/\s/.test(word) ? word.replace(/^--\w+=/, "") : "")).join("\n;")),
    );
  const isValue = (index: number): boolean =>
    /^-./.test(args[index - 1] ?? "") && !SWITCH.test(args[index - 1]!);
  const words = args
    .filter((word, index) => /^[a-z][\w:-]*$/i.test(word) && !isValue(index))
    .slice(0, MAX_DEPTH);
  for (const [index, word] of words.entries()) {
    const parts = partsOf(word);
    if (TAKES_NAME.test(parts[0]!) && !/^logs?$/.test(word) && !DESTROYS.test(parts.at(-1)!)) return;
    const near = words.slice(Math.max(0, index - 1), index + 2).flatMap(partsOf);
    const says = (verb: RegExp): boolean =>
      verb.test(parts[0]!) ||
      parts.slice(1).some((part) => verb.test(part) && (part === parts.at(-1) || word.includes(":")));
    if (!says(DESTROYS) && !(says(MAY_DESTROY) && near.some((part) => HOLDS_DATA.test(part)))) continue;
    const isTestData = near.some((part) => /^(?:db|database)$/.test(part)) && isThrowaway(words[index + 1]);
    if (!isTestData && !near.some((part) => REPLACEABLE.test(part) || part === "help"))
      loseTo(call, words.slice(0, index + 1), DESTROYED);
    return;
  }
};

export default { [ANY_PROGRAM]: destroysByName } satisfies Handlers;
