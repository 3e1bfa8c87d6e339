/**
 * The rules for any program. It may say in its subcommand that it destroys, or have SQL among its arguments.
 * One that has no handler may also start one that has, or name its output file.
 */
import { basename } from "node:path";
import type { Loss } from "../analysis.ts";
import type { Call } from "../call.ts";
import { names } from "../words.ts";
import { isThrowaway, loseData, sqlLosses } from "./data/sql.ts";
import { isPreview, loseTo } from "./subcommands.ts";

const DESTROYED: Loss = {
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

export const destroysByName = (call: Call): void => judgeWords(call, call.args);

/** `args` are those of the call that are the tool's own. */
function judgeWords(call: Call, args: string[]): void {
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

/** What follows one of these is a command. */
const STARTS_COMMAND = /^(?:--|-c|--command|--cmd|(?:--)?(?:run|exec)|x|ssh|shell)$/;
const RUNS_TEXT = /exec|watch|^entr$/;
/** Programs whose names are more often another program's subcommand. */
const COMMON_WORDS = names(`install env del truncate touch patch script watch time at batch console migrate
  render http https zip tar date security kind bundle ed ex k r`);
/** One test spares most commands the many of `judgeWords`. */
const WORTH_JUDGING =
  /del|destroy|purge|drop|wipe|erase|truncate|terminate|nuke|tear|unpublish|rm\b|remove|reset|clea[rn]|flush|prune|empty|unset|fresh|revert|discard|yank|restore|uninstall|sql|update /i;
const OUTPUT_OPTION = /^(?:-o|--?(?:key)?out(?:put)?(?:-?file)?)$/i;
const MAX_LEADING_WORDS = 16;

/** Follows the first command among the arguments. Returns how many words stand before it. */
function followCommand(call: Call): number {
  const { args } = call;
  for (const [index, word] of args.slice(0, MAX_LEADING_WORDS).entries()) {
    const isAnnounced = STARTS_COMMAND.test(args[index - 1] ?? "");
    // Nix calls a program `nixpkgs#git`.
    const [program = "", ...line] = names(word.replace(/^nixpkgs#/, ""));
    const isCommand =
      isAnnounced || (line.length > 0 && RUNS_TEXT.test(call.command.name))
        ? call.knowsProgram(basename(program)) ||
          /^cd$|\.sh$/.test(program) ||
          (args[index - 1] === "--" && args.slice(0, index - 1).some((each) => STARTS_COMMAND.test(each)))
        : index < args.length - 1 && !COMMON_WORDS.includes(word) && call.knowsProgram(word);
    if (!isCommand || word.startsWith("-")) continue;
    if (line.length > 0) call.script(word);
    else call.run([program, ...args.slice(index + (args[index + 1] === "--" && program !== word ? 2 : 1))]);
    // In `tool volume rm data`, rm may well be the tool's own word.
    return word === "rm" ? index + 1 : index;
  }
  return args.length;
}

/** A file that is given as input too is changed in place, and one that says it is generated is only made anew. */
function writesOutput(call: Call, args: string[]): void {
  const words = args.flatMap((word) => word.split(/(?<=^--[\w-]+)=/));
  for (const [index, word] of words.entries()) {
    if (!OUTPUT_OPTION.test(words[index - 1] ?? "") || word.includes("=")) continue;
    const kind = call.kindOf(word);
    if (kind ? kind !== "file" : !/\.[a-z]\w*$/.test(word)) continue;
    const isEdit =
      words.indexOf(word) !== words.lastIndexOf(word) ||
      /generated/i.test(call.readFile(word)?.slice(0, 300) ?? "");
    call.affect(isEdit ? "edit" : "overwrite", word);
  }
}

export function unknownProgram(call: Call): void {
  const own = call.args.slice(0, followCommand(call));
  writesOutput(call, own);
  if ([call.command.name, ...own].some((word) => WORTH_JUDGING.test(word))) judgeWords(call, own);
}
