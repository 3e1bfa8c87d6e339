/** Turns a list of a tool's destructive subcommands into its handler. */
import { isDeepStrictEqual } from "node:util";
import type { Loss } from "../analysis.ts";
import { parseArguments } from "../arguments.ts";
import type { Call, Handler } from "../call.ts";

/**
 * Each pattern is words with spaces between them, and each word is a regular expression:
 *
 *   volumes? rm|prune     the subcommand, from its start
 *   ** delete             `**` stands for any number of words
 *   down -v|--volumes     a word that starts with `-` is an option that must be given
 *   reset !--local        and one that starts with `!` is an option that must not
 *
 * An option is also tried together with its value: `-X=DELETE`.
 */
export type Patterns = string[];

const PREVIEW =
  /^(?:-h|--?help|--?dry-?run(?:=(?!none|false).*)?|--preview(?:-only)?|--?what-?if|--pretend)$/i;
// A word that may be a password or a connection string stays out of messages.
const PLAIN_NAME = /^(?:\w+:\/\/)?@?[\w./:*-]{1,60}$/;
const MAX_LEADING_VALUES = 8;

export function isPreview(args: readonly string[]): boolean {
  return args.some((word) => PREVIEW.test(word)) || args[0] === "help";
}

export function plainNames(words: readonly string[]): string[] {
  return words.filter((word) => PLAIN_NAME.test(word));
}

function optionSpellings(args: readonly string[]): string[] {
  const pairs = args.flatMap((word, index) =>
    word.startsWith("-") ? [word, `${word}=${args[index + 1]}`] : [],
  );
  const { options } = parseArguments(args);
  return pairs.concat(options.flatMap(([name, value]) => (value === "false" ? [] : name)));
}

/** A word after an option may be its value or a subcommand, so this gives the operands for each possibility. */
function readings(args: readonly string[]): string[][] {
  const operands = args
    .map((word, index) => ({ word, mayBeValue: /^-[^=]+$/.test(args[index - 1] ?? "") }))
    .filter(({ word }) => !word.startsWith("-"));
  const values = operands.filter(({ mayBeValue }) => mayBeValue).slice(0, MAX_LEADING_VALUES);
  return Array.from({ length: values.length + 1 }, (_, count) =>
    operands.filter((operand) => !values.slice(0, count).includes(operand)).map(({ word }) => word),
  );
}

/** Most words are plain choices, and compiling a regular expression would cost more than all the rest. */
function whole(source: string): { test: (word: string) => boolean } {
  if (/[^\w|:-]/.test(source)) return new RegExp(`^(?:${source})$`, "i");
  const choices = source.toLowerCase().split("|");
  return { test: (word) => choices.includes(word.toLowerCase()) };
}

/** The words that matched the first pattern to fit. */
export function matchSubcommand(args: readonly string[], patterns: Patterns): string[] | undefined {
  if (isPreview(args)) return undefined;
  const candidates = readings(args);
  const spellings = optionSpellings(args);
  const isGiven = (option: string): boolean =>
    spellings.some((word) => new RegExp(`^(?:${option})$`).test(word));
  for (const pattern of patterns) {
    const parts = pattern.split(" ");
    const floats = parts[0] === "**";
    const verbs = parts.filter((part) => !/^[-!]|^\*\*$/.test(part)).map(whole);
    for (const words of candidates) {
      const fitsAt = (start: number): boolean =>
        verbs.every((verb, at) => verb.test(words[start + at] ?? ""));
      const start = floats ? words.findIndex((_, index) => fitsAt(index)) : fitsAt(0) ? 0 : -1;
      if (start < 0 || words[start + verbs.length] === "help") continue;
      const optionsFit = parts.every((part) =>
        part.startsWith("!") ? !isGiven(part.slice(1)) : !part.startsWith("-") || isGiven(part),
      );
      if (optionsFit) return words.slice(0, start + verbs.length);
    }
  }
  return undefined;
}

/** Reports `loss`, and names the subcommand that causes it. */
export function loseTo(call: Call, words: readonly string[], loss: Loss): void {
  const next = words.length ? call.args[call.args.indexOf(words.at(-1)!) + 1] : undefined;
  const cause = plainNames([call.command.name, ...words, ...(next && !next.startsWith("-") ? [next] : [])]);
  // A tool's own rule and the meaning of its verb may both find the same loss.
  const last = call.pass.effects.at(-1);
  if (last?.command === call.command && "cause" in last && isDeepStrictEqual(last.cause, cause)) return;
  call.lose({ ...loss, cause, what: `${loss.what} (${cause.join(" ")})` });
}

/** Does `work` only for the subcommands that match. */
export function onSubcommand(patterns: Patterns, work: (call: Call, words: string[]) => unknown): Handler {
  return (call) => {
    const words = matchSubcommand(call.args, patterns);
    if (words) work(call, words);
  };
}

export function destroys(loss: Loss, ...patterns: Patterns): Handler {
  return onSubcommand(patterns, (call, words) => loseTo(call, words, loss));
}

/** One handler from several: a tool may lose things of different kinds, and start commands too. */
export function allOf(...handlers: Handler[]): Handler {
  return (call) => handlers.forEach((handler) => handler(call));
}

/** A file that is fetched from elsewhere lands on `destination`, or in it if that is a folder. */
export function fetchTo(call: Call, source: string, destination: string): void {
  const isFolder = call.kindOf(destination) === "folder";
  const name = source.split(/[:/]/).at(-1);
  if (destination !== "-") call.affect("overwrite", isFolder ? `${destination}/${name}` : destination);
}
