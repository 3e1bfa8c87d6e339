/** Reads PowerShell statements. Source that PowerShell would refuse throws. */
import { readArgument, readClassName, readExpression, readOperation, readWord } from "./expressions.ts";
import { Cursor, type Expression, type Redirection, type Stage, type Statement } from "./syntax.ts";

const CONTROL = /(?:if|while|for|switch|do|try|trap|begin|process|end)(?=\s*[({[]|\s+-)/iy;
const CONTINUATIONS: Record<string, RegExp> = {
  if: /else(?:if)?\b/iy,
  try: /(?:catch|finally)\b/iy,
  do: /(?:while|until)\b/iy,
};
const STARTS_VALUE = /[$@("'[{,]|!|[-+]{1,2}[$\d(]|-(?:not|join|split)\b|\d[\d.]*(?:[kmgt]b)?(?![\w\\])/iy;
const STAGE_END = /[\r\n;|&)}]|$/y;

export function parsePowerShell(source: string): Statement[] {
  return readBody(new Cursor(source), "");
}

/** The statements up to and including `closer`, which is empty for the end of the source. */
export function readBody(cursor: Cursor, closer: ")" | "}" | ""): Statement[] {
  const body: Statement[] = [];
  for (;;) {
    cursor.skipLines();
    if (cursor.take(/;|&(?=[ \t]*(?:[\r\n;]|$))/y)) continue;
    if (cursor.done || cursor.peek(/[)}]/y)) {
      if ((cursor.take(/[)}]/y) ?? "") === closer) return body;
      cursor.fail(closer ? `expected ${closer}` : "unexpected closing bracket");
    }
    const after = cursor.take(/&&|\|\|/y);
    const statement = readStatement(cursor);
    body.push(after && statement.type === "pipeline" ? { ...statement, after } : statement);
  }
}

function readBlock(cursor: Cursor): Statement[] {
  return cursor.takeAfterLines(/\{/y) ? readBody(cursor, "}") : cursor.fail("expected {");
}

function readParameters(cursor: Cursor): Statement {
  const declarations: { name: string; fallback?: Expression }[] = [];
  while (!cursor.takeAfterLines(/\)/y)) {
    cursor.takeAfterLines(/,/y);
    do cursor.skipLines();
    while (readClassName(cursor) !== undefined);
    const name = cursor.expect(/\$\w+/y, "a parameter").slice(1).toLowerCase();
    declarations.push({ name, fallback: cursor.takeAfterLines(/=/y) ? readOperation(cursor) : undefined });
  }
  return { type: "parameters", declarations };
}

function readCases(cursor: Cursor): Statement[][] {
  const cases: Statement[][] = [];
  if (!cursor.takeAfterLines(/\{/y)) cursor.fail("expected {");
  while (!cursor.takeAfterLines(/\}/y)) {
    if (cursor.takeAfterLines(/;/y)) continue;
    cursor.skipLines();
    const value = readWord(cursor);
    cases.push(
      [{ type: "pipeline", stages: [{ type: "value", value, redirections: [] }] }],
      readBlock(cursor),
    );
  }
  return cases;
}

function readControl(cursor: Cursor, keyword: string): Statement {
  const heads: Statement[] = [];
  const branches: Statement[][] = [];
  const continuation = CONTINUATIONS[keyword];
  do {
    // A switch's options, or the types that a catch or trap handles.
    while (cursor.takeAfterLines(/-\w+|,?\s*\[[\w.]+\]/y));
    if (cursor.takeAfterLines(/\(/y)) heads.push(...readBody(cursor, ")"));
    if (keyword === "do" && branches.length) break;
    branches.push(...(keyword === "switch" ? readCases(cursor) : [readBlock(cursor)]));
  } while (continuation && cursor.takeAfterLines(continuation));
  return { type: "control", keyword, heads, branches };
}

/** Calls of methods are not followed, so each method counts as a branch that may run. */
function readClass(cursor: Cursor): Statement {
  const branches: Statement[][] = [];
  cursor.takeAfterLines(/\{/y);
  while (!cursor.takeAfterLines(/\}/y)) {
    if (cursor.takeAfterLines(/\{/y)) branches.push(readBody(cursor, "}"));
    else cursor.expect(/'[^']*'|"[^"]*"|[^{}'"]+/y, "}");
  }
  return { type: "control", keyword: "class", heads: [], branches };
}

function readKeywordStatement(cursor: Cursor): Statement | undefined {
  // A loop's label.
  cursor.take(/:\w+\s+/y);
  if (cursor.take(/(?:class|enum)\s+\w+[^{\n]*(?=\s*\{)/iy)) return readClass(cursor);
  if (cursor.take(/using\s+\w+\s.*/iy)) return { type: "parameters", declarations: [] };
  const control = cursor.take(CONTROL);
  if (control) return readControl(cursor, control.toLowerCase());
  if (cursor.take(/(?:\[CmdletBinding\([^)]*\)\]\s*)?param\s*\(/iy)) return readParameters(cursor);
  if (cursor.take(/foreach\s*\(\s*\$/iy)) {
    const variable = cursor.expect(/\w+(?=\s+in\b)/iy, "a variable and in").toLowerCase();
    cursor.take(/\s+in/iy);
    const source = readStatement(cursor);
    cursor.expect(/\s*\)/y, ")");
    return { type: "foreach", variable, source, body: readBlock(cursor) };
  }
  if (cursor.take(/(?:function|filter)\s+/iy)) {
    const name = cursor.expect(/[^\s({]+/y, "a name").toLowerCase();
    const parameters = cursor.takeAfterLines(/\(/y) ? [readParameters(cursor)] : [];
    return { type: "function", name, body: [...parameters, ...readBlock(cursor)] };
  }
  const keyword = cursor.take(/(?:return|throw|exit|break|continue)(?![\w.-])/iy)?.toLowerCase();
  if (!keyword) return undefined;
  if (keyword === "break" || keyword === "continue") cursor.take(/[ \t]+\w+/y);
  cursor.skipSpace();
  const heads = cursor.peek(STAGE_END) === undefined ? [readStatement(cursor)] : [];
  return { type: "control", keyword, heads, branches: [] };
}

function readRedirection(cursor: Cursor, redirections: Redirection[]): boolean {
  cursor.skipSpace();
  if (cursor.take(/[\d*]>&\d/y)) return true;
  const operator = cursor.take(/[\d*]?>>?/y);
  if (!operator) return false;
  cursor.skipSpace();
  redirections.push({
    append: operator.endsWith(">>"),
    errorsOnly: /^[2-6]/.test(operator),
    target: readWord(cursor),
  });
  return true;
}

function readStage(cursor: Cursor): Stage {
  const redirections: Redirection[] = [];
  cursor.skipLines();
  if (cursor.peek(STARTS_VALUE)) {
    const value = readExpression(cursor);
    while (readRedirection(cursor, redirections));
    return { type: "value", value, redirections };
  }
  cursor.take(/&\s*|\.(?:\s+|(?=[$"'({]))/y);
  const name = readWord(cursor);
  const args: Expression[] = [];
  for (;;) {
    if (readRedirection(cursor, redirections)) continue;
    if (cursor.peek(STAGE_END) !== undefined) return { type: "command", name, args, redirections };
    const verbatim = cursor
      .take(/--%[^\r\n|]*/y)
      ?.slice(3)
      .match(/"[^"]*"|\S+/g);
    if (verbatim) for (const word of verbatim) args.push({ type: "text", text: word.replaceAll('"', "") });
    else if (cursor.peek(STAGE_END) === undefined) args.push(readArgument(cursor));
  }
}

export function readStatement(cursor: Cursor): Statement {
  return cursor.nested(() => {
    cursor.skipLines();
    const statement = readKeywordStatement(cursor);
    if (statement) return statement;
    const first = readStage(cursor);
    const operator = first.type === "value" && cursor.take(/(?:[-+*/%]|\?\?)?=/y);
    if (operator) return { type: "assignment", target: first.value, operator, value: readStatement(cursor) };
    const stages = [first];
    while (cursor.takeAfterLines(/\|(?!\|)/y)) stages.push(readStage(cursor));
    return { type: "pipeline", stages };
  });
}
