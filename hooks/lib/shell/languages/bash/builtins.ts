/** The commands that change the running shell. Those that only print are handlers like any program. */
import type { Call } from "../../call.ts";
import { invoke, listCommand, newCommand } from "../../invoke.ts";
import { namedPath } from "../../locate.ts";
import { deeper } from "../../pass.ts";
import { scriptText } from "../../programs/scripts.ts";
import { assign, lookUp, type Scope } from "../../scope.ts";
import { isKnown, names, UNKNOWN } from "../../words.ts";
import { testWords } from "./control-flow.ts";
import { forgetCounters, runText } from "./evaluate.ts";
import type { Ending, Frame } from "./frame.ts";
import { dispatch } from "./simple-command.ts";

type Builtin = (call: Call, scope: Scope, frame: Frame) => Ending[];

const MAX_FOLDER_LENGTH = 1024;
const SET_LETTERS: Record<string, string> = { e: "errexit", f: "noglob", a: "allexport", C: "noclobber" };

const done = (scope: Scope): Ending[] => [{ scope, ok: true }];

/** A folder that is not there may be made by an earlier program, or the cd may fail. Both are followed. */
function changeFolder(call: Call, word: string | undefined, scope: Scope, moved = scope): Ending[] {
  const target = (word === "-" ? call.variable("OLDPWD") : (word ?? call.variable("HOME"))) ?? UNKNOWN;
  const path = call.args.includes("-P") ? call.path(`${target}/`) : namedPath(call.command, target);
  const cwd = path.length > MAX_FOLDER_LENGTH ? UNKNOWN : path;
  const arrived = { scope: { ...assign(moved, "OLDPWD", [scope.cwd]), cwd }, ok: true };
  return call.kindOf(cwd) === "folder" || cwd === "/tmp" ? [arrived] : [arrived, { scope, ok: false }];
}

function declare(call: Call, scope: Scope, frame: Frame): Ending[] {
  const { command } = call;
  const { operands, has } = call.parse();
  const exported = command.name === "export" || has("-x");
  const isLocal = !/export|readonly/.test(command.name) && !has("-g");
  let result = scope;
  for (const operand of operands) {
    const [, name, value] = /^(\w+)(?:=(.*))?$/s.exec(operand) ?? [];
    if (!name) continue;
    if (isLocal) frame.locals?.add(name);
    const values = value === undefined ? lookUp(result, name) : [has("-n -i") ? UNKNOWN : value];
    if (values) result = assign(result, name, values, exported);
  }
  return done(result);
}

function withOption(scope: Scope, option: string | undefined, isOn: boolean): Scope {
  const others = scope.options.filter((each) => each !== option);
  return option ? { ...scope, options: isOn ? [...others, option] : others } : scope;
}

function set({ args }: Call, scope: Scope): Ending[] {
  let result = scope;
  for (let index = 0; index < args.length; index++) {
    const word = args[index]!;
    if (word === "--" || !/^[-+]/.test(word))
      return done(assign(result, "@", args.slice(word === "--" ? index + 1 : index)));
    for (const letter of word.slice(1)) {
      result = withOption(result, letter === "o" ? args[++index] : SET_LETTERS[letter], word.startsWith("-"));
    }
  }
  return done(result);
}

function read(call: Call, scope: Scope, frame: Frame): Ending[] {
  const { operands, value, has } = call.parse("-a -d -n -N -p -t -u -i");
  const variables = operands.length > 0 ? operands : [value("-a") ?? "REPLY"];
  const text = has("-u -n -N") ? UNKNOWN : (call.input(true) ?? UNKNOWN);
  if (text === "")
    return [{ scope: variables.reduce((each, name) => assign(each, name, [""]), scope), ok: false }];
  // Lists with NULs between their items are simulated as lines.
  const end = text.includes("\n") ? text.indexOf("\n") : text.length;
  const line = text.slice(0, end);
  if (frame.stdin) frame.stdin.rest = text === UNKNOWN ? text : text.slice(end + 1);
  const separators = call.variable("IFS") ?? " \t";
  let rest = separators.includes(" ") ? line.trim() : line;
  if (has("-a")) {
    const fields = rest.split(new RegExp(`[${separators.replace(/\W/g, "\\$&")}]+`));
    return [{ scope: assign(scope, variables[0]!, fields), ok: isKnown(line) || undefined }];
  }
  let result = scope;
  for (const [index, name] of variables.entries()) {
    const cut =
      index < variables.length - 1 ? rest.split("").findIndex((each) => separators.includes(each)) : -1;
    result = assign(result, name, [cut < 0 ? rest : rest.slice(0, cut)]);
    rest = cut < 0 ? (isKnown(line) ? "" : UNKNOWN) : rest.slice(cut + 1).trimStart();
  }
  return [{ scope: result, ok: isKnown(line) || undefined }];
}

function source(call: Call, scope: Scope, frame: Frame): Ending[] {
  const [file = "", ...args] = call.args;
  call.affect("read", file);
  const text = scriptText(call, file);
  if (text === undefined || call.isRecursing()) return [{ scope }];
  const start = assign(args.length > 0 ? assign(scope, "@", args) : scope, "BASH_SOURCE", [file]);
  const endings = runText(text, start, { ...frame, parent: call.command, script: call.path(file) });
  return endings.map(({ scope: left, jump }) => ({ scope: left, jump: jump === "exit" ? jump : undefined }));
}

function runDirectly(call: Call, scope: Scope, frame: Frame): Ending[] {
  const { operands, has } = call.parse("-a", { ordered: true });
  if (has("-v -V")) call.print(`${operands[0]}\n`);
  if (has("-v -V") || operands.length === 0) return [{ scope }];
  const inner = { ...deeper(frame), parent: call.command };
  const command = newCommand(operands, call.command.text, scope, inner);
  listCommand(command, inner);
  return dispatch(command, scope, inner, true);
}

const TABLE: Record<string, Builtin> = {
  cd: (call, scope) => changeFolder(call, call.parse().operands[0], scope),
  pushd(call, scope) {
    const stack = [scope.cwd, ...(lookUp(scope, "+") ?? [])];
    return changeFolder(call, call.args[0] ?? UNKNOWN, scope, assign(scope, "+", stack));
  },
  popd(call, scope) {
    const [folder, ...stack] = lookUp(scope, "+") ?? [];
    return folder ? changeFolder(call, folder, scope, assign(scope, "+", stack)) : [{ scope, ok: false }];
  },
  "export declare typeset local readonly": declare,
  unset: (call, scope) => done(call.parse().operands.reduce((each, name) => assign(each, name, []), scope)),
  set,
  shopt(call, scope) {
    const { operands, has } = call.parse();
    return done(operands.reduce((each, option) => withOption(each, option, has("-s")), scope));
  },
  shift({ args }, scope) {
    const all = lookUp(scope, "@") ?? [];
    return done(assign(scope, "@", all.includes(UNKNOWN) ? [UNKNOWN] : all.slice(Number(args[0] ?? 1))));
  },
  read,
  "mapfile readarray"(call, scope) {
    const name = call.parse("-d -n -O -s -u").operands[0] ?? "MAPFILE";
    return done(assign(scope, name, (call.input(true) ?? UNKNOWN).split("\n").filter(Boolean)));
  },
  printf(call, scope, frame) {
    const [option, name = ""] = call.args;
    return option === "-v"
      ? done(assign(scope, name, [UNKNOWN]))
      : [{ scope, ok: invoke(call.command, scope, frame) }];
  },
  getopts: ({ args }, scope) => [
    { scope: assign(assign(scope, args[1] ?? "", [UNKNOWN]), "OPTARG", [UNKNOWN]) },
  ],
  let: ({ args }, scope) => [{ scope: forgetCounters(args.join(" "), scope) }],
  eval: ({ args, command }, scope, frame) => runText(args.join(" "), scope, { ...frame, parent: command }),
  "source .": source,
  "command builtin exec": runDirectly,
  trap({ args }, scope, frame) {
    const [action, ...signals] = args[0] === "--" ? args.slice(1) : args;
    if (signals.length > 0 && action && !action.startsWith("-")) frame.traps.push(action);
    return done(scope);
  },
  "exit return break continue"({ args: [status = ""], command }, scope) {
    return [
      { scope, jump: command.name as Ending["jump"], ok: /^\d+$/.test(status) ? status === "0" : undefined },
    ];
  },
  "true :": (_, scope) => done(scope),
  false: (_, scope) => [{ scope, ok: false }],
  "test [": ({ args, command }, scope, frame) => [
    { scope, ok: testWords(command.name === "[" ? args.slice(0, -1) : args, { scope, frame }) },
  ],
};

export const BUILTINS = new Map(
  Object.entries(TABLE).flatMap(([key, builtin]) => names(key).map((name) => [name, builtin] as const)),
);
