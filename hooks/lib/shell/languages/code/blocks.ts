/** Branches and loops. They are followed in Python and JavaScript, and elsewhere read once, as plain code. */
import { checkDeadline } from "../../../system/deadline.ts";
import type { Maybe } from "../../words.ts";
import { assign, PREFIXES } from "./bindings.ts";
import { readExpression } from "./expressions.ts";
import type { Reader } from "./reader.ts";
import { either, itemsOf, UNKNOWN_VALUE, type Value } from "./values.ts";

/** Past this many steps, the rest of a loop is one round. Past twice as many, each function is read once more. */
export const MAX_STEPS = 200_000;

/** Where the body ends that starts here. */
export function endOfBody(reader: Reader): number {
  if (reader.language.indents) return reader.endOfIndented(reader.indent());
  reader.accept("\n");
  return reader.sees(0, "{") ? reader.endOfGroup() + 1 : reader.find(";", "\n", "else");
}

/** Gives the last value. */
export function readUntil(reader: Reader, end: number): Value {
  let value = UNKNOWN_VALUE;
  while (reader.position < end) {
    const start = reader.position;
    value = readExpression(reader);
    if (reader.position === start) reader.position++;
  }
  return value;
}

/** Passes over code that does not run, and the bodies of the functions that it names. */
function skip(reader: Reader, start: number, end: number): void {
  const { skipped, definitions, tokens } = reader;
  for (let place = start; place < end; place++) {
    const definition = !skipped.has(place) && definitions.get(tokens[place]?.text ?? "");
    skipped.add(place);
    if (definition) skip(reader, definition.start, definition.end);
  }
  reader.position = end;
}

/** The answer counts only if the test was understood to its end. */
function readTest(reader: Reader, end: number): Maybe {
  const { truth } = readExpression(reader);
  if (reader.position === end) return truth;
  readUntil(reader, end);
  return undefined;
}

/** After code that may not run, a variable has its old value or its new one. */
function readUnsure({ variables }: Reader, read: () => unknown): void {
  checkDeadline();
  for (const [name, old] of variables.watch(read))
    variables.set(name, either([old, variables.get(name) ?? old]));
}

/** A statement that leaves, at the start of the branch or of a line, or after a `;` with no block opened before it. */
const LEAVES =
  /(?:^:?|\n)\{?(?:[^{:\n]*;)?(?:(?:continue|break|return|raise|throw) |(?:sys \.|process \.)?exit \()/;

/** Whether the branch from `start` to `end` leaves by a statement of its own, and not by a nested one. */
function leaves(reader: Reader, start: number, end: number): boolean {
  const body = reader.tokens.slice(start, end);
  const own = body.find(({ kind }) => kind === "line")?.indent ?? 0;
  // A line that is indented further gets a colon in front, as if a block opened there.
  const spelled = body.map(({ kind, text, indent = 0 }) =>
    indent > own ? "\n:" : kind === "name" ? `${text} ` : text,
  );
  return LEAVES.test(spelled.join(""));
}

export function readIf(reader: Reader): void {
  const { indents, blocks } = reader.language;
  if (!blocks) return;
  const indent = reader.indent();
  // As the whole body of a loop or a branch, it leaves only that.
  const isBody = reader.sees(-2, ")", "else", "do");
  let [isSettled, isSure, hasLeft] = [false, true, false];
  for (let word: string | undefined = "if"; word; word = reader.accept("elif", "else")) {
    let truth: Maybe = true;
    if (word !== "else" || reader.accept("if"))
      truth = readTest(reader, indents ? reader.find(":", "\n") : reader.endOfGroup() + 1);
    const end = endOfBody(reader);
    const start = reader.position;
    // It is not known where a body such as `while (a) {}` ends, so it is never passed over.
    if (!indents && !reader.sees(0, "{") && reader.findBefore(end, "{") < end) {
      truth = undefined;
      isSettled = isSure = false;
    }
    if (isSettled || truth === false) skip(reader, start, end);
    else if ((isSure &&= !!truth)) {
      hasLeft = leaves(reader, start, end);
      readUntil(reader, end);
    } else readUnsure(reader, () => readUntil(reader, end));
    isSettled ||= !!truth;
    const gap = reader.sees(0, ";") ? 1 : 0;
    const ahead = gap + Number(reader.sees(gap, "\n"));
    if (reader.sees(ahead, "elif", "else") && (!indents || reader.token()!.indent === indent))
      reader.position += ahead;
  }
  if (!hasLeft || isBody) return;
  // Only the rest of the same block is sure to be left out: the block may be a handler or a callback.
  const end = reader.endOfIndented(indent - 1);
  // JavaScript may have called a function that is declared further down.
  skip(reader, reader.position, indents ? end : reader.findBefore(end, "case", "default", "function"));
}

/** Does `round` from here for each item. With none it is done once, since unseen code may fill the list. */
export function eachRound(reader: Reader, list: Value, round: (item: Value) => Value[]): Value[] {
  const { position, script } = reader;
  const rest = itemsOf(list).toReversed();
  const results: Value[][] = [];
  do {
    reader.position = position;
    results.push(round((script.steps < MAX_STEPS && rest.pop()) || either(rest.splice(0))));
  } while (rest.length > 0);
  return results.flat();
}

/** `for x in xs`, `for (const x of xs)` and `for my $x (@xs)`. A loop with no variable sets `$_`. */
export function readLoop(reader: Reader, round?: () => Value[]): Value[] {
  const { indents, blocks } = reader.language;
  reader.accept("await");
  const isBracketed = !indents && reader.accept("(");
  reader.accept(...PREFIXES);
  const start = reader.position;
  const end = blocks || isBracketed ? reader.find("in", "of", "\n") : reader.find("in", "(", "\n", ";");
  reader.position = end;
  if (!reader.accept("in", "of") && !reader.sees(0, "(")) {
    reader.position = start;
    reader.variables.set("$_", readExpression(reader));
    return [];
  }
  const source = readExpression(reader, 0);
  if (!blocks || !(round || reader.accept(":", ")"))) {
    assign(reader, start, end, either(itemsOf(source)));
    return [];
  }
  if (round)
    return eachRound(reader, source, (item) => {
      // The variable of a comprehension is its own.
      const shadowed = reader.variables.watch(() => assign(reader, start, end, item));
      const items = round();
      reader.variables.restore(shadowed);
      return items;
    });
  const last = endOfBody(reader);
  const mayBreak = reader.tokens.slice(reader.position, last).some(({ text }) => text === "break");
  return eachRound(reader, source, (item) => {
    const read = (): void => {
      assign(reader, start, end, item);
      readUntil(reader, last);
    };
    if (mayBreak) readUnsure(reader, read);
    else read();
    reader.position = last;
    return [];
  });
}

/** The items of `[f(x) for x in xs if g(x)]` from a clause on. `f(x)` is at `start`. */
export function readClauses(reader: Reader, start: number): Value[] {
  if (reader.accept("for")) return readLoop(reader, () => readClauses(reader, start));
  if (reader.accept("if"))
    return readTest(reader, reader.find("for", "if")) === false ? [] : readClauses(reader, start);
  reader.position = start;
  return [readUntil(reader, reader.find("for"))];
}
