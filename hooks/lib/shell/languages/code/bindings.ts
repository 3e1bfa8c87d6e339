/** The forms that give a name its meaning: assignments, imports and lists of parameters. */
import { names } from "../../words.ts";
import { readIf, readLoop } from "./blocks.ts";
import { readExpression } from "./expressions.ts";
import { define } from "./functions.ts";
import { propertyOf } from "./library.ts";
import type { Reader } from "./reader.ts";
import { add, append, itemsOf, listOf, roughly, UNKNOWN_VALUE, type Value } from "./values.ts";

export const PREFIXES = names("await new const let var my our with async");

/** Gives each target up to `end`, as in `a, (b, c), d: int = 1, *rest`, its part of `value`. */
export function bind(reader: Reader, end: number, value = UNKNOWN_VALUE): void {
  const isObject = reader.sees(-1, "{");
  for (let index = 0; reader.position < end; index++) {
    const next = reader.findBefore(end, ",");
    reader.accept("\n");
    const isRest = reader.accept("*", "...");
    const key = reader.takeName();
    // `{ rmSync: remove }` gives a property another name.
    const name = isObject && reader.accept(":") ? reader.takeName() : key;
    const start = reader.position;
    let part = isRest
      ? listOf(itemsOf(value).slice(index))
      : (value.fields?.get(key!) ?? value.items?.[index]);
    reader.position = reader.findBefore(next, "=") + 1;
    // A default counts for sure only if the arguments are known.
    if (reader.position < next)
      part ??= value.items ? readExpression(reader) : roughly(readExpression(reader));
    reader.position = start;
    if (isObject) part ??= propertyOf(value.name === "Path" ? value : undefined, key!, reader.script);
    // What is not known to be a list may be in any of the targets.
    part ??= value.items || value.fields ? UNKNOWN_VALUE : value;
    if (name) reader.variables.set(name, part);
    else if (reader.accept("(", "[", "{")) bind(reader, reader.find(), part);
    reader.position = next + 1;
  }
  reader.position = end;
}

/** Binds the targets at `start`, of which there may be one or several, and comes back. */
export function assign(reader: Reader, start: number, end: number, value: Value): void {
  const { position } = reader;
  reader.position = start;
  // A comma after a colon belongs to a type, as in `a: Record<string, string>`.
  const areSeveral = reader.findBefore(end, ",") < reader.findBefore(end, ":");
  bind(reader, end, areSeveral ? value : listOf([value]));
  reader.position = position;
}

/** `a = 1`, and at the start of a statement also `a: int = 1`, `a, b = 1, 2` and `const [a, b] = pair`. */
export function readAssignment(reader: Reader): boolean {
  const { position: start, variables } = reader;
  const { text } = reader.token() ?? {};
  const isName = reader.token()?.kind === "name";
  const isDeclared = reader.sees(-1, "const", "let");
  const isStatement = reader.language.indents && (!start || reader.sees(-1, "\n", ";"));
  const isCompound = (isDeclared || (isStatement && reader.sees(1, ":", ","))) && text !== "else";
  if (isCompound) reader.position = reader.find("=", "\n", ";");
  else if (reader.sees(0, "{", "[")) reader.position = reader.endOfGroup() + 1;
  else if (isName) reader.position++;
  const end = reader.position;
  const operator = end > start && reader.accept("=", "<-", "+=", ".=");
  if (!operator) {
    reader.position = start;
    return false;
  }
  reader.accept("\n");
  if (define(reader, text!, true)) return true;
  const values = [readExpression(reader)];
  while (isStatement && reader.accept(",")) values.push(readExpression(reader));
  const value = values[1] ? listOf(values) : values[0]!;
  const old = variables.get(text!);
  // Unseen code may have changed an object's properties, and a loop that is not followed may add to a text many times.
  if (!/^[+.]/.test(operator)) assign(reader, start, end, text === "{" ? UNKNOWN_VALUE : value);
  else if (old?.items) append(old, [...itemsOf(value)]);
  else variables.set(text!, add(old, value.items && value));
  return true;
}

function readImports(reader: Reader): void {
  const module = reader.takeName();
  if (!reader.accept("import")) return;
  for (let imported = reader.takeName(); imported; imported = reader.accept(",") && reader.takeName()) {
    const name = (reader.accept("as") && reader.takeName()) ?? imported;
    reader.variables.set(name, { ...UNKNOWN_VALUE, name: `${module}.${imported}` });
  }
}

/** Reads a callback that is written in place, whose parameters end at `end`. Gives what it returns. */
export function readCallback(reader: Reader, end: number): Value {
  const shadowed = reader.variables.watch(() => bind(reader, end, listOf([reader.element])));
  reader.accept(")");
  reader.accept("=>", ":");
  reader.accept("\n");
  const result = readExpression(reader);
  // If the body was not understood to its end, the rest of it still needs the parameters.
  if (reader.sees(0, ")", ",", "\n")) reader.variables.restore(shadowed);
  return result;
}

/** Reads what `name`, just taken, begins. */
export function readName(reader: Reader, name: string): Value {
  // In Python, `new` is a name like any other.
  if (PREFIXES.includes(name) && !(reader.language.indents && reader.variables.has(name)))
    return readExpression(reader);
  if (name === "return" || name === "yield") reader.returned.push(readExpression(reader));
  else if (name === "for" || name === "foreach") readLoop(reader);
  else if (name === "if") readIf(reader);
  else if (!reader.language.keywords.includes(name))
    return reader.variables.get(name) ?? propertyOf(undefined, name, reader.script);
  else if (name === "from") readImports(reader);
  else if (name === "lambda") return readCallback(reader, reader.find(":", "{", "\n"));
  else if (!define(reader, reader.takeName(), false) && reader.accept("("))
    return readCallback(reader, reader.find());
  return UNKNOWN_VALUE;
}
