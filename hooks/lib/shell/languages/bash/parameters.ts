/** `$name` and `${...}`. */
import { patternMatcher } from "../../patterns.ts";
import { assign, lookUp } from "../../scope.ts";
import { isKnown, UNKNOWN } from "../../words.ts";
import { type Expansion, expandPattern, expandText, visitSubstitutions } from "./expand.ts";
import type { Syntax } from "./parse.ts";
import { modified } from "./zsh.ts";

/** Matching tries every substring, which is too slow for a longer value. */
const MAX_MATCHED_LENGTH = 512;

export function parameterValues(name: string, { scope }: Expansion): string[] | undefined {
  // Scripts use these only to make a name unique, so any number will do.
  if (name === "$" || name === "RANDOM" || name === "BASHPID") return [String(process.pid)];
  if (name === "BASH_SOURCE") return lookUp(scope, name) ?? lookUp(scope, "0");
  if (!/^([@*#]|[1-9]\d*)$/.test(name)) return lookUp(scope, name);
  const args = lookUp(scope, "@") ?? [];
  if (name === "@" || name === "*") return args;
  if (args.includes(UNKNOWN) && (name === "#" || Number(name) > args.length)) return [UNKNOWN];
  return name === "#" ? [String(args.length)] : args.slice(Number(name) - 1, Number(name));
}

function remove(value: string, operator: string, matches: (text: string) => boolean): string {
  const fromStart = operator.startsWith("#");
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 2 ? value.length - step : step;
    const cut = fromStart ? length : value.length - length;
    const [head, tail] = [value.slice(0, cut), value.slice(cut)];
    if (matches(fromStart ? head : tail)) return fromStart ? tail : head;
  }
  return value;
}

function replace(value: string, operator: string, matches: (text: string) => boolean, by: string): string {
  for (let start = 0; start <= (operator === "/#" ? 0 : value.length); start++) {
    for (let end = value.length; end >= (operator === "/%" ? value.length : start); end--) {
      if ((end === start && !/[#%]/.test(operator)) || !matches(value.slice(start, end))) continue;
      const rest = value.slice(end);
      return value.slice(0, start) + by + (operator === "//" ? replace(rest, operator, matches, by) : rest);
    }
  }
  return value;
}

function applyDefault(
  name: string,
  values: string[] | undefined,
  { operator, operand }: Syntax.ParameterDefaultOperation,
  expansion: Expansion,
): string[] {
  const isEmpty = !values?.length || (operator.startsWith(":") && values.join("") === "");
  const other = expandText(operand, expansion);
  if (operator.endsWith("?")) return isEmpty ? [UNKNOWN] : values;
  if (operator.endsWith("+")) return isEmpty ? [] : [other];
  if (!isEmpty) return values;
  // `${X:-}` only keeps `set -u` quiet. It says nothing of whether X is set.
  if (values === undefined && other === "") return [UNKNOWN];
  if (operator.endsWith("=")) expansion.scope = assign(expansion.scope, name, [other]);
  return [other];
}

function transform(values: string[], operation: Syntax.ParameterOperation, expansion: Expansion): string[] {
  if (operation.type === "Remove" || operation.type === "Replace") {
    const pattern = expandPattern(
      operation.type === "Remove" ? operation.operand : operation.pattern,
      expansion,
    );
    const by = operation.type === "Replace" ? expandText(operation.replacement, expansion) : undefined;
    const matches = patternMatcher(pattern);
    return values.map((value) => {
      if (!isKnown(value + pattern) || value.length > MAX_MATCHED_LENGTH) return UNKNOWN;
      return by === undefined
        ? remove(value, operation.operator, matches)
        : replace(value, operation.operator, matches, by);
    });
  }
  visitSubstitutions(operation, expansion);
  if (operation.operator === "^^") return values.map((value) => value.toUpperCase());
  return operation.operator === ",," ? values.map((value) => value.toLowerCase()) : [UNKNOWN];
}

/** A list for `${name[@]}` and `${@}`, else one value at most. */
export function expandParameter(part: Syntax.ParameterExpansionPart, expansion: Expansion): string[] {
  const { parameter, prefix, operation } = part;
  // zsh's flags, as in `${(f)text}` and `${=text}`.
  if (parameter === "") {
    visitSubstitutions(part, expansion);
    return [UNKNOWN];
  }
  const isZsh = expansion.scope.options.includes("zsh");
  const index = part.index ? expandText(part.index, expansion) : isZsh ? "@" : "0";
  const isList = /^[@*]$/.test(index) || /^[@*]$/.test(parameter);
  const all = parameterValues(parameter, expansion);
  // zsh counts from 1.
  const position = Number(index) - Number(isZsh);
  const chosen = /^\d+$/.test(index) ? all?.slice(position, position + 1) : [UNKNOWN];
  const values = prefix ? [UNKNOWN] : isList ? all : chosen;
  const paths = operation?.type === "Slice" && modified(part.text, values ?? [UNKNOWN]);
  if (paths) return paths;
  if (operation?.type === "Default") return applyDefault(parameter, values, operation, expansion);
  return operation ? transform(values ?? [UNKNOWN], operation, expansion) : (values ?? [UNKNOWN]);
}
