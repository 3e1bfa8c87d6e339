/**
 * Reads a script in any of the languages, from top to bottom, and performs each call that the library
 * knows. It follows names, strings and lists. Conditions are not weighed: every branch is taken.
 */
import { names, UNKNOWN } from "../../words.ts";
import type { Language } from "./languages.ts";
import { callLibrary, isInLibrary, propertyOf } from "./library.ts";
import { type Token, tokenize } from "./tokens.ts";
import { combine, concatenate, joinPaths, type Script, union, UNKNOWN_VALUE, type Value } from "./values.ts";

const DEEPEST = 200;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const PREFIXES = new Set(names("await new const let var my our return yield with"));
const ITERATORS = /\.(?:forEach|map|flatMap|filter|each|select|reject)$/;

interface Group {
  items: Value[];
  fields: Map<string, Value>;
}

export function readScript(source: string, language: Language, script: Script): void {
  const variables = new Map<string, Value>();
  let tokens = tokenize(source, language);
  let position = 0;
  let depth = 0;
  /** What the parameter of the next callback stands for. */
  let element = UNKNOWN_VALUE;

  const next = (ahead = 0): string | undefined => tokens[position + ahead]?.text;
  const accept = (...texts: string[]): boolean => texts.includes(next()!) && ++position > 0;
  const takeName = (): string | undefined =>
    tokens[position]?.kind === "name" ? tokens[position++]!.text : undefined;

  function readGroup(closer?: string): Group {
    const group: Group = { items: [], fields: new Map() };
    while (position < tokens.length && !(closer && accept(closer))) {
      const start = position;
      const isField = next(1) === ":" || (closer === ")" && next(1) === "=");
      const key = isField && closer ? tokens[position]! : undefined;
      const field = key?.kind === "string" ? key.parts[0] : key?.kind === "name" && key.text;
      if (field) position += 2;
      const value = readExpression();
      if (field) group.fields.set(field, value);
      else if (value.fields) for (const entry of value.fields) group.fields.set(...entry);
      else if (position > start) group.items.push(value);
      if (position === start) position++;
    }
    return group;
  }

  function readString(token: Token & { kind: "string" }): Value {
    const outer = { tokens, position };
    const parts = token.parts.map((part, index) => {
      if (index % 2 === 0) return [part];
      [tokens, position] = [tokenize(part, language), 0];
      return readExpression().texts;
    });
    ({ tokens, position } = outer);
    const texts = combine(parts, concatenate);
    if (token.use === "command") return callLibrary("system", { script, args: [texts], fields: new Map() });
    return { texts: token.use === "words" ? texts.flatMap(names) : texts, name: "String" };
  }

  /** `for x in xs`, `for (const x of xs)`, `for my $x (@xs)` and `foreach ($xs as $x)`. */
  function readLoop(): void {
    const start = position;
    accept("(");
    while (PREFIXES.has(next()!)) position++;
    const declared = [takeName()];
    while (accept(",")) declared.push(takeName());
    const isBound = declared[0] && (accept("in", "of") || (next() === "(" && next(-2) !== "("));
    if (!isBound) position = start;
    const source = readExpression();
    for (const name of isBound ? declared : ["$_"])
      variables.set(name!, declared[1] ? UNKNOWN_VALUE : source);
    if (isBound && tokens[start]?.text === "(") accept(")");
  }

  /** In `[f(x) for x in xs]` the loop comes after what it governs, so it is read ahead. */
  function bindComprehension(): boolean {
    const start = position;
    for (let open = 0; open >= 0 && position < tokens.length; position++) {
      if (open === 0 && accept("for")) {
        readLoop();
        position = start;
        return true;
      }
      open += Number(/^[([{]$/.test(next()!)) - Number(/^[)\]}]$/.test(next()!));
    }
    position = start;
    return false;
  }

  function readName(name: string): Value {
    if (PREFIXES.has(name)) return readExpression();
    if (name === "for" || name === "foreach") readLoop();
    else if (name === "from" && next(1) === "import") {
      const module = takeName();
      for (position++; tokens[position]?.kind === "name"; accept(",")) {
        const imported = takeName()!;
        variables.set(accept("as") ? takeName()! : imported, {
          ...UNKNOWN_VALUE,
          name: `${module}.${imported}`,
        });
      }
    } else if (/^(?:def|function|sub|lambda)$/.test(name)) {
      if (name !== "lambda") variables.set(takeName() ?? "", UNKNOWN_VALUE);
      for (accept("("); position < tokens.length && !/^[):{\n;]$/.test(next()!); position++) {
        variables.set(next()!, element);
      }
      accept(")");
    } else if (accept("=")) variables.set(name, readExpression());
    else if (accept("+=", ".=")) variables.set(name, { texts: union([readExpression(), UNKNOWN_VALUE]) });
    else if (next() === "=>" || (next() === ")" && next(1) === "=>")) variables.set(name, element);
    else return variables.get(name) ?? propertyOf(undefined, name, script);
    return UNKNOWN_VALUE;
  }

  function readHead(): Value | undefined {
    const token = tokens[position];
    if (token?.text === "|" && next(2) === "|") {
      variables.set(next(1)!, element);
      position += 3;
      return UNKNOWN_VALUE;
    }
    if (!token || (token.kind === "symbol" && !CLOSERS[token.text])) return undefined;
    position++;
    if (token.kind === "string") return readString(token);
    if (token.kind === "name") return readName(token.text);
    if (token.kind === "literal")
      return { texts: [/^\d+$/.test(token.text) ? token.text : UNKNOWN], name: "Literal" };
    const isComprehension = language.comprehensions && bindComprehension();
    const { items, fields } = readGroup(CLOSERS[token.text]);
    if (token.text === "{") return { ...UNKNOWN_VALUE, fields };
    if (token.text === "(" && items.length === 1) return items[0];
    return { texts: union(isComprehension ? items.slice(0, 1) : items), name: "List" };
  }

  function readArguments(callee: string, isJustNamed: boolean): Group | undefined {
    if (accept("(")) return readGroup(")");
    const isTemplate = callee.endsWith("$") && tokens[position]?.kind === "string";
    const isBare = language.bareCalls && isJustNamed && !/^(?:=|=>|::)$/.test(next()!) && isInLibrary(callee);
    if (!isBare && !isTemplate) return undefined;
    const items: Value[] = [];
    // Perl's `unlink for @files` works on `$_`, which the loop after it has yet to set.
    if (accept("for", "foreach")) {
      readLoop();
      items.push(variables.get("$_") ?? UNKNOWN_VALUE);
    } else if (
      tokens[position] &&
      tokens[position]!.kind !== "symbol" &&
      !/^(?:if|unless|or|do|end)$/.test(next()!)
    ) {
      do items.push(readExpression());
      while (accept(","));
    }
    return { items, fields: new Map() };
  }

  function readTerm(): Value | undefined {
    let value = readHead();
    let owner: Value | undefined;
    let isJustNamed = value?.name === next(-1);
    while (value) {
      const callee = value.name ?? "";
      if (owner && ITERATORS.test(callee)) element = owner;
      const group = value.name === undefined && !owner ? undefined : readArguments(callee, isJustNamed);
      isJustNamed = false;
      if (group) {
        const args = group.items.map(({ texts }) => texts);
        if (owner && /^(?:Path|String)\.\w+$/.test(callee)) args.unshift(owner.texts);
        value = callLibrary(callee, { script, args, fields: group.fields });
        if (owner && /\.(?:filter|select|sort|toString|trim|strip)$/.test(callee)) value = owner;
        [owner, element] = [undefined, UNKNOWN_VALUE];
      } else if (accept("[") || (/^\$ENV$/.test(callee) && accept("{"))) {
        const key = next(1) === "}" ? takeName() : undefined;
        const [index] = readGroup(key || next(-1) === "{" ? "}" : "]").items;
        value = propertyOf(value, key ?? index?.texts[0] ?? UNKNOWN, script);
      } else {
        if (next() === "\n" && next(1) === ".") position++;
        const isMember = tokens[position + 1]?.kind === "name" && !(next() === "." && language.join === ".");
        if (!isMember || !accept(".", "?.", "->", "::")) break;
        [owner, isJustNamed] = [value, true];
        value = propertyOf(owner, takeName()!, script);
      }
    }
    return value;
  }

  function readExpression(): Value {
    if (++depth > DEEPEST) throw new Error(`A script in the command is nested more than ${DEEPEST} deep.`);
    let value = readTerm();
    while (value && accept(language.join, "/", "%", "||", "??", "or", "as")) {
      const operator = next(-1);
      if (operator === "as") {
        variables.set(takeName() ?? "", value);
        continue;
      }
      const right = readTerm() ?? UNKNOWN_VALUE;
      const both = [value.texts, right.texts];
      if (operator === "/") value = { texts: combine(both, joinPaths), name: "Path" };
      else if (operator === "%")
        value = { texts: value.texts.map((text) => text.replace(/%[sdr]/g, UNKNOWN)) };
      else if (operator === language.join && value.name !== "List")
        value = { texts: combine(both, concatenate) };
      else value = { texts: union([value, right]), name: value.name };
    }
    depth--;
    return value ?? UNKNOWN_VALUE;
  }

  readGroup();
}
