/** One command: its assignments, words and redirections, and then a function, a builtin or a program. */
import type { FileEffect, SimpleCommand } from "../../analysis.ts";
import { Call } from "../../call.ts";
import { affect, pathOf, writesBack } from "../../file-effects.ts";
import { invoke, listCommand, newCommand } from "../../invoke.ts";
import { bounded, deeper, newSink, print, type Sink } from "../../pass.ts";
import { assign, lookUp, type Scope, withEnvironment } from "../../scope.ts";
import { UNKNOWN } from "../../words.ts";
import { BUILTINS } from "./builtins.ts";
import { run } from "./evaluate.ts";
import { expandHeredoc, expandText, expandWords, type Expansion, visitSubstitutions } from "./expand.ts";
import { distinct, type Ending, type Frame } from "./frame.ts";
import type { Syntax } from "./parse.ts";

const DESCRIPTOR = /^(\d+-?|-)$/;
const SHOWN = /^(2|\/dev\/(stderr|tty|fd\/2))$/;

function descriptorOf({ descriptor, operator }: Syntax.Redirection): number {
  if (descriptor) return descriptor.type === "FileDescriptor" ? descriptor.value : 10;
  return operator.startsWith("<") ? 0 : 1;
}

function storeOutput({ pass }: Frame, effect: FileEffect, { text, writers }: Sink): void {
  effect.text = text;
  if (effect.command.remote) return;
  const file = pass.disk.at(effect.path);
  if (file.kind !== "file") return;
  file.text = (file.text ?? "") + text;
  file.writers = writers;
}

/** Opens the files, as the shell does before the command starts, and runs `work` connected to them. */
function withRedirections<Result>(
  redirections: readonly Syntax.Redirection[],
  command: SimpleCommand,
  expansion: Expansion,
  work: (frame: Frame) => Result,
): Result {
  if (redirections.length === 0) return work(expansion.frame);
  const frame = { ...expansion.frame };
  const { pass } = frame;
  let written: FileEffect | undefined;
  for (const redirection of redirections) {
    const { operator } = redirection;
    const descriptor = descriptorOf(redirection);
    if (redirection.type !== "Redirect") {
      const text =
        redirection.type === "HereDoc"
          ? expandHeredoc(redirection, expansion)
          : `${redirection.target ? expandText(redirection.target, expansion) : ""}\n`;
      command.redirections.push({ operator, descriptor, target: "" });
      if (descriptor === 0) frame.stdin = { input: { text } };
      continue;
    }
    const [target = ""] = redirection.target ? expandWords([redirection.target], expansion) : [];
    command.redirections.push({ operator, descriptor, target });
    const isDuplicate = operator.endsWith("&") && DESCRIPTOR.test(target);
    if (descriptor === 1 && SHOWN.test(target) && (isDuplicate || target !== "2")) {
      frame.stdout = newSink({ to: "shown" });
    }
    if (isDuplicate || /^\/dev\/(stdout|stderr|tty|fd\/[12])$/.test(target)) continue;
    const path = pathOf(pass, command, target, true);
    if (operator.startsWith("<")) {
      affect(pass, command, operator === "<>" ? "edit" : "read", target);
      if (descriptor === 0)
        frame.stdin = { input: { file: path, ...(target === "/dev/null" && { text: "" }) } };
      continue;
    }
    const keepsOld =
      operator.endsWith(">>") || (operator === ">" && expansion.scope.options.includes("noclobber"));
    const isEdit = descriptor === 1 && writesBack(pass, command, path);
    const text = descriptor === 1 && !isEdit ? "" : UNKNOWN;
    const effect = affect(pass, command, keepsOld ? "append" : isEdit ? "edit" : "overwrite", target, {
      text,
    });
    if (descriptor !== 1) continue;
    frame.stdout = newSink({ to: "file", path });
    written = effect;
  }
  const result = work(frame);
  if (written && frame.stdout.output.to === "file") storeOutput(frame, written, frame.stdout);
  return result;
}

const FORK_BOMB = {
  what: "the use of the machine, to a fork bomb",
  instead: "Do not run it.",
  catastrophic: true,
};

function assignedValues({ name, value, append, index }: Syntax.Assignment, expansion: Expansion): string[] {
  const old = append || index ? (lookUp(expansion.scope, name) ?? [UNKNOWN]) : [];
  if (value.type === "ArrayValue") return old.concat(expandWords(value.elements, expansion));
  const text = expandText(value, expansion);
  if (!index) return [bounded((old[0] ?? "") + text)];
  visitSubstitutions(index, expansion);
  return [UNKNOWN];
}

function expandArgument(argument: Syntax.CommandArgument, expansion: Expansion): string[] {
  if (argument.type === "Word") return expandWords([argument], expansion);
  const values = assignedValues(argument, expansion);
  if (argument.value.type === "Word") return [`${argument.name}=${values[0]}`];
  // `declare list=(a b)`: no word can carry a list, so it is assigned here.
  expansion.scope = assign(expansion.scope, argument.name, values);
  return [argument.name];
}

/** Gives the named variables the values that they had in `before`. */
function restore(names: Iterable<string>, before: Scope, endings: Ending[]): Ending[] {
  const list = [...names];
  if (list.length === 0) return endings;
  const restored = (scope: Scope): Scope =>
    list.reduce((result, name) => assign(result, name, lookUp(before, name) ?? [UNKNOWN]), scope);
  return endings.map((ending) => ({ ...ending, scope: restored(ending.scope) }));
}

function callFunction(command: SimpleCommand, scope: Scope, frame: Frame): Ending[] {
  const { body, source } = frame.functions.get(command.words[0]!)!;
  const call = new Call(command, scope, frame);
  if (call.isRecursing()) {
    const isForkBomb =
      command.stdin?.from?.some(({ name }) => name === command.name) && call.args.length === 0;
    if (isForkBomb) call.lose(FORK_BOMB);
    return [{ scope }];
  }
  const locals = new Set(["@"]);
  const start = assign(scope, "@", call.args);
  const endings = run(body, start, { ...deeper(frame), source, locals, parent: command }).map((ending) =>
    ending.jump === "return" ? { ...ending, jump: undefined } : ending,
  );
  const changedNothing = endings.every((ending) => ending.scope === start);
  return distinct(
    changedNothing ? endings.map((ending) => ({ ...ending, scope })) : restore(locals, scope, endings),
  );
}

export function dispatch(
  command: SimpleCommand,
  scope: Scope,
  frame: Frame,
  skipFunctions = false,
): Ending[] {
  const program = command.words[0]!;
  const assigned = Object.keys(command.assignments);
  const inner = withEnvironment(scope, command.assignments);
  if (!skipFunctions && frame.functions.has(program))
    return restore(assigned, scope, callFunction(command, inner, frame));
  const builtin = BUILTINS.get(program);
  if (!builtin) return [{ scope, ok: invoke(command, inner, frame) }];
  return restore(assigned, scope, builtin(new Call(command, inner, frame), inner, frame));
}

export function runSimpleCommand(node: Syntax.Command, scope: Scope, frame: Frame): Ending[] {
  const into: SimpleCommand[] = [];
  const expansion = { scope, frame, into };
  const words = node.name
    ? [node.name, ...node.args].flatMap((argument) => expandArgument(argument, expansion))
    : [];
  const command = newCommand(words, frame.source.slice(node.pos, node.end), scope, frame);
  const unassigned = expansion.scope;
  const listed = frame.pass.commands.length;
  for (const assignment of node.prefix) {
    if (assignment.type !== "Assignment") continue;
    const values = assignedValues(assignment, expansion);
    command.assignments[assignment.name] = values.join(" ");
    expansion.scope = assign(expansion.scope, assignment.name, values);
  }
  const ranSubstitution = frame.pass.commands.length > listed;
  into.push(command);
  const forRedirections = words.length ? { ...expansion, scope: unassigned } : expansion;
  return withRedirections(node.redirects, command, forRedirections, (inner) => {
    listCommand(command, inner);
    if (words.length > 0) return dispatch(command, unassigned, inner);
    // `$(< file)`
    if (inner.stdin !== frame.stdin) print(inner.stdout, new Call(command, scope, inner).input(true) ?? "");
    return [{ scope: expansion.scope, ok: ranSubstitution ? undefined : true }];
  });
}

/** The redirections of a group or a loop are listed as a command without words. */
export function runRedirected(node: Syntax.Redirected, scope: Scope, frame: Frame): Ending[] {
  const command = newCommand([], frame.source.slice(node.command.end, node.end).trim(), scope, frame);
  return withRedirections(node.redirects, command, { scope, frame }, (inner) => {
    listCommand(command, inner);
    return run(node.command, scope, inner);
  });
}
