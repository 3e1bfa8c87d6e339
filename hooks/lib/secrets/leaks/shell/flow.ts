/** Follows secret text through pipes, substitutions and copies, to see whether it ends up shown, sent or tracked. */
import { basename, dirname } from "node:path";
import {
  type Analysis,
  type FileEffect,
  localWrites,
  parentsOf,
  type SimpleCommand,
} from "../../../shell/analysis.ts";
import { parseArguments } from "../../../shell/arguments.ts";
import { isKnown, UNKNOWN } from "../../../shell/words.ts";
import { resolveFrom } from "../../../system/paths.ts";
import { linesOf } from "../lines.ts";
import { searchFolder } from "../search.ts";
import { confirmed, type Leak, type Secrets, type SecretSource } from "../secrets.ts";
import { leaksOfCopy } from "../writes.ts";
import { printerOf } from "./printers.ts";
import { TERMINAL } from "./programs.ts";
import { fileText, type Inputs, type SecretText } from "./secret-text.ts";
import { noteAssignments } from "./variables.ts";

/** The first secret file that the command sends to another machine, by name or inside a folder. */
async function uploadedBy(inputs: Inputs): Promise<(SecretSource & { guessed?: boolean }) | undefined> {
  const { command, open, secrets, substituted } = inputs;
  const { words = [], excludes } = command.upload ?? {};
  // In `GH_TOKEN=$(...) gh pr create`, the substitution is no part of the text.
  const isPublished = command.publishes && Object.keys(command.assignments).length === 0;
  // A variable that is piped to a request is being used, not given away.
  const named = [...open(words), ...(isPublished ? substituted : [])].find(
    ({ incidental, guessed, kind }) => guessed || !incidental || kind === "settings file",
  );
  if (named || !excludes || command.remote) return named;
  const search = { patterns: [undefined], globs: excludes.map((glob) => `!${glob}`), types: [] };
  for (const folder of words.map((word) => resolveFrom(command.cwd, word)).filter(isKnown)) {
    const [hit] = await searchFolder(folder, search, secrets);
    if (hit) return hit.file;
  }
  return undefined;
}

/** A traced shell prints each assignment of a file that it sources. */
function tracedBy({ command, args, open }: Inputs, isTracing: boolean): SecretText[] {
  if (command.name !== "source" && command.name !== ".") return [];
  return isTracing || parentsOf(command).some(turnsTracingOn) ? open(args.slice(0, 1)) : [];
}

function turnsTracingOn({ name, words }: SimpleCommand): boolean {
  return ["set", "sh", "bash", "zsh"].includes(name) && /^-[a-z]*x/.test(words[1] ?? "");
}

const descriptorPath = (descriptor: number | string): string => resolveFrom(".", `/dev/fd/${descriptor}`);

/** The file whose content a copy or a new link has. */
function originOf({ source, command: { name, words }, path }: FileEffect): string | undefined {
  if (source || name !== "ln") return source;
  return resolveFrom(dirname(path), parseArguments(words.slice(1)).operands[0] ?? "");
}

/**
 * With `guessedIn`, a word that a listing will fill in stands for every secret file in that folder.
 * The result is undefined if such a guess would be shown or sent.
 */
export async function followSecrets(
  analysis: Analysis,
  secrets: Secrets,
  guessedIn?: string,
): Promise<Leak[] | undefined> {
  const writes = localWrites(analysis);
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
    return (guesses ??= confirmed(secrets.below(guessedIn)).map((file) => ({
      ...file,
      lines: linesOf(file),
      incidental: true,
      guessed: true,
    })));
  }

  function inputOf({ cwd, stdin, redirections }: SimpleCommand): SecretText[] {
    const duplicated = redirections.find(({ operator }) => operator === "<&");
    if (duplicated || !stdin) return files.get(descriptorPath(duplicated?.target ?? 0)) ?? [];
    const piped = (stdin.from ?? []).flatMap((writer) => printed.get(writer) ?? []);
    return stdin.file ? [...piped, ...openFile(cwd, stdin.file)] : piped;
  }

  /** Notes what the command opens, copies and assigns, and says what it is given. */
  function start(command: SimpleCommand): Inputs {
    const { name, cwd, text, words, redirections } = command;
    for (const { operator, descriptor, target } of redirections) {
      if (operator === "<" && (descriptor > 0 || name === "exec"))
        files.set(descriptorPath(descriptor), openFile(cwd, target));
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

  const leaks: Leak[] = [];
  let isTracing = false;

  for (const command of analysis.commands) {
    const inputs = start(command);
    if (command.name === "set")
      isTracing = turnsTracingOn(command) || (isTracing && command.words[1] !== "+x");
    const sent = command.upload && (await uploadedBy(inputs));
    if (sent?.guessed) return undefined;
    if (sent) leaks.push({ to: "network", from: { name: sent.name, kind: sent.kind } });

    const output = (await printerOf(command.name)?.(inputs)) ?? tracedBy(inputs, isTracing);
    // Any other program may join a plain setting to other lines, or give its name to another value.
    const texts =
      command.name === "cat"
        ? output
        : output.map((text) => ({ ...text, lines: text.lines.map((line) => ({ ...line, isPlain: false })) }));
    const [secret] = texts;
    if (!secret) continue;
    const { stdout } = command;
    printed.set(command, texts);
    if (stdout.to === "captured") stdout.into.forEach((user) => substitutions.set(user, texts));
    if (stdout.to === "file" && !stdout.path.startsWith("/dev/")) files.set(stdout.path, texts);
    if (stdout.to === "captured" || stdout.to === "pipe") continue;
    if (secret.guessed) return undefined;
    if (stdout.to === "shown" || TERMINAL.test(stdout.path))
      return [{ to: "conversation", from: { name: secret.name, kind: secret.kind } }];
    if (!isKnown(stdout.path) || stdout.path.startsWith("/dev/")) continue;
    leaks.push(...leaksOfCopy(secret, stdout.path, writes, secrets));
  }
  return leaks;
}
