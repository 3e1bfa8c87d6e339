/** A script's own functions. A body is read at each call, when its arguments are known. */
import { endOfBranch } from "./bindings.ts";
import { readExpression, readGroup } from "./expressions.ts";
import { endOfGroup, type Reader } from "./reader.ts";
import { UNKNOWN_VALUE, type Value } from "./values.ts";

export interface Definition {
  parameters: string[];
  /** The tokens of the body. */
  start: number;
  end: number;
  calls: number;
  isRunning?: boolean;
}

// Nested calls multiply, so a function is followed this often: the last time with unknown arguments.
const MAX_CALLS = 30;

/** Where the body ends that follows `start`, for the kinds of body whose end is plain to see. */
function endOfBody({ tokens, language }: Reader, start: number): number | undefined {
  const isArrow = tokens[start]?.text === "=>";
  const first = start + Number(isArrow);
  if (tokens[first]?.text === "{") return endOfGroup(tokens, first + 1) + 1;
  if (isArrow) return endOfGroup(tokens, first + 1, ";", "\n");
  return language.indents ? endOfBranch(tokens, start, false) : undefined;
}

/** Takes the parameters and the body that come next as the function `name`, if that is what they are. */
export function define(reader: Reader, name: string, isArrow: boolean): boolean {
  const { tokens, position } = reader;
  const start = 1 + (reader.sees(0, "(") ? endOfGroup(tokens, position + 1) : position);
  const end = isArrow === (tokens[start]?.text === "=>") ? endOfBody(reader, start) : undefined;
  if (end === undefined) return false;
  const parameters = tokens
    .slice(position, start)
    .filter(
      ({ kind }, index) =>
        kind === "name" && (index === 0 || /^[(,]$/.test(tokens[position + index - 1]!.text)),
    )
    .map(({ text }) => text);
  reader.definitions.set(name, { parameters, start, end, calls: 0 });
  reader.variables.delete(name);
  reader.position = end;
  return true;
}

export function callDefinition(
  reader: Reader,
  definition: Definition,
  args: Value[],
  fields?: Map<string, Value>,
): void {
  // A function that calls itself goes on to arguments that cannot be listed.
  if (definition.isRunning) definition.calls = Math.max(definition.calls, MAX_CALLS - 1);
  if (++definition.calls > MAX_CALLS) return;
  definition.isRunning = true;
  const { variables, position } = reader;
  // Whatever a function assigns in Python is its own.
  const own = [...definition.parameters, ...(reader.language.indents ? variables.keys() : [])];
  const outer = own.map((name) => [name, variables.get(name) ?? UNKNOWN_VALUE] as const);
  for (const [index, name] of definition.parameters.entries()) {
    const given = definition.calls < MAX_CALLS ? (args[index] ?? fields?.get(name)) : undefined;
    variables.set(name, given ?? UNKNOWN_VALUE);
  }
  for (reader.position = definition.start; reader.position < definition.end;) {
    const start = reader.position;
    readExpression(reader);
    if (reader.position === start) reader.position++;
  }
  definition.isRunning = false;
  for (const entry of outer) variables.set(...entry);
  reader.position = position;
}

/** A function that no plain call reaches may still run, as a method or a callback. */
export function readScript(reader: Reader): void {
  readGroup(reader);
  for (const definition of reader.definitions.values())
    if (!definition.calls) callDefinition(reader, definition, []);
}
