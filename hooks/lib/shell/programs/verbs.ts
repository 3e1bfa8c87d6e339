/** Judges any tool by the words of its subcommand, and by SQL among its arguments. */
import type { Loss } from "../analysis.ts";
import type { Call, Handlers } from "../call.ts";
import { isThrowaway, loseData, sqlLosses } from "./data/sql.ts";
import { isPreview, loseTo } from "./subcommands.ts";

export const DESTROYED: Loss = {
  what: "whatever this subcommand destroys",
  instead: "List what it would remove, or use its dry run, and let the person confirm.",
};

export const DESTROYS =
  /^(?:delete(?!d)\w*|del|destroy|purge|drop|wipe|erase|truncate|terminate|nuke|teardown|revert|discard|yank|unpublish|flush(?:all|db))$/;
/** These mostly tidy up, so they count only beside something that holds data. */
export const MAY_DESTROY =
  /^(?:rm|remove|reset|clear|clean|flush|prune|empty|unset|fresh|restore|uninstall)$/;
const HOLDS_DATA =
  /^(?:db|pg|database|(?:meta)?data|flyway|factory|mailbox|service|dataset|schema|migrate|migration|branch|branches|table|spreadsheet|collection|index|indices|queue|topic|stream|bucket|blob|object|storage|store|kv|fs|file|folder|directory|trash|volume|disk|backup|snapshot|secret|vault|cluster|helm|instance|server|droplet|vm|stack|deployment|project|repo|repository|app|(?:web)?site|domain|dns|zone|user|account)s?$/;
/** What is put back in a moment. */
const REPLACEABLE =
  /^(?:cache|transient|worker|horizon|label|tag|reaction|assignee|reviewer|watcher|pending|draft|plugin|extension|completion|hook|venv|pod|bookmark|breakpoint|cookie|tab|session|annotation|selection|line|symbol|text|te?mp|alias|context|config|virtualenv|toolchain|simctl)s?$/;
/** After one of these, a word is a name or a topic. */
const TAKES_NAME =
  /^(?:help|docs?|man|explain|search|grep|find|list|ls|get|show|view|describe|info|status|test|spec|setup|lint|check|build|add|create|new|init|generate|gen|g|make|install|commit|echo|print|read|deploy|serve|invoke|tail|start|open|close|edit|set|update|click|fill|type)$/;
const DESTROYING_OPTION = /^--?(?:delete|destroy|drop|purge|wipe)(?:-(?:all|data|db|secret.*))?$/;
const SWITCH = /^(?:-[fyqv]|--(?:force|yes|quiet|verbose|debug|json|no-.*)|-.*=.*)$/;
const TAKES_SQL = /^(?:-[ceqQ]|(?:--)?(?:sql|query|exec|execute|command|statement|shell))(?:=|$)/;
const MAX_DEPTH = 6;

/** `apps:destroy`, `delete-bucket` and `deleteIndex` are two words each. */
export const partsOf = (word: string): string[] =>
  word
    .replace(/^-+/, "")
    .split(/[:_.-]|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/)
    .map((part) => part.toLowerCase());

const has = (words: string[], kind: RegExp): boolean => words.some((word) => kind.test(word));

/** Whether these verbs take away something that is hard to put back. */
export function saysDestroy(verbs: string[], nouns: string[]): boolean {
  return (
    (has(verbs, DESTROYS) || (has(verbs, MAY_DESTROY) && has(nouns, HOLDS_DATA))) && !has(nouns, REPLACEABLE)
  );
}

export function destroysByName(call: Call, args = call.args): void {
  const { name } = call.command;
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
  // `Remove-ADUser` and `trash-empty` have the verb in their own name.
  const ownParts = name.includes("-") ? partsOf(name) : [];
  if (saysDestroy(ownParts, ownParts)) return loseTo(call, [], DESTROYED);
  for (const [index, word] of words.entries()) {
    if (TAKES_NAME.test(word.split(":")[0]!)) return;
    const parts = partsOf(word);
    const verbs = word.includes(":") ? parts : [parts[0]!, parts.at(-1)!];
    // The noun is in the verb's own word or before it. After a bare verb it is the next word, or else a name is.
    const next = words[index + 1] ?? "";
    const before = parts.length > 2 ? [] : partsOf(words[index - 1] ?? "");
    const nouns = [...parts, ...before, ...(index === 0 ? [next, ...ownParts] : [])];
    const isTestData =
      has([...nouns, name], /^(?:db|database)$/) && (isThrowaway(next) || parts.includes("test"));
    const isSpared = isTestData || next === "help" || /^(?:config|cache)$/.test(words[0]!);
    if (!isSpared && saysDestroy(verbs, nouns)) return loseTo(call, words.slice(0, index + 1), DESTROYED);
    if (has(verbs, DESTROYS)) return;
  }
}

export default { "(any)": destroysByName } satisfies Handlers;
