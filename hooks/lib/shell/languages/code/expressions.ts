/**
 * Reads a script in any of the languages, from top to bottom, and performs each call that the library
 * knows. It follows names, strings and lists, passes over any other syntax, and takes every branch
 * whose test it cannot answer.
 */
import { joinAnswers, names, not, UNKNOWN } from "../../words.ts";
import { readAssignment, readCallback, readName } from "./bindings.ts";
import { eachRound, readClauses, readLoop, readUntil } from "./blocks.ts";
import { callDefinition, readScript } from "./functions.ts";
import { callLibrary, findCall, propertyOf } from "./library.ts";
import { CLOSERS, Reader, type Token } from "./reader.ts";
import {
  add,
  answer,
  asText,
  compare,
  either,
  exactly,
  itemsOf,
  joinPaths,
  joinValues,
  listOf,
  roughly,
  UNKNOWN_VALUE,
  type Value,
} from "./values.ts";

const MAX_DEPTH = 200;
const ITERATES = /\.(?:forEach|map|flatMap|filter|each|select|reject)$/;
/** A test for an ending, such as `/\.(jsx?|map)$/`. Any other pattern might take long to run. */
const ENDING = /^\/(?=.{0,40}$)((?:\\\.|\w\??|\((?:\w\??|\|)+\))+\$)\/$/;
/** From the loosest to the tightest. The language's own operator for joining strings goes with the last. */
const OPERATORS = ["|| ?? or", "&& and", "== === != !== in not", "/ % as"].map(names);

interface Group {
  items: Value[];
  fields: Map<string, Value>;
}

/** `name:` in any brackets, `name=` in a call, or the bare name in `{ name }`. */
function readKey(reader: Reader, closer: string | undefined): string | undefined {
  const { parts, kind, text } = reader.token()!;
  const key = closer && (kind === "name" ? text : parts?.[0]);
  if (key && (reader.sees(1, ":") || (closer === ")" && reader.sees(1, "=")))) reader.position += 2;
  else if (closer !== "}" || parts || reader.language.indents || !reader.sees(1, ",", "}")) return undefined;
  return key;
}

/** Everything up to `closer`, or without one to the end of the script. */
export function readGroup(reader: Reader, closer?: string): Group {
  const group: Group = { items: [], fields: new Map() };
  const { position } = reader;
  const clause = closer && reader.language.indents && reader.find("for");
  if (clause && reader.tokens[clause]?.text === "for") {
    const end = reader.find();
    reader.position = clause;
    const items = readClauses(reader, position);
    group.items = closer === ")" ? [listOf(items)] : items;
    reader.position = end;
  }
  while (reader.token() && !(closer && reader.accept(closer))) {
    const start = reader.position;
    const isSpread = reader.accept("*", "...");
    const key = !isSpread && readKey(reader, closer);
    const value = readExpression(reader);
    if (reader.position === start) reader.position++;
    else if (key) group.fields.set(key, value);
    else group.items.push(...(isSpread ? itemsOf(value) : [value]));
  }
  return group;
}

function readString(reader: Reader, { parts = [], kind }: Token): Value {
  const { language, script } = reader;
  const embedded = (code: string): Value => readExpression(new Reader(code, language, script, reader));
  const text = (parts.length > 1 ? asText : exactly)(
    joinValues(parts.map((part, index) => (index % 2 ? embedded(part) : { texts: [part] }))),
  );
  if (kind === "string") return text;
  return callLibrary(kind === "words" ? "String.split" : "system", script, [text]);
}

/** Whether the rest of these brackets is a plain list of strings. */
const holdsOnlyStrings = (reader: Reader): boolean =>
  reader.tokens.slice(reader.position, reader.find()).every(({ text }) => /^[,\n]?$/.test(text));

function readBraces(reader: Reader): Value {
  if (reader.accept("}")) return { texts: [] };
  const isExact = holdsOnlyStrings(reader);
  const { items, fields } = readGroup(reader, "}");
  // Python's set.
  if (reader.language.indents && fields.size === 0) return { ...listOf(items), isExact };
  return { ...UNKNOWN_VALUE, fields };
}

function readHead(reader: Reader): Value | undefined {
  if (readAssignment(reader)) return UNKNOWN_VALUE;
  if (reader.sees(1, "=>") && reader.token()!.kind === "name")
    return readCallback(reader, reader.position + 1);
  // The parameter of a Ruby block.
  if (reader.sees(0, "|") && reader.sees(2, "|")) {
    reader.variables.set(reader.token(1)!.text, reader.element);
    reader.position += 3;
    return UNKNOWN_VALUE;
  }
  if (reader.accept("{")) return readBraces(reader);
  const opener = reader.accept("(", "[");
  if (opener) {
    const end = reader.find();
    if (reader.tokens[end + 1]?.text === "=>") return readCallback(reader, end);
    const isExact = holdsOnlyStrings(reader);
    const { items } = readGroup(reader, CLOSERS[opener]);
    return opener === "(" && items.length === 1 && !reader.sees(-2, ",")
      ? items[0]
      : { ...listOf(items), isExact };
  }
  const negation = reader.accept("!", "not");
  if (negation) return answer(not(readExpression(reader, negation === "!" ? 4 : 2).truth));
  const token = reader.token();
  if (!token || token.kind === "line" || token.kind === "symbol") return undefined;
  reader.position++;
  if (token.parts) return readString(reader, token);
  if (token.kind === "name") return readName(reader, token.text);
  const ending = ENDING.exec(token.text)?.[1];
  if (ending) return { ...exactly([ending]), name: "RegExp" };
  return { texts: [/^\d+$/.test(token.text) ? token.text : UNKNOWN], name: "Literal" };
}

function readBareArguments(reader: Reader): Group {
  const items: Value[] = [];
  const kind = reader.token()?.kind ?? "line";
  // Perl's `unlink for @files` works on `$_`, which the loop after it has yet to set.
  if (reader.accept("for", "foreach")) {
    readLoop(reader);
    items.push(reader.variables.get("$_") ?? UNKNOWN_VALUE);
  } else if (kind !== "symbol" && kind !== "line" && !reader.sees(0, "if", "unless", "or", "do", "end")) {
    do items.push(readExpression(reader));
    while (reader.accept(","));
  }
  return { items, fields: new Map() };
}

function perform(reader: Reader, callee: string, { items, fields }: Group): Value {
  const { language, script, definitions } = reader;
  const definition = definitions.get(callee);
  const isCode = callee === "eval" || (callee === "exec" && language.indents);
  if (definition) return callDefinition(reader, definition, { ...listOf(items), fields });
  for (const { name = "" } of [...items, ...fields.values()]) {
    const callback = definitions.get(name);
    if (callback) callback.isHandedOn = true;
  }
  if (isCode) readScript(new Reader(items[0]?.texts[0] ?? "", language, script, reader));
  return isCode || language.harmless?.includes(callee)
    ? UNKNOWN_VALUE
    : callLibrary(callee, script, items, fields);
}

/** Performs the call of `callee` that follows, if one does. */
function readCall(reader: Reader, callee: string, owner: Value | undefined): Value | undefined {
  const isBare = reader.language.bareCalls && !reader.sees(0, "=", "=>", "::") && findCall(callee);
  const isTemplate = callee.endsWith("$") && reader.token()?.parts;
  const iterates = ITERATES.test(`.${callee}`);
  if (owner && iterates) reader.element = either(itemsOf(owner));
  if (!reader.sees(0, "(") && !isBare && !isTemplate) return undefined;
  const readArguments = (): Group =>
    reader.accept("(") ? readGroup(reader, ")") : readBareArguments(reader);
  if (!iterates) {
    const { items, fields } = readArguments();
    const isMethod = owner && /^(?:Path|String|List|RegExp)\.\w+$|^\.items$/.test(callee);
    return perform(reader, callee, { items: isMethod ? [owner, ...items] : items, fields });
  }
  const start = reader.position;
  // Python's `map` takes its list second, also as a method of a pool.
  const list = (!reader.language.indents && owner) || readArguments().items[1] || UNKNOWN_VALUE;
  reader.position = start;
  const results = eachRound(reader, list, (item) => {
    reader.element = item;
    const { items, fields } = readArguments();
    reader.element = UNKNOWN_VALUE;
    let [result = UNKNOWN_VALUE] = items;
    // A function given by name, as in `files.forEach(remove)` or `map(remove, files)`.
    if (result.name && !result.items && /^(?:[.,)])$/.test(reader.tokens[start + 2]?.text ?? ""))
      result = perform(reader, result.name, { items: [item], fields });
    if (/[mM]ap$/.test(callee)) return callee.endsWith("Map") ? itemsOf(result) : [result];
    return result.truth === false && items.length === 1 ? [] : [item];
  });
  return listOf(results);
}

/** `[key]`, or the `{key}` of Perl's `$ENV`. */
function readIndex(reader: Reader, owner: Value): string | undefined {
  const opener = reader.accept("[") ?? (owner.name === "$ENV" ? reader.accept("{") : undefined);
  if (!opener) return undefined;
  const bareword = reader.sees(1, "}") ? reader.takeName() : undefined;
  const isSlice = reader.tokens[reader.find(":")]?.text === ":";
  const { items } = readGroup(reader, CLOSERS[opener]);
  const key = bareword ?? items[0]?.texts[0] ?? UNKNOWN;
  return isSlice ? `${reader.sees(-2, ":") ? key : UNKNOWN}:` : key;
}

function readMember(reader: Reader): string | undefined {
  // TypeScript's `value!`.
  reader.accept("!");
  if (reader.token(1)?.kind !== "name" || reader.sees(0, reader.language.join)) return undefined;
  return reader.accept(".", "?.", "->", "::") && reader.takeName();
}

/** A value with its chain of members, indexes and calls. */
function readTerm(reader: Reader): Value | undefined {
  const start = reader.position;
  let value = readHead(reader);
  let changes = reader.changing.has(reader.tokens[start]?.text ?? "");
  // In the languages whose calls need no parentheses, a variable that holds a path is still no call.
  const isName = reader.position === start + 1 && value?.name === reader.token(-1)?.text;
  if (value?.name && (isName || reader.sees(0, "(")))
    value = readCall(reader, value.name, undefined) ?? value;
  while (value) {
    const owner: Value = value;
    const member = readMember(reader);
    const key = member ?? readIndex(reader, owner);
    if (key === undefined) break;
    changes ||= reader.changing.has(key);
    // The assignment may be in a branch or a callback, so the old value stays possible.
    if (owner.fields && reader.accept("="))
      owner.fields.set(key, either([readExpression(reader), owner.fields.get(key) ?? UNKNOWN_VALUE]));
    value = propertyOf(changes ? roughly(owner) : owner, key, reader.script);
    if (member) value = readCall(reader, value.name ?? "", owner) ?? value;
  }
  return value && changes ? roughly(value) : value;
}

function operate(left: Value, operator: string, right: Value): Value {
  if (operator === "/") return { texts: joinValues([left, right], joinPaths), name: "Path" };
  if (operator === "%") {
    const given = itemsOf(right);
    const parts = left.texts[0]?.split(/%[sdr]/) ?? [];
    return {
      texts: joinValues(
        parts.flatMap((part, index) => [
          ...(index ? [given[index - 1] ?? UNKNOWN_VALUE] : []),
          asText([part]),
        ]),
      ),
    };
  }
  if (/^[+.]/.test(operator)) return add(left, right);
  if (!OPERATORS[2]!.includes(operator))
    return {
      ...either([left, right]),
      truth: joinAnswers([left.truth, right.truth], !/^[&a]/.test(operator)),
    };
  const { truth } = compare(left, operator.includes("=") === !right.items ? right : UNKNOWN_VALUE);
  return answer(/^[!n]/.test(operator) ? not(truth) : truth);
}

function readOperations(reader: Reader, level: number): Value | undefined {
  const operators = OPERATORS[level];
  let value = operators ? readOperations(reader, level + 1) : readTerm(reader);
  while (value && operators) {
    const operator = reader.accept(...operators) ?? (level === 3 && reader.accept(reader.language.join));
    if (!operator) break;
    reader.accept("in", "\n");
    if (operator === "as") reader.variables.set(reader.takeName() ?? "", value);
    else value = operate(value, operator, readOperations(reader, level + 1) ?? UNKNOWN_VALUE);
  }
  return value;
}

/** With a `level`, it ends at any operator that is looser than those of that level. */
export function readExpression(reader: Reader, level?: number): Value {
  if (++reader.depth > MAX_DEPTH)
    throw new Error(`a script in the command is nested more than ${MAX_DEPTH} deep.`);
  reader.script.steps++;
  const { indents } = reader.language;
  let value = readOperations(reader, level ?? 0);
  // `test ? a : b`, or Python's `a if test else b`.
  if (value && level === undefined && reader.accept(indents ? "if" : "?")) {
    const middle = indents ? readUntil(reader, reader.find("else", "\n")) : readExpression(reader);
    const last = reader.accept(":", "else") ? readExpression(reader) : UNKNOWN_VALUE;
    value = either([indents ? value : middle, last]);
  }
  reader.depth--;
  return value ?? UNKNOWN_VALUE;
}
