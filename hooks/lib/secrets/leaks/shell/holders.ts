/** What holds secret text as a command line goes on: files, their copies, descriptors, pipes and variables. */
import { basename, dirname } from "node:path";
import { resolveFrom } from "../../../system/paths.ts";
import type { FileEffect, SimpleCommand } from "../../../shell/analysis.ts";
import { parseArguments } from "../../../shell/arguments.ts";
import { UNKNOWN } from "../../../shell/words.ts";
import { linesOf } from "../lines.ts";
import type { Secrets } from "../secrets.ts";
import { fileText, type SecretText, type Inputs } from "./secret-text.ts";
import { noteAssignments } from "./variables.ts";

export interface Holders {
  /** Notes what the command opens, copies and assigns, and says what it is given. */
  start: (command: SimpleCommand) => Inputs;
  /** Notes that the command prints these. */
  print: (command: SimpleCommand, texts: SecretText[]) => void;
}

/** The file whose content a copy or a new link has. */
function originOf({ source, command: { name, words }, path }: FileEffect): string | undefined {
  if (source || name !== "ln") return source;
  return resolveFrom(dirname(path), parseArguments(words.slice(1)).operands[0] ?? "");
}

/** With `guessedIn`, a word that a listing will fill in stands for every secret file in that folder. */
export function newHolders(writes: FileEffect[], secrets: Secrets, guessedIn?: string): Holders {
  const printed = new Map<SimpleCommand, SecretText[]>();
  const substitutions = new Map<SimpleCommand, SecretText[]>();
  /** By path. An open descriptor is `/dev/fd/3`. */
  const files = new Map<string, SecretText[]>();
  const variables = new Map<string, SecretText>();
  const transfers = new Map(writes.filter(originOf).map((write) => [write.command, write]));
  let guesses: SecretText[] | undefined;

  function openFile(cwd: string, word: string): SecretText[] {
    if (!guessedIn || basename(word) !== UNKNOWN)
      return files.get(resolveFrom(cwd, word)) ?? fileText(cwd, word, secrets);
    return (guesses ??= secrets
      .below(guessedIn)
      .map((file) => ({ ...file, lines: linesOf(file), incidental: true, guessed: true })));
  }

  const opened = (descriptor: number | string): SecretText[] =>
    files.get(resolveFrom(".", `/dev/fd/${descriptor}`)) ?? [];

  function inputOf({ cwd, stdin, redirections }: SimpleCommand): SecretText[] {
    const duplicated = redirections.find(({ operator }) => operator === "<&");
    if (duplicated || !stdin) return opened(duplicated?.target ?? 0);
    const piped = (stdin.from ?? []).flatMap((writer) => printed.get(writer) ?? []);
    return stdin.file ? [...piped, ...openFile(cwd, stdin.file)] : piped;
  }

  function start(command: SimpleCommand): Inputs {
    const { name, cwd, text, words, redirections } = command;
    for (const { operator, descriptor, target } of redirections) {
      if (operator === "<" && (descriptor > 0 || name === "exec"))
        files.set(resolveFrom(".", `/dev/fd/${descriptor}`), openFile(cwd, target));
    }
    const transfer = transfers.get(command);
    if (transfer) files.set(transfer.path, openFile(cwd, originOf(transfer)!));
    const substituted = substitutions.get(command) ?? [];
    // `diff <(cat .env) other` reads its substitution as a file, and so does a heredoc.
    const input = [...inputOf(command), ...(text.includes("<(") || text.includes("<<") ? substituted : [])];
    const open = (named: string[]): SecretText[] =>
      named.flatMap((word) => (word === "-" ? input : openFile(cwd, word)));
    const inputs = { command, args: words.slice(1), input, substituted, variables, secrets, open };
    noteAssignments(inputs);
    return inputs;
  }

  function print(command: SimpleCommand, texts: SecretText[]): void {
    const { stdout } = command;
    printed.set(command, texts);
    if (stdout.to === "captured") stdout.into.forEach((user) => substitutions.set(user, texts));
    if (stdout.to === "file" && !stdout.path.startsWith("/dev/")) files.set(stdout.path, texts);
  }

  return { start, print };
}
