/** Reads PowerShell's two kinds of value: expressions, and the arguments of a command. */
import { readBody, readStatement } from "./statements.ts";
import type { Cursor, Expression, Statement } from "./syntax.ts";

const VARIABLE = /\$(?:\{[^}]*\}|(?:\w+:(?=[\w?]))?[\w\u00c0-\uffff]+|[?$^])/y;
const NUMBER = /(?:0x[\da-f]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?|\.\d+)[dl]?(?:[kmgtp]b)?(?![a-z_\d])/iy;
const UNARY = /-(?:b?not|join|split)\b|\+\+|--|[-+!,]/iy;
const BINARY = /-[a-z]+|\.\.|\?\?(?!=)|(?:[-+/%]|\*(?!>))(?!=)|\?(?!\?)|:/iy;
const ESCAPES: Record<string, string> = {
  n: "\n",
  r: "\r",
  t: "\t",
  0: "\0",
  a: "\x07",
  b: "\b",
  f: "\f",
  v: "\v",
};

const text = (value: string): Expression => ({ type: "text", text: value });

function joined(parts: Expression[], bare = false): Expression {
  const texts = parts.flatMap((part) => (part.type === "text" ? part.text : []));
  return texts.length < parts.length
    ? { type: "template", parts }
    : { type: "text", text: texts.join(""), bare };
}

function readVariable(cursor: Cursor): Expression | undefined {
  const name = cursor.take(VARIABLE)?.replace(/^\$\{?(?:(?:script|global|local|using):)?|\}$/gi, "");
  return name === undefined ? undefined : { type: "variable", name: name.toLowerCase() };
}

/** An escape, a variable or a subexpression, inside a string or a bare word. */
function readExpansion(cursor: Cursor): Expression | undefined {
  const escaped = cursor.take(/`[^]/y)?.slice(1);
  if (escaped) return text(ESCAPES[escaped] ?? escaped);
  if (cursor.take(/\$\(/y)) return { type: "group", body: readBody(cursor, ")") };
  return readVariable(cursor);
}

function readExpandable(cursor: Cursor, end: RegExp, plain: RegExp): Expression {
  const parts: Expression[] = [];
  while (cursor.take(end) === undefined) {
    parts.push(readExpansion(cursor) ?? text(cursor.expect(plain, "a closing quote").replace(/^""$/, '"')));
  }
  return joined(parts);
}

function readString(cursor: Cursor): Expression | undefined {
  if (cursor.take(/@'[ \t]*(?=\r?\n)/y)) {
    return text(cursor.expect(/[^]*?\n'@/y, "'@ at the start of a line").replace(/^\r?\n|\r?\n?'@$/g, ""));
  }
  if (cursor.take(/@"[ \t]*\r?\n/y)) return readExpandable(cursor, /(?:\r?\n|(?<=\n))"@/y, /[^`$\r\n]+|[^]/y);
  if (cursor.take(/"/y)) return readExpandable(cursor, /"(?!")/y, /""|[^"`$]+|\$/y);
  const pieces: string[] = [];
  while (cursor.take(/'/y)) pieces.push(cursor.expect(/[^']*'/y, "a closing quote").slice(0, -1));
  return pieces.length ? text(pieces.join("'")) : undefined;
}

function readTable(cursor: Cursor): Expression {
  const entries: [Expression, Statement][] = [];
  while (!cursor.takeAfterLines(/\}/y)) {
    if (cursor.takeAfterLines(/;/y)) continue;
    cursor.skipLines();
    const name = cursor.take(/[\w-]+/y);
    const key = name ? text(name) : readOperand(cursor);
    if (!cursor.takeAfterLines(/=/y)) cursor.fail("expected =");
    entries.push([key, readStatement(cursor)]);
  }
  return { type: "table", entries };
}

function readPrimary(cursor: Cursor): Expression | undefined {
  if (cursor.take(/[$@]?\(/y)) return { type: "group", body: readBody(cursor, ")") };
  if (cursor.take(/@\{/y)) return readTable(cursor);
  if (cursor.take(/\{/y)) return { type: "block", body: readBody(cursor, "}") };
  return readString(cursor) ?? readVariable(cursor);
}

function readCallArguments(cursor: Cursor): Expression[] {
  const args: Expression[] = [];
  while (!cursor.takeAfterLines(/\)/y)) {
    cursor.takeAfterLines(/,/y);
    args.push(readOperation(cursor));
  }
  return args;
}

function readMembers(cursor: Cursor, owner: Expression): Expression {
  const name = cursor
    .take(/(?:\??\.|::)(?:\$?\w+|'[^']*'|"[^"]*")/y)
    ?.replace(/^[?.:]+/, "")
    .toLowerCase();
  const withMore = (value: Expression): Expression => cursor.nested(() => readMembers(cursor, value));
  if (name) {
    if (cursor.peek(/\{/y)) return withMore({ type: "member", owner, name, args: [readPrimary(cursor)!] });
    const args = cursor.take(/\(/y) ? readCallArguments(cursor) : undefined;
    return withMore({ type: "member", owner, name, args });
  }
  if (!cursor.take(/\[/y)) return owner;
  const index = readExpression(cursor);
  cursor.expect(/\s*\]/y, "]");
  return withMore({ type: "operation", operands: [owner, index], operators: ["[]"] });
}

/** `[Name]`, which may hold generic arguments or an attribute's. */
export function readClassName(cursor: Cursor): string | undefined {
  const start = cursor.position;
  if (!cursor.take(/\[/y)) return undefined;
  for (let open = 1; open > 0;) {
    const piece = cursor.expect(/'[^']*'|"[^"]*"|[^[\]'"]+|[[\]]/y, "]");
    open += Number(piece === "[") - Number(piece === "]");
  }
  return cursor.source
    .slice(start + 1, cursor.position - 1)
    .toLowerCase()
    .replace(/^system\./, "");
}

function readOperand(cursor: Cursor): Expression {
  return cursor.nested(() => {
    cursor.skipLines();
    const operator = cursor.take(UNARY);
    if (operator) return { type: "operation", operands: [readOperand(cursor)], operators: [operator] };
    const name = readClassName(cursor);
    if (name !== undefined) {
      const isCast = cursor.peek(/[ \t]*[$@("'[\d{]/y);
      return isCast ? readOperand(cursor) : readMembers(cursor, { type: "class", name });
    }
    const value = readMembers(cursor, readPrimary(cursor) ?? text(cursor.expect(NUMBER, "a value")));
    cursor.take(/\+\+|--/y);
    return value;
  });
}

export function readOperation(cursor: Cursor): Expression {
  const operands = [readOperand(cursor)];
  const operators: string[] = [];
  for (;;) {
    cursor.skipSpace();
    const operator = cursor.take(BINARY);
    if (!operator) return operators.length ? { type: "operation", operands, operators } : operands[0]!;
    operators.push(operator.toLowerCase());
    const takesList = /^-(?:f|[ic]?replace|(?:not)?in)$/i.test(operator);
    operands.push(takesList ? readList(cursor, readOperand) : readOperand(cursor));
  }
}

function readList(cursor: Cursor, readItem: (cursor: Cursor) => Expression): Expression {
  const items = [readItem(cursor)];
  while (cursor.take(/[ \t]*,/y)) {
    cursor.skipLines();
    items.push(readItem(cursor));
  }
  return items.length > 1 ? { type: "list", items } : items[0]!;
}

export function readExpression(cursor: Cursor): Expression {
  return readList(cursor, readOperation);
}

/** One word in argument mode, where quotes are optional and `$home\x` is a single path. */
export function readWord(cursor: Cursor): Expression {
  const parts: Expression[] = [];
  const first = readPrimary(cursor);
  if (first) {
    const value = readMembers(cursor, first);
    if (value.type !== "variable" || !cursor.peek(/[^\s;|&,(){}>]/y)) return value;
    parts.push(value);
  }
  let bare = true;
  while (cursor.peek(/(?!`\r?\n)[^\s;|&,(){}]/y)) {
    if (cursor.peek(/['"]/y)) bare = false;
    parts.push(
      readExpansion(cursor) ??
        (cursor.peek(/['"]/y) ? readString(cursor)! : text(cursor.take(/[^\s;|&,(){}'"`$]+|[^]/y)!)),
    );
  }
  return parts.length ? joined(parts, bare) : cursor.fail("expected an argument");
}

export function readArgument(cursor: Cursor): Expression {
  const splat = cursor.take(/@\w+(?![^\s;|)}])/y);
  if (splat) return { type: "variable", name: splat.slice(1).toLowerCase(), splat: true };
  const name = cursor.take(/-[a-z]\w*(?:(?![^\s;|&)}("'])(?!["'])|:)/iy)?.slice(1);
  if (!name) return readList(cursor, readWord);
  if (!name.endsWith(":")) return { type: "parameter", name };
  cursor.skipSpace();
  return { type: "parameter", name: name.slice(0, -1), value: readList(cursor, readWord) };
}
