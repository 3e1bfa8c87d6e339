/** Works out the value of a PowerShell expression. */
import type { Output } from "../../analysis.ts";
import { joinValues, union } from "../code/values.ts";
import { UNKNOWN } from "../../words.ts";
import { runBlock, runStatement, runStatements } from "./evaluate.ts";
import { callMethod, operate, propertyOf } from "./operators.ts";
import { ANYTHING, NOTHING, type Session, truthValue, type Value } from "./session.ts";
import type { Expression } from "./syntax.ts";

const MAX_STEPS = 300_000;
export const CAPTURED: Output = { to: "captured", into: [] };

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
