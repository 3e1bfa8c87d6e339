/** Knowledge of a program is written as a handler, which is given a `Call` and says what that call does. */
import { basename } from "node:path";
import { type FileKind, type FolderEntry, type TreeEntry, walk } from "../system/walk.ts";
import {
  type FileEffectKind,
  type Input,
  type Loss,
  type Mount,
  type Output,
  parentsOf,
  type SimpleCommand,
} from "./analysis.ts";
import { type Arguments, parseArguments, type Syntax } from "./arguments.ts";
import { type Content, expandGlob } from "./disk.ts";
import { affect, type EffectDetails, makeFolder, makeLink, pathOf, transfer } from "./file-effects.ts";
import { invoke, listCommand, newCommand } from "./invoke.ts";
import { runShell } from "./languages/bash/evaluate.ts";
import { deeper, newSink, noteGap, type Pass, print, type Surroundings } from "./pass.ts";
import { MAX_WALKED_ENTRIES } from "./real-disk.ts";
import { childProcess, lookUp, otherMachine, type Scope, withEnvironment } from "./scope.ts";
import { isKnown, UNKNOWN } from "./words.ts";

/** Returns true or false only when the call is sure to succeed or to fail. */
export type Handler = (call: Call) => boolean | void;

/** A key may hold several names with spaces between them. `mkfs` and `python` also stand for `mkfs.ext4` and `python3.12`. */
export type Handlers = Record<string, Handler>;

/** How a command or a script that this one starts differs from it. */
export interface Nesting {
  /** The host or container. Its files and variables are unknown. */
  remote?: string;
  /** Makes `remote` a throwaway container. Each `outside` is a word. */
  mounts?: Mount[];
  /** The folder to run in, as a word. */
  cwd?: string;
  env?: Record<string, string>;
  /** The caller's own input and output are passed on unless these are given. */
  stdin?: Input;
  stdout?: Output;
  /** For a script: `$0`, `$1` and so on. */
  args?: string[];
  /** The file that a script was read from. */
  file?: string;
  /** Which of the file's scripts or recipes it is. */
  entry?: string;
  /** Do not follow this script again when it calls itself: it has no parameters, so it would do the same. */
  once?: boolean;
}

/** A script or recipe may call itself with other arguments, as `"$0" clean` does. */
const MAX_VISITS = 3;
const MAX_WALKED_DEPTH = 100;

/**
 * One call of a program. Paths are given as words: relative to the command's folder, or absolute.
 * It sees the disk as the earlier commands leave it, and sees nothing on a remote machine.
 */
export class Call {
  readonly command: SimpleCommand;
  /** The words after the program. */
  readonly args: string[];
  readonly pass: Pass;
  private readonly scope: Scope;
  private readonly place: Surroundings;
  /** A program prints unknown text, unless its handler prints, changes a file or starts a command. */
  isOutputKnown = false;

  constructor(command: SimpleCommand, scope: Scope, place: Surroundings) {
    this.command = command;
    this.args = command.words.slice(1);
    this.pass = place.pass;
    this.scope = scope;
    this.place = place;
  }

  /** Reads `args` as getopt does. `valued` lists the options that take a value, with spaces between them. */
  parse(valued?: string, syntax?: Syntax): Arguments {
    return parseArguments(this.args, { valued, ...syntax });
  }

  variable = (name: string): string | undefined => lookUp(this.scope, name)?.[0];

  /**
   * The text on standard input, be it a heredoc, a pipe or a file. Undefined if nothing is connected.
   * Set `passing` if the program only passes the text on: then unknown text causes no slow look-up.
   */
  input(passing = false): string | undefined {
    const { input, rest } = this.place.stdin ?? {};
    const text = rest ?? input?.text ?? (input && ((input.file && this.readFile(input.file)) ?? UNKNOWN));
    if (!passing && text !== undefined && !isKnown(text)) this.pass.hasUnknownInput = true;
    return text;
  }

  path(word: string, followLink = false): string {
    return pathOf(this.pass, this.command, word, followLink);
  }

  /** What is at `word`. It has no `origin` if the command line made it. */
  at(word: string, followLink = true): Content {
    return this.command.remote ? {} : this.pass.disk.at(this.path(word, followLink));
  }

  kindOf(word: string, followLink = true): FileKind | undefined {
    return this.at(word, followLink).kind;
  }

  list(folder: string): FolderEntry[] {
    return this.command.remote ? [] : this.pass.disk.list(this.path(folder, true));
  }

  glob = (pattern: string): string[] =>
    this.command.remote ? [] : expandGlob(this.pass.disk, this.command.cwd, pattern, { globstar: true });

  readFile = (word: string): string | undefined =>
    this.pass.pipes.get(word) ??
    (this.command.remote ? undefined : this.pass.disk.read(this.path(word, true)));

  /** Visits `start` and, where `visit` returns true, what lies below. Returns false if there was too much. */
  walk(start: string, visit: (entry: TreeEntry) => boolean, followLinks = false): boolean {
    const kind = this.kindOf(start, followLinks);
    if (!kind || !visit({ path: start, name: basename(start), kind, depth: 0 }) || kind !== "folder")
      return true;
    const list = (folder: string): FolderEntry[] =>
      this.list(folder).map((entry) => {
        const behind = entry.kind === "link" && followLinks && this.kindOf(`${folder}/${entry.name}`);
        return behind ? { ...entry, kind: behind } : entry;
      });
    let [visited, enters] = [0, true];
    for (const entry of walk(start, { list, enters: () => enters, separator: "/" })) {
      if (++visited > MAX_WALKED_ENTRIES || entry.depth > MAX_WALKED_DEPTH) return false;
      enters = visit(entry);
    }
    return true;
  }

  /** Runs `work`, which may walk a tree or start git, only if some effect turns out to depend on it. */
  ifNeeded<Value>(work: () => Value): Value | undefined {
    this.pass.skipped ||= !this.pass.thorough;
    return this.pass.thorough ? work() : undefined;
  }

  /** `overwrite`, `append` and `edit` become `create` where there is no file. */
  affect(kind: FileEffectKind, word: string, details?: EffectDetails): void {
    this.isOutputKnown ||= kind !== "read";
    affect(this.pass, this.command, kind, word, details);
  }

  makeFolder(word: string): void {
    this.isOutputKnown = true;
    makeFolder(this.pass, this.command, word);
  }

  makeLink(word: string, target: string): void {
    this.isOutputKnown = true;
    makeLink(this.pass, this.command, word, target);
  }

  /** `to` is the new name itself, not a folder to put it in. An `archive` holds `from` in another form. */
  transfer(how: "move" | "copy" | "archive", from: string, to: string): void {
    this.isOutputKnown = true;
    transfer(this.pass, this.command, how, from, to);
  }

  /** Notes the files that leave this machine. */
  upload(words: string[], excludes?: string[]): void {
    if (words.length > 0) this.command.upload = { words, excludes };
  }

  lose({ file, ...loss }: Loss): void {
    const { pass, command } = this;
    const effect = { kind: "drop" as const, command, ...loss };
    if (file === undefined) return void pass.effects.push(effect);
    const path = this.path(file, true);
    const { kind, origin } = this.at(file);
    const isCopy = origin && origin !== path && pass.disk.at(origin).origin === origin;
    if (!kind || (origin && !isCopy)) pass.effects.push({ ...effect, file: origin ?? path });
  }

  print(text: string): void {
    this.isOutputKnown = true;
    print(this.place.stdout, text);
  }

  /** Notes something that could not be followed. It stops nothing, but rules out auto-approval. */
  gap(what: string): void {
    noteGap(this.pass, what);
  }

  /** Follows a command that this one starts. */
  run(words: string[], nesting?: Nesting): void {
    this.isOutputKnown = true;
    this.capture(words, nesting);
  }

  /** Like `run`, and returns what the command prints to `nesting.stdout`. */
  capture(words: string[], nesting: Nesting = {}): string {
    if (words.length === 0) return "";
    const [scope, place] = this.nested(nesting);
    const started = newCommand(words, this.command.text, scope, place);
    started.assignments = nesting.env ?? {};
    listCommand(started, place);
    invoke(started, scope, place);
    return place.stdout.text;
  }

  /** Follows Bash text that this one runs in a new shell. */
  script(text: string, nesting: Nesting = {}): void {
    this.isOutputKnown = true;
    const { file, entry = "", once, args } = nesting;
    const entered = [...(this.place.entered ?? []), ...(file ? [`${file}\0${entry}`] : [])];
    const visits = file ? entered.filter((each) => each === entered.at(-1)).length : 0;
    if (visits > (once ? 1 : MAX_VISITS)) this.gap(`${this.command.name} calls itself`);
    else if (!this.isRecursing()) runShell(text, ...this.nested(nesting, entered), args);
  }

  /** Whether a function or script is inside its second call of itself, where following stops. */
  isRecursing(): boolean {
    const { name, text } = this.command;
    const repeats = parentsOf(this.command).filter((above) => above.text === text && above.name === name);
    if (repeats.length > 1) this.gap(`${name} calls itself`);
    return repeats.length > 1;
  }

  private nested(nesting: Nesting, entered = this.place.entered): [Scope, Surroundings] {
    const { command, place, pass } = this;
    const { remote = place.remote, file: script = place.script } = nesting;
    const base = nesting.remote ? otherMachine() : childProcess(this.scope);
    const cwd = nesting.cwd ? pathOf(pass, { remote, cwd: base.cwd }, nesting.cwd, true) : base.cwd;
    const stdin = nesting.stdin ? { input: nesting.stdin } : place.stdin;
    const stdout = nesting.stdout ? newSink(nesting.stdout) : place.stdout;
    const placed = ({ inside, outside }: Mount): Mount => ({
      inside,
      outside: outside && !place.remote ? this.path(outside, true) : undefined,
    });
    const mounts = nesting.remote ? nesting.mounts?.map(placed) : place.mounts;
    return [
      { ...withEnvironment(base, nesting.env), cwd },
      deeper({ ...place, parent: command, remote, mounts, script, stdin, stdout, entered }),
    ];
  }
}
