/** Starts a program: lists the command, and hands it to its handler. */
import type { SimpleCommand } from "./analysis.ts";
import { Call, type Handler } from "./call.ts";
import { countStep, type Surroundings } from "./pass.ts";
import { runProgramFile } from "./programs/scripts.ts";
import { followUnknown } from "./programs/unknown.ts";
import { findHandler, type LazyTable } from "./registry.ts";
import type { Scope } from "./scope.ts";
import { isKnown, UNKNOWN } from "./words.ts";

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

/** Returns whether the program succeeds, if that is sure. */
export function invoke(command: SimpleCommand, scope: Scope, place: Surroundings): boolean | undefined {
  const call = new Call(command, scope, place);
  const { pass, args } = call;
  const handle = (handler: Handler | LazyTable, given: Call): boolean | void =>
    typeof handler === "function" ? handler(given) : void pass.missing.add(handler);
  const handler = findHandler(command.name);
  let succeeds: boolean | undefined;
  if (!isKnown(command.name)) {
    pass.hasUnknownInput = true;
    call.gap("a program whose name is only known when it runs");
    // `$SUDO rm ...` runs rm whether or not the variable is set.
    if (command.words[0] === UNKNOWN && !args[0]?.startsWith("-")) call.run(args);
  } else if (handler) {
    if (args[0] !== "--help" && args[0] !== "--version") succeeds = handle(handler, call) ?? undefined;
  } else if (!runProgramFile(call)) {
    // It gets a call of its own, since whatever it starts, it may print anything.
    const unknown = new Call(command, scope, place);
    if (followUnknown(unknown, (name) => findHandler(name) !== undefined))
      handle(findHandler("(any)")!, unknown);
  }
  if (!call.isOutputKnown) call.print(UNKNOWN);
  return succeeds;
}
