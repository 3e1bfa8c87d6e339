/** Follows Bash's control flow. Where a test can go either way, both ways are followed. */
import type { SimpleCommand } from "../../analysis.ts";
import { newCommand } from "../../invoke.ts";
import { countStep, deeper, newSink, noteGap, openBranch, type Surroundings } from "../../pass.ts";
import { assign, type Scope } from "../../scope.ts";
import { isKnown, not, UNKNOWN } from "../../words.ts";
import { runCase, runFor, runIf, runWhile, testExpression } from "./control-flow.ts";
import { visitSubstitutions } from "./expand.ts";
import { commonStatus, distinct, type Ending, type Frame, mergeOpen, splitByStatus } from "./frame.ts";
import { checkSyntax, parseBash, type Syntax } from "./parse.ts";
import { runRedirected, runSimpleCommand } from "./simple-command.ts";
import { startsZsh, withoutLookalikes, withoutZshSyntax } from "./zsh.ts";

type Node = Syntax.PipelineNode | Syntax.AndOr | Syntax.CompoundList;

/** Past this many steps, the scopes of all branches are merged into one. */
const FORKED_STEPS = 2000;

/** Runs `work` from each ending, except those that have left by `exit`, `return`, `break` or `continue`. */
export function runFrom(endings: Ending[], work: (scope: Scope) => Ending[]): Ending[] {
  if (endings.length === 1) return endings[0]!.jump ? endings : work(endings[0]!.scope);
  return distinct(endings.flatMap((ending) => (ending.jump ? ending : work(ending.scope))));
}

export function noteSkipped({ pass }: Frame): void {
  noteGap(pass, "a part that is not expected to run");
}

function runStatement({ command, background }: Syntax.Statement, scope: Scope, frame: Frame): Ending[] {
  if (background) return [{ ...inSubshell(scope, frame, (inner) => run(command, scope, inner)), ok: true }];
  const endings = run(command, scope, frame);
  const isExempt = frame.tested || command.type === "AndOr" || command.type === "Pipeline";
  if (isExempt || !scope.options.includes("errexit")) return endings;
  return endings.map((ending) => (ending.ok === false ? { jump: "exit", ...ending } : ending));
}

function runList(statements: readonly Syntax.Statement[], scope: Scope, frame: Frame): Ending[] {
  let endings: Ending[] = [{ scope, ok: true }];
  let closeBranch: (() => void) | undefined;
  for (const statement of statements) {
    if (endings.every(({ jump }) => jump)) {
      noteSkipped(frame);
      break;
    }
    if (endings.some(({ jump }) => jump && jump !== "exit")) closeBranch ??= openBranch(frame);
    if (frame.pass.steps > FORKED_STEPS) endings = mergeOpen(endings);
    endings = runFrom(endings, (each) => runStatement(statement, each, frame));
  }
  closeBranch?.();
  return endings;
}

function runAndOr({ commands, operators }: Syntax.AndOr, scope: Scope, frame: Frame): Ending[] {
  const tested = { ...frame, tested: true };
  let closeAll = openBranch(frame);
  let closeBranch: (() => void) | undefined;
  let endings = run(commands[0]!, scope, tested);
  for (const [index, operator] of operators.entries()) {
    const next = commands[index + 1]!;
    const [taken, rest] = splitByStatus(endings, operator === "&&");
    if (taken.length === 0) {
      noteSkipped(frame);
      continue;
    }
    // In `cp a b || rm a` the copy has failed, so it is no backup. `|| exit` and `|| true` change nothing.
    if (operator === "||" && !/\b(exit|return)\b|^(true|:)$/.test(frame.source.slice(next.pos, next.end))) {
      closeAll();
      closeAll = openBranch(frame);
      closeBranch = undefined;
    }
    if (rest.length > 0) closeBranch ??= openBranch(frame);
    endings = distinct([...rest, ...runFrom(taken, (each) => run(next, each, tested))]);
  }
  if (endings.some(({ ok, jump }) => !jump && ok !== true) || operators.at(-1) === "||") closeBranch?.();
  return endings;
}

function runPipeline({ commands, prefixes }: Syntax.Pipeline, scope: Scope, frame: Frame): Ending[] {
  let { stdin } = frame;
  let endings: Ending[] = [{ scope }];
  for (const [index, command] of commands.entries()) {
    const readers: SimpleCommand[] = [];
    const stdout = index < commands.length - 1 ? newSink({ to: "pipe", into: readers }) : frame.stdout;
    const work = (inner: Frame): Ending[] => run(command, scope, inner);
    endings = commands.length > 1 ? [inSubshell(scope, { ...frame, stdin, stdout }, work)] : work(frame);
    stdin = { input: { text: stdout.text, from: stdout.writers }, readers };
  }
  if (prefixes.filter(({ type }) => type === "Negation").length % 2 === 0) return endings;
  return endings.map((ending) => ({ ...ending, ok: not(ending.ok) }));
}

export function inSubshell(scope: Scope, frame: Frame, work: (inner: Frame) => Ending[]): Ending {
  const inner = { ...deeper(frame), traps: [], locals: undefined };
  const endings = work(inner);
  for (const trap of inner.traps.splice(0)) {
    for (const each of new Set(endings.map((ending) => ending.scope))) runText(trap, each, inner);
  }
  return { scope, ok: commonStatus(endings) };
}

export function run(node: Node, scope: Scope, frame: Frame): Ending[] {
  switch (node.type) {
    case "Command":
      return runSimpleCommand(node, scope, frame);
    case "CompoundList":
      return runList(node.commands, scope, frame);
    case "AndOr":
      return runAndOr(node, scope, frame);
    case "Pipeline":
      return runPipeline(node, scope, frame);
    case "Redirected":
      return runRedirected(node, scope, frame);
    case "BraceGroup":
      return run(node.body, scope, deeper(frame));
    case "Subshell":
    case "Coproc":
      return [inSubshell(scope, frame, (inner) => run(node.body, scope, inner))];
    case "If":
      return runIf(node, scope, deeper(frame));
    case "Case":
      return runCase(node, scope, deeper(frame));
    case "For":
    case "Select":
    case "ArithmeticFor":
      return runFor(node, scope, deeper(frame));
    case "While":
      return runWhile(node, scope, deeper(frame));
    case "Function":
      frame.functions.set(node.name.value, { body: node.body, source: frame.source });
      noteGap(frame.pass, "a function definition");
      return [{ scope, ok: true }];
    case "TestCommand":
      countStep(frame.pass);
      return [{ scope, ok: testExpression(node.expression, { scope, frame }) }];
    case "ArithmeticCommand":
      countStep(frame.pass);
      visitSubstitutions(node, { scope, frame });
      return [{ scope: forgetCounters(node.body, scope) }];
  }
}

/** Arithmetic is not worked out, so a variable that it may change becomes unknown. */
export function forgetCounters(arithmetic: string, scope: Scope): Scope {
  const changed = /\+\+|--|[^=!<>]=[^=]/.test(arithmetic) ? arithmetic.match(/[a-z_]\w*/gi) : null;
  return (changed ?? []).slice(0, 20).reduce((result, name) => assign(result, name, [UNKNOWN]), scope);
}

export function runScript(parsed: Syntax.ParsedScript, scope: Scope, frame: Frame): Ending[] {
  let [script, source] = [parsed, parsed.source ?? frame.source];
  if (script.errors?.length) {
    const rewritten = withoutZshSyntax(source.slice(script.pos, script.end));
    const second = parseBash(rewritten);
    if (!second.errors?.length) {
      [script, source] = [second, rewritten];
      noteGap(frame.pass, "syntax that only zsh has");
    }
  }
  const cause = checkSyntax(script, source, frame);
  if (cause)
    frame.pass.effects.push({
      kind: "drop",
      command: newCommand([], source, scope, frame),
      what: `whatever a part that cannot be read may destroy: ${cause}`,
      instead: "Write it in Bash's syntax, so that it can be checked.",
    });
  return runList(script.commands, scope, { ...frame, source });
}

/** Runs text in the shell that is already running, as `eval` does. */
export function runText(text: string, scope: Scope, frame: Frame): Ending[] {
  if (!isKnown(text)) {
    frame.pass.hasUnknownInput = true;
    noteGap(frame.pass, "shell text that is only known when it runs");
  }
  // Git Bash reads CRLF as a plain line end.
  const source = withoutLookalikes(text.replaceAll("\r\n", "\n"), scope.options.includes("zsh"));
  return runScript(parseBash(source), scope, { ...deeper(frame), source });
}

/** Runs text in a new shell. `args` start with `$0`. */
export function runShell(text: string, scope: Scope, place: Surroundings, args: string[] = ["bash"]): void {
  const options = startsZsh(text, place) ? ["zsh"] : scope.options;
  const start = assign(assign({ ...scope, options }, "0", args.slice(0, 1)), "@", args.slice(1));
  const frame: Frame = {
    ...place,
    source: text,
    functions: new Map((place as Partial<Frame>).functions),
    traps: [],
  };
  inSubshell(start, { ...frame, tested: false }, (inner) => runText(text, start, inner));
}
