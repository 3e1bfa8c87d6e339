/** One command: its assignments, words and redirections, and then a function, a builtin or a program. */
import type { SimpleCommand } from "../../analysis.ts";
import { inputText, invoke, isRecursing, listCommand, newCall, newCommand } from "../../invoke.ts";
import { assign, lookUp, type Scope, withEnvironment } from "../../scope.ts";
import { bounded, deeper, print } from "../../pass.ts";
import { UNKNOWN } from "../../words.ts";
import { BUILTINS } from "./builtins.ts";
import { run } from "./evaluate.ts";
import { type Expansion, expandText, expandWords, visitSubstitutions } from "./expand.ts";
import { distinct, type Ending, type Frame } from "./frame.ts";
import type { Syntax } from "./parse.ts";
import { withRedirections } from "./redirections.ts";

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
  if (isRecursing(command, frame)) {
    const isForkBomb =
      command.stdin?.from?.some(({ name }) => name === command.name) && command.words.length === 1;
    if (isForkBomb)
      newCall(command, scope, frame).lose({
        what: "the use of the machine, to a fork bomb",
        instead: "Do not run it.",
        catastrophic: true,
      });
    return [{ scope }];
  }
  const locals = new Set(["@"]);
  const start = assign(scope, "@", command.words.slice(1));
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
  return restore(assigned, scope, builtin(newCall(command, inner, frame), inner, frame));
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
  return withRedirections(
    node.redirects,
    command,
    words.length ? { ...expansion, scope: unassigned } : expansion,
    (inner) => {
      listCommand(command, inner);
      if (words.length > 0) return dispatch(command, unassigned, inner);
      // `$(< file)`
      if (inner.stdin !== frame.stdin) print(inner.stdout, inputText(inner, command) ?? "");
      return [{ scope: expansion.scope, ok: ranSubstitution ? undefined : true }];
    },
  );
}

/** The redirections of a group or a loop are listed as a command without words. */
export function runRedirected(node: Syntax.Redirected, scope: Scope, frame: Frame): Ending[] {
  const command = newCommand([], frame.source.slice(node.command.end, node.end).trim(), scope, frame);
  return withRedirections(node.redirects, command, { scope, frame }, (inner) => {
    listCommand(command, inner);
    return run(node.command, scope, inner);
  });
}
