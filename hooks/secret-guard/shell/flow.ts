/** Follows secret text through pipes, substitutions and copies, to see whether it ends up shown, sent or tracked. */
import { basename, resolve } from "node:path";
import { ask, type Objection } from "../../lib/outcomes.ts";
import { type Analysis, localWrites, type SimpleCommand } from "../../lib/shell/analysis.ts";
import { startersOf } from "../../lib/shell/origin.ts";
import { isKnown, UNKNOWN } from "../../lib/shell/words.ts";
import { linesOf } from "../lines.ts";
import { refuseToShow } from "../messages.ts";

import type { Secrets } from "../secrets.ts";
import { askIfTracked } from "../writes.ts";
import { finalPlace } from "./final-place.ts";
import { fileLeak, type Leak, type Reading } from "./leak.ts";
import { printerOf } from "./printers.ts";
import { noteAssignments } from "./variables.ts";

const TERMINAL = /^\/dev\/(?:stdout|stderr|tty|fd\/[12])$/;

function uploadedBy({ command, args, open }: Reading): Leak[] {
  if (command.name !== "curl") return [];
  const sent = args.flatMap((word, index) =>
    /^(?:-T|--upload-file)$/.test(args[index - 1] ?? "")
      ? word
      : (/^(?:[\w-]+=)?@([^;]+)/.exec(word)?.[1] ?? []),
  );
  return open(sent);
}

/** A traced shell prints each assignment of a file that it sources. */
function tracedBy({ command, args, open }: Reading, isTracing: boolean): Leak[] {
  if (command.name !== "source" && command.name !== ".") return [];
  return isTracing || startersOf(command).some(turnsTracingOn) ? open(args.slice(0, 1)) : [];
}

function turnsTracingOn({ name, words }: SimpleCommand): boolean {
  return ["set", "sh", "bash", "zsh"].includes(name) && /^-[a-z]*x/.test(words[1] ?? "");
}

/** With `guessing`, a word that `find` or `ls` will fill in stands for every secret file. Undefined if that mattered. */
export async function followSecrets(
  analysis: Analysis,
  secrets: Secrets,
  guessing: boolean,
): Promise<Objection[] | undefined> {
  const printed = new Map<SimpleCommand, Leak[]>();
  const substitutions = new Map<SimpleCommand, Leak[]>();
  const copies = new Map<string, Leak[]>();
  const variables = new Map<string, Leak>();
  const writes = localWrites(analysis);
  const transfers = new Map(writes.flatMap((write) => (write.source ? [[write.command, write]] : [])));
  const lister =
    guessing && analysis.commands.find(({ name, cwd }) => (name === "find" || name === "ls") && isKnown(cwd));
  const objections: Objection[] = [];
  let guesses: Leak[] | undefined;
  let isTracing = false;

  function openFile(cwd: string, word: string): Leak[] {
    if (!lister || basename(word) !== UNKNOWN)
      return copies.get(resolve(cwd, word)) ?? fileLeak(cwd, word, secrets);
    guesses ??= secrets.below(lister.cwd).map((file) => ({
      ...file,
      lines: linesOf(file),
      incidental: true,
      guessed: true,
    }));
    return guesses;
  }

  function readingOf(command: SimpleCommand): Reading {
    const { cwd, stdin, text, words } = command;
    const substituted = substitutions.get(command) ?? [];
    const input = [
      ...(stdin?.from ?? []).flatMap((writer) => printed.get(writer) ?? []),
      ...(stdin?.file ? openFile(cwd, stdin.file) : []),
      // `diff <(cat .env) other` reads its substitution as a file, and so does a heredoc.
      ...(text.includes("<(") || text.includes("<<") ? substituted : []),
    ];
    const open = (files: string[]): Leak[] =>
      files.flatMap((word) => (word === "-" ? input : openFile(cwd, word)));
    return { command, args: words.slice(1), input, substituted, variables, secrets, open };
  }

  for (const command of analysis.commands) {
    const reading = readingOf(command);
    const transfer = transfers.get(command);
    if (transfer) copies.set(transfer.path, reading.open([transfer.source!]));
    if (command.name === "set")
      isTracing = turnsTracingOn(command) || (isTracing && command.words[1] !== "+x");
    noteAssignments(reading);
    const [sent] = uploadedBy(reading);
    if (sent && !sent.incidental)
      objections.push(ask(`This sends secrets from ${sent.name} over the network.`));

    const leaks = (await printerOf(command.name)?.(reading)) ?? tracedBy(reading, isTracing);
    const [leak] = leaks;
    if (!leak) continue;
    printed.set(command, leaks);
    const { stdout } = command;
    if (stdout.to === "captured") stdout.into.forEach((user) => substitutions.set(user, leaks));
    if (stdout.to === "captured" || stdout.to === "pipe") continue;
    if (leak.guessed) return undefined;
    if (stdout.to === "shown" || TERMINAL.test(stdout.path)) return [refuseToShow(leak.name, leak.instead)];
    if (!isKnown(stdout.path) || stdout.path.startsWith("/dev/")) continue;
    copies.set(stdout.path, leaks);
    const place = finalPlace(stdout.path, writes);
    const objection =
      place && !secrets.named(place) && askIfTracked(`secrets from ${leak.name}`, place, secrets);
    if (objection) objections.push(objection);
  }
  return objections;
}
