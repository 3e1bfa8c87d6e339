/** Starts a program: lists the command, and hands it to its handler. */
import { basename } from "node:path";
import { type FolderEntry, type TreeEntry, walk } from "../system/walk.ts";
import type { SimpleCommand } from "./analysis.ts";
import { parseArguments } from "./arguments.ts";
import { affect, makeFolder, makeLink, pathOf, recordGit, transfer } from "./file-effects.ts";
import { expandGlob } from "./glob.ts";
import type { Call, Nesting } from "./handler.ts";
import { runShell } from "./languages/bash/evaluate.ts";
import { countStep, deeper, newSink, noteGap, print, type Surroundings } from "./pass.ts";
import { runScriptFile } from "./programs/scripts.ts";
import { ANY_PROGRAM, followUnknown } from "./programs/unknown.ts";
import { MAX_WALKED_ENTRIES } from "./real-disk.ts";
import { findHandler } from "./registry.ts";
import { childProcess, lookUp, otherMachine, type Scope, withEnvironment } from "./scope.ts";
import { isKnown, UNKNOWN } from "./words.ts";

/** A script or recipe may call itself with other arguments, as `"$0" clean` does. */
const MAX_VISITS = 3;
const MAX_WALKED_DEPTH = 100;

function programName(word: string): string {
  const file = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1);
  // Where the system's disk ignores case, `RM` starts rm. In zsh, `=rm` does.
  return (process.platform === "linux" ? file : file.toLowerCase()).replace(/^=|\.(exe|cmd)$/gi, "");
}

export function newCommand(words: string[], text: string, scope: Scope, place: Surroundings): SimpleCommand {
  const { parent, remote, mounts, script, stdin, stdout } = place;
  return {
    name: programName(words[0] ?? ""),
    words,
    text,
    cwd: scope.cwd,
    assignments: {},
    parent,
    remote,
    mounts,
    script,
    redirections: [],
    stdin: stdin?.input,
    stdout: stdout.output,
  };
}

export function listCommand(command: SimpleCommand, { pass, stdin, stdout }: Surroundings): void {
  countStep(pass);
  Object.assign(command, { stdin: stdin?.input, stdout: stdout.output });
  pass.commands.push(command);
  stdin?.readers?.push(command);
  stdout.writers.push(command);
}

/** Whether a function or script is inside its second call of itself, where following stops. */
export function isRecursing(command: SimpleCommand, { pass }: Surroundings): boolean {
  let repeats = 0;
  for (let above = command.parent; above; above = above.parent) {
    if (above.text === command.text && above.name === command.name) repeats++;
  }
  if (repeats > 1) noteGap(pass, `${command.name} calls itself`);
  return repeats > 1;
}

function readWord({ pass }: Surroundings, command: SimpleCommand, word: string): string | undefined {
  return (
    pass.pipes.get(word) ?? (command.remote ? undefined : pass.disk.read(pathOf(pass, command, word, true)))
  );
}

export function inputText(place: Surroundings, command: SimpleCommand): string | undefined {
  const { input, rest } = place.stdin ?? {};
  return rest ?? input?.text ?? (input && ((input.file && readWord(place, command, input.file)) ?? UNKNOWN));
}

function nested(
  command: SimpleCommand,
  scope: Scope,
  place: Surroundings,
  nesting: Nesting,
): [Scope, Surroundings] {
  const remote = nesting.remote ?? place.remote;
  const base = nesting.remote ? otherMachine() : childProcess(scope);
  const cwd = nesting.cwd
    ? pathOf(place.pass, { ...command, remote, cwd: base.cwd }, nesting.cwd, true)
    : base.cwd;
  const stdin = nesting.stdin ? { input: nesting.stdin } : place.stdin;
  const stdout = nesting.stdout ? newSink(nesting.stdout) : place.stdout;
  const script = nesting.file ?? place.script;
  const mounts = nesting.remote
    ? nesting.mounts?.map(({ inside, outside }) => ({
        inside,
        outside: outside && !place.remote ? pathOf(place.pass, command, outside, true) : undefined,
      }))
    : place.mounts;
  return [
    { ...withEnvironment(base, nesting.env), cwd },
    deeper({ ...place, parent: command, remote, mounts, script, stdin, stdout }),
  ];
}

function visitTree(
  call: Call,
  start: string,
  visit: (entry: TreeEntry) => boolean,
  followLinks: boolean,
): boolean {
  const kind = call.kindOf(start, followLinks);
  if (!kind || !visit({ path: start, name: basename(start), kind, depth: 0 }) || kind !== "folder")
    return true;
  const list = (folder: string): FolderEntry[] =>
    call.list(folder).map((entry) => {
      const behind = entry.kind === "link" && followLinks && call.kindOf(`${folder}/${entry.name}`);
      return behind ? { ...entry, kind: behind } : entry;
    });
  let [visited, enters] = [0, true];
  for (const entry of walk(start, { list, enters: () => enters, separator: "/" })) {
    if (++visited > MAX_WALKED_ENTRIES || entry.depth > MAX_WALKED_DEPTH) return false;
    enters = visit(entry);
  }
  return true;
}

/** `onOutputKnown` is called once the handler has said what the command prints, if anything. */
export function newCall(
  command: SimpleCommand,
  scope: Scope,
  place: Surroundings,
  onOutputKnown = (): void => {},
): Call {
  const { pass } = place;
  const { disk } = pass;
  const withKnownOutput =
    <Args extends unknown[]>(work: (...args: Args) => unknown) =>
    (...args: Args): void => {
      onOutputKnown();
      work(...args);
    };
  const run = (words: string[], nesting: Nesting = {}): string => {
    if (words.length === 0) return "";
    const [innerScope, inner] = nested(command, scope, place, nesting);
    const started = newCommand(words, nesting.text ?? command.text, innerScope, inner);
    started.assignments = nesting.env ?? {};
    listCommand(started, inner);
    invoke(started, innerScope, inner);
    return inner.stdout.text;
  };
  const call: Call = {
    command,
    args: command.words.slice(1),
    parse: (valued, syntax) => parseArguments(call.args, { valued, ...syntax }),
    variable: (name) => lookUp(scope, name)?.[0],
    input(passing) {
      const text = inputText(place, command);
      if (!passing && text !== undefined && !isKnown(text)) pass.hasUnknownInput = true;
      return text;
    },
    path: (word) => pathOf(pass, command, word),
    kindOf: (word, follow = true) =>
      command.remote ? undefined : disk.kindOf(pathOf(pass, command, word, follow)),
    origin: (word) => (command.remote ? undefined : disk.at(pathOf(pass, command, word, true)).origin),
    list: (folder) => (command.remote ? [] : disk.list(pathOf(pass, command, folder, true))),
    walk: (start, visit, followLinks = false) => visitTree(call, start, visit, followLinks),
    glob: (pattern) => (command.remote ? [] : expandGlob(disk, command.cwd, pattern, { globstar: true })),
    readFile: (word) => readWord(place, command, word),
    ifNeeded(work) {
      if (pass.thorough) return work();
      pass.skipped = true;
      return undefined;
    },
    affect(kind, word, details) {
      if (kind !== "read") onOutputKnown();
      affect(pass, command, kind, word, details);
    },
    makeFolder: withKnownOutput((word) => makeFolder(pass, command, word)),
    makeLink: withKnownOutput((word, target) => makeLink(pass, command, word, target)),
    transfer: withKnownOutput((how, from, to) => transfer(pass, command, how, from, to)),
    lose({ file, ...loss }) {
      const effect = { kind: "drop" as const, command, ...loss };
      if (file === undefined) return void pass.effects.push(effect);
      const path = pathOf(pass, command, file, true);
      const { kind, origin } = command.remote ? {} : disk.at(path);
      const isCopy = origin && origin !== path && disk.at(origin).origin === origin;
      if (!kind || (origin && !isCopy)) pass.effects.push({ ...effect, file: origin ?? path });
    },
    git: (folder, action) => recordGit(pass, command, folder, action),
    gitSteps: pass.gitSteps,
    noteGitStep(step) {
      const index = pass.gitSteps.push(step) - 1;
      pass.backupUndos.push(() => (pass.gitSteps[index] = { ...step, mayNotRun: true }));
    },
    print: withKnownOutput((text) => print(place.stdout, text)),
    run: withKnownOutput(run),
    capture: run,
    script: withKnownOutput((text, nesting = {}) => {
      const { file, entry = "", once, args } = nesting;
      const entered = [...(place.entered ?? []), ...(file ? [`${file}\0${entry}`] : [])];
      const visits = file ? entered.filter((each) => each === entered.at(-1)).length : 0;
      if (visits > (once ? 1 : MAX_VISITS)) noteGap(pass, `${command.name} calls itself`);
      else if (!isRecursing(command, place))
        runShell(text, ...nested(command, scope, { ...place, entered }, nesting), args);
    }),
    gap: (what) => noteGap(pass, what),
  };
  return call;
}

function asksForHelp({ words }: SimpleCommand): boolean {
  return words[1] === "--help" || words[1] === "--version";
}

/** Returns whether the program succeeds, if that is sure. */
export function invoke(command: SimpleCommand, scope: Scope, place: Surroundings): boolean | undefined {
  const { pass } = place;
  const [program = "", ...args] = command.words;
  const handler = findHandler(command.name);
  let isOutputKnown = false;
  let succeeds: boolean | undefined;
  const call = (): Call => newCall(command, scope, place, () => (isOutputKnown = true));
  if (!isKnown(command.name)) {
    pass.hasUnknownInput = true;
    noteGap(pass, "a program whose name is only known when it runs");
    // `$SUDO rm ...` runs rm whether or not the variable is set.
    if (program === UNKNOWN && !args[0]?.startsWith("-")) call().run(args);
  } else if (typeof handler === "object") pass.missing.add(handler);
  else if (handler) succeeds = asksForHelp(command) ? undefined : (handler(call()) ?? undefined);
  else if (!program.includes("/") || !runScriptFile(call(), program, args, true)) {
    const unknown = newCall(command, scope, place);
    const own = followUnknown(unknown, (name) => findHandler(name) !== undefined);
    const judge = own && findHandler(ANY_PROGRAM);
    if (typeof judge === "object") pass.missing.add(judge);
    else judge?.({ ...unknown, args: own! });
  }
  if (!isOutputKnown) print(place.stdout, UNKNOWN);
  return succeeds;
}
