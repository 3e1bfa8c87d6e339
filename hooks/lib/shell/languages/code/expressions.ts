/**
 * Reads a script in any of the languages, from top to bottom, and performs each call that the library
 * knows. It follows names, strings and lists, passes over any other syntax, and takes every branch.
 */
import { names, UNKNOWN } from "../../words.ts";
import { bindComprehension, filterAt, leaveBranches, readLoop, readName } from "./bindings.ts";
import { callDefinition, readScript } from "./functions.ts";
import { callLibrary, findCall, propertyOf } from "./library.ts";
import { CLOSERS, Reader, type Token } from "./reader.ts";
import { joinPaths, joinValues, union, UNKNOWN_VALUE, type Value } from "./values.ts";

const MAX_DEPTH = 200;
const ITERATES = /\.(?:forEach|map|flatMap|filter|each|select|reject)$/;
const GIVES_OWNER = /\.(?:filter|select|sort|toString|trim|strip)$/;

interface Group {
  items: Value[];
  fields: Map<string, Value>;
}

/** `name:` in any brackets, or `name=` in a call. */
function readKey(reader: Reader, closer: string | undefined): string | undefined {
  const token = reader.token()!;
  if (!closer || !(reader.sees(1, ":") || (closer === ")" && reader.sees(1, "=")))) return undefined;
  const key = token.kind === "string" ? token.parts[0] : token.kind === "name" ? token.text : undefined;
  if (key) reader.position += 2;
  return key;
}

/** Everything up to `closer`, or without one to the end of the script. */
export function readGroup(reader: Reader, closer?: string): Group {
  const group: Group = { items: [], fields: new Map() };
  while (reader.token() && !(closer && reader.accept(closer))) {
    const start = reader.position;
    const key = readKey(reader, closer);
    const value = readExpression(reader);
    if (reader.position === start) reader.position++;
    else if (key) group.fields.set(key, value);
    else if (value.fields && !value.name) for (const entry of value.fields) group.fields.set(...entry);
    else group.items.push(value);
  }
  return group;
}

function readString(reader: Reader, { parts, use }: Token & { kind: "string" }): Value {
  const { language, script } = reader;
  const embedded = (code: string): Value => readExpression(new Reader(code, language, script, reader));
  const texts = joinValues(parts.map((part, index) => (index % 2 ? embedded(part) : { texts: [part] })));
  if (use === "command") return callLibrary("system", { script, args: [texts], fields: new Map() });
  return { texts: use === "words" ? texts.flatMap(names) : texts, name: "String" };
}

function readBraces(reader: Reader): Value {
  if (reader.accept("}")) return { texts: [] };
  const { fields } = readGroup(reader, "}");
  // `{ rmSync: remove } = ...` gives a function another name.
  for (const [key, { name = "" }] of reader.sees(0, "=") ? fields : []) {
    reader.variables.set(name, { ...UNKNOWN_VALUE, name: key });
  }
  return { ...UNKNOWN_VALUE, fields };
}

function readList(reader: Reader, closer: string): Value {
  const isComprehension = reader.language.indents && bindComprehension(reader);
  const { items } = readGroup(reader, closer);
  if (closer === ")" && items.length === 1) return items[0]!;
  return { texts: union(isComprehension ? items.slice(0, 1) : items), name: "List" };
}

function readHead(reader: Reader): Value | undefined {
  // The parameter of a Ruby block.
  if (reader.sees(0, "|") && reader.sees(2, "|")) {
    reader.variables.set(reader.token(1)!.text, reader.element);
    reader.position += 3;
    return UNKNOWN_VALUE;
  }
  const opener = reader.accept("(", "[", "{");
  if (opener) return opener === "{" ? readBraces(reader) : readList(reader, CLOSERS[opener]!);
  const token = reader.token();
  if (!token || token.kind === "line" || token.kind === "symbol") return undefined;
  reader.position++;
  if (token.kind === "string") return readString(reader, token);
  if (token.kind === "name") return readName(reader, token.text);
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
  if (definition) callDefinition(reader, definition, items, fields);
  else if (isCode) readScript(new Reader(items[0]?.texts[0] ?? "", language, script, reader));
  else if (!language.harmless?.includes(callee))
    return callLibrary(callee, { script, args: items.map(({ texts }) => texts), fields });
  return UNKNOWN_VALUE;
}

/** Performs the call of `callee` that follows, if one does. */
function readCall(reader: Reader, callee: string, owner: Value | undefined): Value | undefined {
  const isBare = reader.language.bareCalls && !reader.sees(0, "=", "=>", "::") && findCall(callee);
  const isTemplate = callee.endsWith("$") && reader.token()?.kind === "string";
  if (owner && ITERATES.test(callee)) reader.element = owner;
  if (!reader.sees(0, "(") && !isBare && !isTemplate) return undefined;

  const arrow = callee.endsWith(".filter") ? [2, 4].find((ahead) => reader.sees(ahead, "=>")) : undefined;
  const filter = arrow ? filterAt(reader.tokens, reader.position + arrow + 1) : undefined;
  const { items, fields } = reader.accept("(") ? readGroup(reader, ")") : readBareArguments(reader);
  reader.element = UNKNOWN_VALUE;
  if (owner && filter?.end === reader.position - 1) return { texts: filter.keep(owner.texts) };
  if (owner && GIVES_OWNER.test(callee)) return owner;
  // A function given by name, as in `files.forEach(remove)` or `map(remove, files)`.
  const [callback, list = owner] = items;
  if (list && callback?.name && ITERATES.test(`.${callee}`))
    return perform(reader, callback.name, { items: [list], fields });
  if (owner && /^List\.(?:append|push|extend)$/.test(callee)) owner.texts = union([owner, ...items]);
  const isMethod = owner && /^(?:Path|String)\.\w+$|^(?:List)?\.(?:unlink|\w+_text)$/.test(callee);
  return perform(reader, callee, { items: isMethod ? [owner, ...items] : items, fields });
}

/** `[key]`, or the `{key}` of Perl's `$ENV`. */
function readIndex(reader: Reader, owner: Value): string | undefined {
  const opener = reader.accept("[") ?? (owner.name === "$ENV" ? reader.accept("{") : undefined);
  if (!opener) return undefined;
  const bareword = reader.sees(1, "}") ? reader.takeName() : undefined;
  const { items } = readGroup(reader, CLOSERS[opener]);
  return bareword ?? (items[0]?.texts[0] ?? UNKNOWN) + (reader.sees(-2, ":") ? ":" : "");
}

function readMember(reader: Reader): string | undefined {
  if (reader.token(1)?.kind !== "name" || reader.sees(0, reader.language.join)) return undefined;
  return reader.accept(".", "?.", "->", "::") && reader.takeName();
}

/** A value with its chain of members, indexes and calls. */
function readTerm(reader: Reader): Value | undefined {
  const start = reader.position;
  let value = readHead(reader);
  // In the languages whose calls need no parentheses, a variable that holds a path is still no call.
  const isName = reader.position === start + 1 && value?.name === reader.token(-1)?.text;
  if (value?.name && (isName || reader.sees(0, "(")))
    value = readCall(reader, value.name, undefined) ?? value;
  while (value) {
    const owner: Value = value;
    const member = readMember(reader);
    const key = member ?? readIndex(reader, owner);
    if (key === undefined) break;
    value = propertyOf(owner, key, reader.script);
    if (member) value = readCall(reader, value.name ?? "", owner) ?? value;
  }
  return value;
}

function operate(left: Value, operator: string, right: Value): Value {
  if (operator === "/") return { texts: joinValues([left, right], joinPaths), name: "Path" };
  if (operator === "%") return { texts: left.texts.map((text) => text.replace(/%[sdr]/g, UNKNOWN)) };
  if (/^[+.]/.test(operator) && left.name !== "List") return { texts: joinValues([left, right]) };
  return { texts: union([left, right]), name: left.name };
}

export function readExpression(reader: Reader): Value {
  if (++reader.depth > MAX_DEPTH)
    throw new Error(`a script in the command is nested more than ${MAX_DEPTH} deep.`);
  leaveBranches(reader);
  let value = readTerm(reader);
  while (value) {
    const operator = reader.accept(reader.language.join, "/", "%", "||", "??", "or", "as");
    if (!operator) break;
    if (operator === "as") reader.variables.set(reader.takeName() ?? "", value);
    else value = operate(value, operator, readTerm(reader) ?? UNKNOWN_VALUE);
  }
  reader.depth--;
  return value ?? UNKNOWN_VALUE;
}
