/** A script's own functions. A body is read at each call, when its arguments are known. */
import { bind } from "./bindings.ts";
import { endOfBody, MAX_STEPS, readUntil } from "./blocks.ts";
import { readGroup } from "./expressions.ts";
import type { Reader } from "./reader.ts";
import { either, NEW_NAME, roughly, UNKNOWN_VALUE, type Value } from "./values.ts";

export interface Definition {
  /** The places of its first parameter, and of its body. */
  parameters: number;
  start: number;
  end: number;
  isCalled?: boolean;
  /** It was given to other code, which may call it with any arguments. */
  isHandedOn?: boolean;
  isRunning?: boolean;
  isSpent?: boolean;
}

/** Takes the parameters and the body that come next as the function `name`, if that is what they are. */
export function define(reader: Reader, name: string | undefined, isArrow: boolean): boolean {
  const { position, definitions, language } = reader;
  reader.accept("async");
  const isBracketed = reader.sees(0, "(");
  const parameters = reader.position + Number(isBracketed);
  reader.position = isBracketed ? reader.endOfGroup() + 1 : parameters + 1;
  // The type of the result.
  if (!language.indents && reader.sees(0, ":")) reader.position = reader.find("{", "=>", "\n", ";");
  const hasBody = isArrow ? reader.accept("=>") : isBracketed && (language.indents || reader.sees(0, "{"));
  // Two classes may each have a method of one name.
  if (!name || !hasBody || (definitions.get(name)?.parameters ?? parameters) !== parameters) {
    reader.position = position;
    return false;
  }
  const end = endOfBody(reader);
  if (!definitions.has(name)) definitions.set(name, { parameters, start: reader.position, end });
  reader.variables.delete(name);
  reader.position = end;
  return true;
}

/**
 * JavaScript and PHP may call a function above its declaration. An `async function main()` is left for the end,
 * since it may go on after the constants below its call are set.
 */
function defineAhead(reader: Reader, end: number): void {
  const { position } = reader;
  while (reader.position < end) {
    const isLeft = reader.sees(-1, "async") && reader.sees(3, ")");
    if (!isLeft && reader.accept("function")) define(reader, reader.takeName(), false);
    else reader.position++;
  }
  reader.position = position;
}

export function callDefinition(reader: Reader, definition: Definition, given = UNKNOWN_VALUE): Value {
  const { variables, position, returned, script, tokens, language } = reader;
  const { parameters, start, end, isRunning } = definition;
  // A function that calls itself is followed down a tree of folders. Any other recursion is read once more.
  const [path = ""] = given.texts;
  if (isRunning && path.endsWith(NEW_NAME)) return UNKNOWN_VALUE;
  const goesOn = !isRunning || (reader.depth < 100 && script.call.kindOf(path) === "folder");
  if (!goesOn || script.steps > 2 * MAX_STEPS) {
    if (definition.isSpent) return UNKNOWN_VALUE;
    [definition.isSpent, given] = [true, UNKNOWN_VALUE];
  }
  definition.isCalled = true;
  definition.isRunning = true;
  let last = UNKNOWN_VALUE;
  const outer = variables.watch(() => {
    reader.position = parameters;
    bind(reader, reader.findBefore(start), given);
    reader.position = start;
    reader.returned = [];
    defineAhead(reader, end);
    last = readUntil(reader, end);
  });
  const result = either(reader.returned.length > 0 ? reader.returned : [last]);
  // What it assigns is its own, unless Python has `global` or JavaScript has no declaration.
  for (let at = start; at < end; at++) {
    const isShared = language.indents ? /^(?:global|nonlocal)$/ : /^[\n;{)]$/;
    if (isShared.test(tokens[at - 1]!.text) && (language.indents || tokens[at + 1]?.text === "="))
      outer.delete(tokens[at]!.text);
  }
  variables.restore(outer);
  definition.isRunning = isRunning;
  Object.assign(reader, { position, returned });
  return roughly(result);
}

/** A function that no plain call reaches may still run, as a method or a callback. */
export function readScript(reader: Reader): void {
  const { tokens, skipped, definitions } = reader;
  defineAhead(reader, tokens.length);
  readGroup(reader);
  const [live, dead] = [new Map<string, number>(), new Set<string>()];
  tokens.forEach(({ text }, place) =>
    skipped.has(place) ? dead.add(text) : live.set(text, (live.get(text) ?? 0) + 1),
  );
  for (const [name, definition] of definitions) {
    // Beside its definition, it is named only in code that does not run.
    const isOnlySkipped = dead.has(name) && !(live.get(name)! > 1);
    if (definition.isHandedOn || !(definition.isCalled || isOnlySkipped)) callDefinition(reader, definition);
  }
}
