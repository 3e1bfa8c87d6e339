/** Follows PowerShell statements and expressions, and hands each command that they run to the analysis. */
import type { Output } from "../../analysis.ts";
import { isKnown, UNKNOWN } from "../../words.ts";
import { joinValues, union } from "../code/values.ts";
import { asPrintenv, runCommand } from "./commands.ts";
import { writeTo } from "./file-cmdlets.ts";
import { resolve } from "./items.ts";
import { callMethod, operate, propertyOf } from "./operators.ts";
import {
  ANYTHING,
  type Argument,
  NOTHING,
  type Session,
  truthOf,
  truthValue,
  type Value,
} from "./session.ts";
import { parsePowerShell } from "./statements.ts";
import type { Expression, Stage, Statement } from "./syntax.ts";

const MAX_STEPS = 300_000;
const CAPTURED: Output = { to: "captured", into: [] };

export function variable(session: Session, name: string): Value {
  const { call, variables, locations } = session;
  const value = variables.get(name === "psitem" ? "_" : name);
  if (value) return value;
  if (name === "true" || name === "false") return truthValue(name === "true");
  if (name === "null") return NOTHING;
  if (name === "pwd") return { texts: locations.slice(0, 1) };
  if (name !== "home" && !name.startsWith("env:")) return ANYTHING;
  return { texts: [call.variable(name.replace("env:", "").toUpperCase()) || UNKNOWN] };
}

export function evaluate(session: Session, expression: Expression): Value {
  if (++session.steps > MAX_STEPS)
    throw new Error(`The PowerShell command takes more than ${MAX_STEPS} steps to follow.`);
  const all = (expressions: Expression[]): Value[] => expressions.map((item) => evaluate(session, item));
  switch (expression.type) {
    case "text":
      return { texts: [expression.text] };
    case "template":
      return { texts: joinValues(all(expression.parts).map(({ texts }) => ({ texts: [texts.join(" ")] }))) };
    case "variable":
      return variable(session, expression.name);
    case "list":
      return { texts: union(all(expression.items)) };
    case "group":
      return runStatements(session, expression.body, CAPTURED);
    case "block":
      return { ...ANYTHING, block: expression.body };
    case "table": {
      const entries = expression.entries.map(([key, value]): [string, Value] => [
        evaluate(session, key).texts.join().toLowerCase(),
        runStatement(session, value, CAPTURED),
      ]);
      return { ...ANYTHING, fields: new Map(entries) };
    }
    case "member": {
      const { owner, name, args } = expression;
      if (!args) return propertyOf(session, evaluate(session, owner), name);
      if (owner.type === "class") return callMethod(session, `${owner.name}::${name}`, all(args));
      const [self, first, ...rest] = all([owner, ...args]);
      const block = name === "invoke" ? self!.block : first?.block;
      return block
        ? runBlock(session, block, { _: self! })
        : callMethod(session, name, [self!, ...(first ? [first] : []), ...rest]);
    }
    case "operation":
      return operate(all(expression.operands), expression.operators);
    default:
      return ANYTHING;
  }
}

const MAX_DEPTH = 32;
const DISCARDED: Output = { to: "file", path: "/dev/null" };

function argumentsOf(session: Session, expression: Expression): Argument[] {
  if (expression.type === "parameter") {
    return [{ name: expression.name, value: expression.value && evaluate(session, expression.value) }];
  }
  const value = evaluate(session, expression);
  if (expression.type === "variable" && expression.splat && value.fields) {
    return [...value.fields].map(([name, field]) => ({ name, value: field }));
  }
  return [{ value, bare: expression.type === "text" && expression.bare }];
}

function runStage(
  session: Session,
  stage: Stage,
  input: Value | undefined,
  stdout: Output | undefined,
): Value {
  const files = stage.redirections.map(({ append, target }) => {
    const paths = evaluate(session, target).texts.map((word) => resolve(session, word));
    return { paths, append };
  });
  const redirected = stage.redirections.some(({ errorsOnly }) => !errorsOnly);
  let value: Value;
  if (stage.type === "value") value = evaluate(session, stage.value);
  else {
    const name = evaluate(session, stage.name);
    const args = stage.args.flatMap((expression) => argumentsOf(session, expression));
    value = runCommand({ session, input, stdout: redirected ? DISCARDED : stdout }, name, args);
  }
  for (const { paths, append } of files) writeTo({ session, input: value }, paths, append);
  return redirected ? NOTHING : value;
}

function assign(session: Session, name: string, value: Value, keepsOld: boolean): void {
  const old = session.variables.get(name);
  session.variables.set(name, old && keepsOld ? { ...value, texts: union([old, value]) } : value);
}

function runControl(
  session: Session,
  { keyword, heads, branches }: Statement & { type: "control" },
  stdout?: Output,
): Value {
  const truths = heads.map((head) => runStatement(session, head, CAPTURED));
  if (/^(?:return|throw|exit|break|continue)$/.test(keyword)) {
    if (!session.uncertainBranches && !/^(?:break|continue)$/.test(keyword)) session.ended = true;
    return truths[0] ?? NOTHING;
  }
  let isCertain = /^(?:if|try|do|begin|process|end)$/.test(keyword);
  const outputs: Value[] = [];
  for (const [index, branch] of branches.entries()) {
    const truth = keyword === "if" && truths[index] ? truthOf(truths[index]) : true;
    if (truth === false) continue;
    const doubt = Number(!isCertain || !truth);
    session.uncertainBranches += doubt;
    outputs.push(runStatements(session, branch, stdout));
    session.uncertainBranches -= doubt;
    if (keyword === "if" && truth) break;
    // An error in `try` ends only that block.
    if (keyword === "try") session.ended = false;
    isCertain = false;
  }
  return { texts: union(outputs) };
}

function runStatement(session: Session, statement: Statement, stdout?: Output): Value {
  switch (statement.type) {
    case "pipeline": {
      if (statement.after === "&&" && session.failed) return NOTHING;
      session.failed = false;
      const last = statement.stages.at(-1)!;
      const isQuiet =
        last.type === "command" &&
        last.name.type === "text" &&
        /^(?:out-(?:null|file)|(?:set|add)-content)$/i.test(last.name.text);
      const printenv = !stdout && asPrintenv(statement.stages);
      if (printenv) session.call.run(printenv);
      let value: Value | undefined;
      for (const stage of statement.stages)
        value = runStage(session, stage, value, stdout ?? (isQuiet ? DISCARDED : undefined));
      return value!;
    }
    case "assignment": {
      const { target, operator } = statement;
      const value = runStatement(session, statement.value, CAPTURED);
      if (target.type === "variable") {
        const sum =
          operator === "="
            ? value
            : operate([variable(session, target.name), value], [operator.slice(0, -1)]);
        // Listed as Bash would set it, for the hooks that look for a variable such as HUSKY.
        if (target.name.startsWith("env:"))
          session.call.run(["export", `${target.name.slice(4).toUpperCase()}=${sum.texts[0]}`]);
        assign(session, target.name, sum, session.uncertainBranches > 0);
      }
      return NOTHING;
    }
    case "foreach": {
      const { texts } = runStatement(session, statement.source, CAPTURED);
      const items = texts.length ? texts.map((text) => ({ texts: [text] })) : [NOTHING];
      return {
        texts: union(items.map((item) => runBlock(session, statement.body, { [statement.variable]: item }))),
      };
    }
    case "function":
      session.functions.set(statement.name, statement.body);
      return NOTHING;
    case "parameters":
      for (const { name, fallback } of statement.declarations) {
        if (fallback && !session.variables.has(name))
          assign(session, name, evaluate(session, fallback), false);
      }
      return NOTHING;
    case "control":
      return runControl(session, statement, stdout);
  }
}

function runStatements(session: Session, body: Statement[], stdout?: Output): Value {
  const outputs = body.map((statement) =>
    session.ended ? NOTHING : runStatement(session, statement, stdout),
  );
  return outputs.length === 1 ? outputs[0]! : { texts: union(outputs) };
}

/** Runs a script block, a function or a script with `locals` set. */
export function runBlock(
  session: Session,
  body: Statement[],
  locals: Record<string, Value | undefined> = {},
): Value {
  const { variables, running } = session;
  if (running.includes(body)) return ANYTHING;
  if (running.push(body) > MAX_DEPTH)
    throw new Error(`The PowerShell command is nested more than ${MAX_DEPTH} deep.`);
  const set = (name: string, value?: Value): unknown =>
    value ? variables.set(name, value) : variables.delete(name);
  const outer = Object.keys(locals).map((name) => [name, variables.get(name)] as const);
  for (const [name, value] of Object.entries(locals)) set(name, value);
  const output = runStatements(session, body);
  for (const [name, value] of outer) set(name, value);
  running.pop();
  session.ended = false;
  return output;
}

export function runSource(session: Session, source: string): Value {
  if (!isKnown(source)) session.call.gap("PowerShell code that is only known when the command runs");
  // The rest is still read, since an unknown part is nearly always inside a word.
  return runBlock(session, parsePowerShell(source));
}
