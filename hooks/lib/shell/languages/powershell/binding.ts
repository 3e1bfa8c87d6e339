/** Binds arguments to a cmdlet's parameters: by name, by a prefix of the name, and by position. */
import { names } from "../../words.ts";
import { type Argument, type Step, truthOf, truthValue, type Value } from "./session.ts";

export interface Bound extends Step {
  /** A parameter's value. Names are in lower case. */
  get: (parameter: string) => Value | undefined;
  texts: (parameter: string) => string[];
  /** Whether a switch is on. */
  is: (parameter: string) => boolean;
}

/** Lists have spaces between their names, and a name's aliases follow it after `=`. */
export interface Cmdlet {
  /** In order. A last one that ends in `...` takes all that remain. */
  positional?: string;
  valued?: string;
  switches?: string;
  run: (bound: Bound) => Value | void;
}

const COMMON_VALUED =
  "erroraction=ea warningaction=wa errorvariable=ev outvariable=ov progressaction encoding";
const COMMON_SWITCHES = "verbose=vb debug=db whatif=wi confirm=cf";

function resolve(written: string, declared: string[]): string | undefined {
  const word = written.toLowerCase();
  const spellings = declared.map((entry) => entry.split("="));
  const exact = spellings.find((all) => all.includes(word));
  const prefixed = spellings.filter(([name]) => name!.startsWith(word));
  return (exact ?? (prefixed.length === 1 ? prefixed[0] : undefined))?.[0];
}

export interface Binding {
  values: Map<string, Value>;
  /** The positional arguments that no parameter took. */
  rest: Value[];
  /** Some parameter is not one of those declared. */
  isForeign: boolean;
}

export function bindArguments(
  args: Argument[],
  { positional = "", valued = "", switches = "" }: Omit<Cmdlet, "run">,
): Binding {
  const slots = names(positional.replace("...", ""));
  const own = [...slots, ...names(valued), ...names(switches)];
  const allSwitches = names(`${switches} ${COMMON_SWITCHES}`).map((entry) => entry.split("=")[0]);
  const values = new Map<string, Value>();
  const rest: Value[] = [];
  let isForeign = false;
  for (let index = 0; index < args.length; index++) {
    const { name, value } = args[index]!;
    const parameter =
      name && (resolve(name, own) ?? resolve(name, names(`${COMMON_VALUED} ${COMMON_SWITCHES}`)));
    if (name === undefined) rest.push(value!);
    else if (!parameter) isForeign = true;
    else if (value) values.set(parameter, value);
    else if (allSwitches.includes(parameter) || args[index + 1]?.name !== undefined)
      values.set(parameter, truthValue(true));
    else values.set(parameter, args[++index]?.value ?? truthValue(true));
  }
  for (const slot of slots.map((entry) => entry.split("=")[0]!)) {
    if (values.has(slot) || (slot === "path" && values.has("literalpath")) || !rest.length) continue;
    const takesAll = names(positional).includes(`${slot}...`) && rest.length > 1;
    values.set(slot, takesAll ? { texts: rest.splice(0).flatMap(({ texts }) => texts) } : rest.shift()!);
  }
  return { values, rest, isForeign };
}

export function boundTo(step: Step, values: Map<string, Value>): Bound {
  return {
    ...step,
    get: (parameter) => values.get(parameter),
    texts: (parameter) => values.get(parameter)?.texts ?? [],
    // An unknown -WhatIf may be off, and an unknown -Recurse may be on.
    is: (parameter) => values.has(parameter) && (truthOf(values.get(parameter)!) ?? parameter !== "whatif"),
  };
}

/** A program's options for those of the parameters that are given: `{ query: "-Q" }`. */
export function asOptions({ texts }: Bound, options: Record<string, string>): string[] {
  return Object.entries(options).flatMap(([name, option]) => texts(name).flatMap((text) => [option, text]));
}
