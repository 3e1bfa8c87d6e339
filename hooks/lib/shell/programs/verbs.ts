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

const DESTROYS =
  /^(?:delete|del|destroy|purge|drop|wipe|erase|truncate|terminate|nuke|teardown|revert|unpublish)$/;
/** These mostly tidy up, so they count only beside something that holds data. */
const MAY_DESTROY = /^(?:rm|remove|reset|clear|clean|flush|prune|empty|unset|fresh)$/;
const HOLDS_DATA =
  /^(?:db|database|data|dataset|schema|migrate|migration|branch|branches|table|collection|index|indices|queue|topic|stream|bucket|blob|object|storage|store|kv|volume|disk|backup|snapshot|secret|vault|cluster|instance|server|droplet|vm|stack|deployment|project|repo|app|site|domain|dns|zone|user|account)s?$/;
const REPLACEABLE =
  /^(?:(?:cache|label|tag|plugin|extension|completion|hook|venv|pod|bookmark|breakpoint)s?|te?mp|alias|context|config|virtualenv|toolchain|simctl)$/;
/** After one of these, a word is a name or a topic. */
const TAKES_NAME =
  /^(?:help|docs?|man|explain|search|grep|find|list|ls|get|show|view|describe|info|status|test|lint|check|build|add|create|new|init|generate|gen|g|make|install|commit|echo|print|read|deploy|serve|invoke|tail|start|open|close|edit|set|update|click|fill|type)$/;
const DESTROYING_OPTION = /^--(?:delete|destroy|drop|purge|wipe)(?:-(?:all|data|db))?$/;
const SWITCH = /^(?:-[fyqv]|--(?:force|yes|quiet|verbose|debug|json|no-.*)|-.*=.*)$/;
const TAKES_SQL = /^(?:-[ceqQ]|(?:--)?(?:sql|query|exec|execute|command|statement|shell))(?:=|$)/;
const MAX_DEPTH = 6;

/** `apps:destroy`, `delete-bucket` and `deleteIndex` are two words each. */
const partsOf = (word: string): string[] =>
  word
    .replace(/^--/, "")
    .split(/[:_-]|(?<=[a-z])(?=[A-Z])/)
    .map((part) => part.toLowerCase());

export const destroysByName: Handler = (call) => {
  const { args } = call;
  if (isPreview(args)) return;
  if (args.some((word) => TAKES_SQL.test(word))) {
    const texts = args.filter((word) => /\s/.test(word)).map((word) => word.replace(/^--\w+=/, ""));
    loseData(call, sqlLosses([...texts, call.input(true)].join("\n;")));
  }
  const isValue = (index: number): boolean =>
    /^-./.test(args[index - 1] ?? "") && !SWITCH.test(args[index - 1]!);
  const words = args
    .filter(
      (word, index) => DESTROYING_OPTION.test(word) || (/^[a-z][\w:-]*$/i.test(word) && !isValue(index)),
    )
    .slice(0, MAX_DEPTH);
  for (const [index, word] of words.entries()) {
    if (TAKES_NAME.test(word.split(":")[0]!)) return;
    const parts = partsOf(word);
    const verbs = word.includes(":") ? parts : [parts[0]!, parts.at(-1)!];
    // The noun is in the verb's own word or before it. After a bare verb it is the next word, or else a name is.
    const next = words[index + 1] ?? "";
    const nouns = [...parts, ...partsOf(words[index - 1] ?? ""), ...(index === 0 ? [next] : [])];
    const has = (list: string[], kind: RegExp): boolean => list.some((part) => kind.test(part));
    if (!has(verbs, DESTROYS) && !(has(verbs, MAY_DESTROY) && has(nouns, HOLDS_DATA))) continue;
    const isTestData = has([...nouns, call.command.name], /^(?:db|database)$/) && isThrowaway(next);
    if (!isTestData && next !== "help" && !has(nouns, REPLACEABLE))
      loseTo(call, words.slice(0, index + 1), DESTROYED);
    return;
  }
};

export default { [ANY_PROGRAM]: destroysByName } satisfies Handlers;
