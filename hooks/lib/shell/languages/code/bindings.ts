/** The forms that give a name its meaning: assignments, loops, imports, parameters and filters. */
import { basename } from "node:path";
import { isKnown, names } from "../../words.ts";
import { readExpression } from "./expressions.ts";
import { define } from "./functions.ts";
import { propertyOf } from "./library.ts";
import { endOfGroup, type Reader, type Token } from "./reader.ts";
import { union, UNKNOWN_VALUE, type Value } from "./values.ts";

/** A condition by which a script picks files out of a listing, such as `name.endswith(".log")`. */
export interface Filter {
  variable: string;
  keep: (texts: string[]) => string[];
  /** The place of the token after the test. */
  end: number;
}

const TESTS: [shape: RegExp, length: number, passes: (name: string, text: string) => boolean][] = [
  [/^\. ends[wW]ith \( " \) (?:[:)\]]|and|&&)$/, 6, (name, text) => name.endsWith(text)],
  [
    /^\. starts[wW]ith \( " \) (?:[:)\]]|and|&&)$/,
    6,
    (name, text) => [name, basename(name)].some((each) => each.startsWith(text)),
  ],
  [/^===? " (?:[:)\]]|and|&&)$/, 3, (name, text) => basename(name) === text],
];

/** Only a plain test counts. Any other condition is taken to let everything through. */
export function filterAt(tokens: Token[], start: number): Filter | undefined {
  for (const [shape, length, passes] of TESTS) {
    const test = tokens.slice(start + 1, start + 1 + length);
    const [text, embedded] = test.find((token) => token.kind === "string")?.parts ?? [];
    if (embedded !== undefined || !shape.test(test.map((token) => token.text || '"').join(" "))) continue;
    const keep = (texts: string[]): string[] => texts.filter((name) => !isKnown(name) || passes(name, text!));
    return { variable: tokens[start]!.text, keep, end: start + length };
  }
  return undefined;
}

/** Where the branch ends whose condition ends at or after `start`. Undefined if the condition has an "or". */
export function endOfBranch(tokens: Token[], start: number, isBracketed: boolean): number | undefined {
  const find = (from: number, test: (token: Token, next?: Token) => boolean): number => {
    while (from < tokens.length && !test(tokens[from]!, tokens[from + 1])) from++;
    return from;
  };
  const body =
    1 + (isBracketed ? endOfGroup(tokens, start) : find(start, ({ text }) => /^[:\n]$/.test(text)));
  if (tokens.slice(start, body).some(({ text }) => text === "or" || text === "||")) return undefined;
  const first = tokens[body];
  if (first?.text === "{") return endOfGroup(tokens, body + 1);
  if (first?.kind !== "line") return find(body, ({ text }) => /^(?:[\n;]|else)$/.test(text));
  if (isBracketed) return find(body + 1, ({ text }) => /^[\n;]$/.test(text));
  return find(
    body,
    (token, next) =>
      token.kind === "line" && token.indent < Math.max(first.indent, 1) && next?.kind !== "line",
  );
}

const PREFIXES = names("await new const let var my our return yield with");

/** `for x in xs`, `for (const x of xs)` and `for my $x (@xs)`. A loop with no variable sets `$_`. */
export function readLoop(reader: Reader): void {
  const start = reader.position;
  const isBracketed = reader.accept("(");
  reader.accept(...PREFIXES);
  const declared = [reader.takeName()];
  while (reader.accept(",")) declared.push(reader.takeName());
  if (!declared[0] || !(reader.accept("in", "of") || (!isBracketed && reader.sees(0, "(")))) {
    reader.position = start;
    reader.variables.set("$_", readExpression(reader));
    return;
  }
  const source = readExpression(reader);
  for (const [index, name = ""] of declared.entries()) {
    const value = declared.length > 1 ? source.fields?.get(String(index)) : source;
    reader.variables.set(name, value ?? UNKNOWN_VALUE);
  }
  if (isBracketed) reader.accept(")");
}

/** Up to the token at `end`, the filter's variable holds only what passes it. */
function narrow({ variables, narrowed }: Reader, filter: Filter, end: number | undefined): void {
  const value = variables.get(filter.variable);
  if (!value || end === undefined) return;
  variables.set(filter.variable, { ...value, texts: filter.keep(value.texts) });
  narrowed.push({ end, variable: filter.variable, value });
}

export function leaveBranches({ variables, narrowed, position }: Reader): void {
  while (position >= (narrowed.at(-1)?.end ?? Infinity)) {
    const { variable, value } = narrowed.pop()!;
    variables.set(variable, value);
  }
}

/** In `[f(x) for x in xs]` the loop comes after what it governs, so it is read ahead. */
export function bindComprehension(reader: Reader): boolean {
  const { tokens, position: start } = reader;
  reader.position = endOfGroup(tokens, start, "for");
  const isComprehension = reader.accept("for") !== undefined;
  if (isComprehension) {
    readLoop(reader);
    const filter = reader.accept("if") && filterAt(tokens, reader.position);
    const end = endOfGroup(tokens, reader.position, "or");
    if (filter && tokens[end]?.text !== "or") narrow(reader, filter, end);
  }
  reader.position = start;
  return isComprehension;
}

function readCondition(reader: Reader): void {
  const isBracketed = reader.sees(0, "(");
  const filter = filterAt(reader.tokens, reader.position + Number(isBracketed));
  if (filter) narrow(reader, filter, endOfBranch(reader.tokens, filter.end, isBracketed));
}

function readImports(reader: Reader): void {
  const module = reader.takeName();
  if (!reader.accept("import")) return;
  for (let imported = reader.takeName(); imported; imported = reader.accept(",") && reader.takeName()) {
    const name = (reader.accept("as") && reader.takeName()) ?? imported;
    reader.variables.set(name, { ...UNKNOWN_VALUE, name: `${module}.${imported}` });
  }
}

function readParameters(reader: Reader): void {
  reader.accept("(");
  for (; reader.token() && !reader.sees(0, ")", "]", "}", ":", "{", "\n", ";"); reader.position++) {
    reader.variables.set(reader.token()!.text, reader.element);
  }
  reader.accept(")");
}

function readFunction(reader: Reader): void {
  const name = reader.takeName();
  // Two classes may each have a method of one name.
  if (name && !reader.definitions.has(name) && reader.sees(0, "(") && define(reader, name, false)) return;
  readParameters(reader);
}

/** Reads what `name`, just taken, begins. */
export function readName(reader: Reader, name: string): Value {
  const { variables } = reader;
  if (PREFIXES.includes(name)) return readExpression(reader);
  // `a =>`, `(a) =>` or `(a, b) =>`.
  const closer = reader.sees(0, ",") ? 2 : 0;
  const isParameter = reader.sees(0, "=>") || (reader.sees(closer, ")") && reader.sees(closer + 1, "=>"));
  const isKeyword = reader.language.keywords.includes(name);
  if (name === "for" || name === "foreach") readLoop(reader);
  else if (name === "if") readCondition(reader);
  else if (isKeyword && name === "from") readImports(reader);
  else if (isKeyword) (name === "lambda" ? readParameters : readFunction)(reader);
  else if (isParameter) variables.set(name, reader.element);
  else if (reader.accept("=", "<-")) {
    if (reader.definitions.has(name) || !define(reader, name, true))
      variables.set(name, readExpression(reader));
  } else if (reader.accept("+=", ".="))
    variables.set(name, { texts: union([readExpression(reader), UNKNOWN_VALUE]) });
  else return variables.get(name) ?? propertyOf(undefined, name, reader.script);
  return UNKNOWN_VALUE;
}
