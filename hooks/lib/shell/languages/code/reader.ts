/** Splits a script into tokens, so that a word in a string or a comment is never taken for a call. */
import { changingNames } from "./changing-names.ts";
import type { Definition } from "./functions.ts";
import type { Language } from "./languages.ts";
import { type Script, UNKNOWN_VALUE, type Value } from "./values.ts";

export interface Token {
  kind: "name" | "symbol" | "literal" | "line" | "string" | "words" | "command";
  text: string;
  /** For a line break, how far the next line is indented. */
  indent?: number;
  /** A string's text and the source of its embedded code, in turns. */
  parts?: string[];
}

const NAME = /[$@]?[a-z_$][\w$]*/iy;
const NUMBER = /\d[\w.]*/y;
const SYMBOL = /=>|->|<-|\.\.\.?|::|\?\.|\?\?|\|\||&&|[-+*/.<>!=]=+|=~|[^]/y;
/** A line that starts with an operator goes on from the last. */
const SPACE = /(?:[^\S\n]|\\\n|\n\s*(?=\??\.[a-z]|(?:[?:+]|&&|\|\|) ))+/y;
const LINE = /\n[ \t]*/y;
export const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", "\n": "" };

function stringToken(body: string, prefix: string, quote: string, language: Language): Token {
  const isRaw = /^[bf]?r/i.test(prefix);
  const unescape = (text: string): string =>
    isRaw ? text : text.replace(/\\([nt\n\\'"`])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
  const parts: string[] = [];
  let from = 0;
  for (const hole of language.interpolates?.(prefix, quote) ? body.matchAll(language.hole!) : []) {
    if (body[hole.index - 1] === "\\") continue;
    parts.push(unescape(body.slice(from, hole.index)), hole[1] ?? hole[2]!);
    from = hole.index + hole[0].length;
  }
  parts.push(unescape(body.slice(from)));
  const runs = prefix.endsWith("x") || (quote === "`" && language.backticks);
  return { kind: runs ? "command" : prefix.endsWith("w") ? "words" : "string", text: "", parts };
}

const nesting = (text: string): number => Number(/^[([{]$/.test(text)) - Number(/^[)\]}]$/.test(text));

/** After `<`, a slash closes a JSX tag. */
function expectsValue(last: Token | undefined): boolean {
  if (last?.kind === "name") return /^(?:return|if|unless|and|or|not|split|grep|when|while)$/.test(last.text);
  return !last || last.kind === "line" || (last.kind === "symbol" && !")]<".includes(last.text));
}

function tokenize(source: string, language: Language): Token[] {
  const tokens: Token[] = [];
  let [position, open] = [0, 0];
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = position;
    const match = pattern.exec(source);
    if (match) position = pattern.lastIndex;
    return match;
  };
  const takeAs = (kind: "name" | "symbol" | "literal", pattern: RegExp | undefined): boolean => {
    const match = pattern && take(pattern);
    if (match) tokens.push({ kind, text: match[0] });
    open += nesting(match?.[0] ?? "");
    return Boolean(match);
  };
  while (position < source.length) {
    if (take(SPACE) || take(language.comment)) continue;
    const [line] = take(LINE) ?? [];
    if (line) {
      if (tokens.at(-1)?.kind === "line") tokens.pop();
      if (!language.indents || open <= 0) tokens.push({ kind: "line", text: "\n", indent: line.length - 1 });
      continue;
    }
    const [, prefix = "", quote] = take(language.quote) ?? [];
    if (quote) {
      const closer = CLOSERS[quote] ?? (quote === "<" ? ">" : quote);
      const start = position;
      // Where a string cannot span lines, a stray quote hides no more than its line.
      const stop = language.blocks && /^["']$/.test(quote) && "\n";
      while (position < source.length && !source.startsWith(closer, position) && source[position] !== stop) {
        position += source.startsWith("\\\r", position) ? 3 : source[position] === "\\" ? 2 : 1;
      }
      tokens.push(stringToken(source.slice(start, position), prefix, quote, language));
      position += closer.length;
    } else if (!(expectsValue(tokens.at(-1)) && takeAs("literal", language.pattern))) {
      if (!takeAs("name", NAME) && !takeAs("literal", NUMBER)) takeAs("symbol", SYMBOL);
    }
  }
  return tokens;
}

/** What a script's names stand for. */
class Variables extends Map<string, Value> {
  /** What each name stood for before the innermost `watch` began. */
  old = new Map<string, Value | undefined>();

  override set(name: string, value: Value): this {
    if (!this.old.has(name)) this.old.set(name, this.get(name));
    return super.set(name, value);
  }

  /** Does `read`, and gives the names that it replaced with their old values, in time that grows only with those. */
  watch(read: () => unknown): Map<string, Value> {
    const outer = this.old;
    const replaced = new Map<string, Value>();
    this.old = new Map();
    read();
    for (const [name, value] of this.old) {
      if (!outer.has(name)) outer.set(name, value);
      if (value) replaced.set(name, value);
    }
    this.old = outer;
    return replaced;
  }

  restore(replaced: Map<string, Value>): void {
    for (const entry of replaced) this.set(...entry);
  }
}

/** A place in a script, and what its names stand for there. */
export class Reader {
  readonly language: Language;
  readonly script: Script;
  readonly tokens: Token[];
  /** How far the line of each token is indented. */
  readonly margins: number[];
  readonly variables: Variables;
  readonly definitions = new Map<string, Definition>();
  readonly changing: Set<string>;
  /** The places of the tokens that this run does not reach. */
  readonly skipped = new Set<number>();
  /** What the running function may return. */
  returned: Value[] = [];
  /** What the parameter of the next callback stands for. */
  element = UNKNOWN_VALUE;
  position = 0;
  depth: number;

  /** `outer` is the reader of the string that `source` is embedded in. */
  constructor(source: string, language: Language, script: Script, outer?: Reader) {
    this.language = language;
    this.script = script;
    this.tokens = tokenize(source, language);
    let margin = 0;
    this.margins = this.tokens.map(({ indent }) => (margin = indent ?? margin));
    this.changing = outer?.changing ?? changingNames(this.tokens);
    this.variables = outer?.variables ?? new Variables();
    this.depth = outer?.depth ?? 0;
  }

  token(ahead = 0): Token | undefined {
    return this.tokens[this.position + ahead];
  }

  /** Whether the token `ahead` of this place is one of `texts`. */
  sees(ahead: number, ...texts: string[]): boolean {
    const token = this.token(ahead);
    return token !== undefined && texts.includes(token.text);
  }

  accept(...texts: string[]): string | undefined {
    return this.sees(0, ...texts) ? this.tokens[this.position++]!.text : undefined;
  }

  /** The place of the first of `words` outside brackets, or else of the bracket that closes around here. */
  find(...words: string[]): number {
    return this.findBefore(this.tokens.length, ...words);
  }

  findBefore(end: number, ...words: string[]): number {
    let { position } = this;
    for (let open = 0; position < Math.min(end, this.tokens.length); position++) {
      const { text } = this.tokens[position]!;
      if ((open === 0 && words.includes(text)) || (open += nesting(text)) < 0) break;
    }
    return position;
  }

  /** The place of the bracket that closes the one here. */
  endOfGroup(): number {
    this.position++;
    const end = this.find();
    this.position--;
    return end;
  }

  indent(): number {
    return this.margins[this.position - 1] ?? 0;
  }

  /** The place of the next line that is indented no further than `indent`. */
  endOfIndented(indent: number): number {
    let { position } = this;
    while (position < this.tokens.length && !(this.tokens[position]!.indent! <= indent)) position++;
    return position;
  }

  takeName(): string | undefined {
    return this.token()?.kind === "name" ? this.tokens[this.position++]!.text : undefined;
  }
}
