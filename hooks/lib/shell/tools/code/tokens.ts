/** Splits a script into tokens, so that a word in a string or a comment is never taken for a call. */
import type { Language } from "./languages.ts";

export type Token =
  | { kind: "name" | "symbol" | "literal"; text: string }
  /** `parts` alternate between text and the source of embedded code. */
  | { kind: "string"; text: ""; parts: string[]; use: "text" | "words" | "command" };

const NAME = /[$@]?[a-z_$][\w$]*/iy;
const NUMBER = /\d[\w.]*/y;
const SYMBOL = /=>|->|::|\?\.|\?\?|\|\||&&|[-+*/.<>!=]=+|=~|[^]/y;
const SPACE = /(?:[^\S\n]|\\\n)+/y;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}", "<": ">" };
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", "\n": "" };

function stringToken(body: string, prefix: string, quote: string, language: Language): Token {
  const isRaw = /^[bf]?r/i.test(prefix);
  const unescape = (text: string): string =>
    isRaw ? text : text.replace(/\\([nt\n\\'"`])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
  const parts: string[] = [];
  let from = 0;
  for (const hole of language.interpolates(prefix, quote) ? body.matchAll(language.hole) : []) {
    if (body[hole.index - 1] === "\\") continue;
    parts.push(unescape(body.slice(from, hole.index)), hole[1] ?? hole[2]!);
    from = hole.index + hole[0].length;
  }
  parts.push(unescape(body.slice(from)));
  const runs = prefix.endsWith("x") || (quote === "`" && language.backticks);
  return { kind: "string", text: "", parts, use: runs ? "command" : prefix.endsWith("w") ? "words" : "text" };
}

function expectsValue(last: Token | undefined): boolean {
  if (last?.kind === "name") return /^(?:return|if|unless|and|or|not|split|grep|when|while)$/.test(last.text);
  return !last || (last.kind === "symbol" && !")]".includes(last.text));
}

export function tokenize(source: string, language: Language): Token[] {
  const tokens: Token[] = [];
  let position = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = position;
    const match = pattern.exec(source);
    if (match) position = pattern.lastIndex;
    return match;
  };
  const takeAs = (kind: "name" | "symbol" | "literal", pattern: RegExp | undefined): boolean => {
    const match = pattern && take(pattern);
    if (match) tokens.push({ kind, text: match[0] });
    return Boolean(match);
  };
  while (position < source.length) {
    if (take(SPACE) || take(language.comment)) continue;
    const [, prefix = "", quote] = take(language.quote) ?? [];
    if (quote) {
      const closer = CLOSERS[quote] ?? quote;
      const start = position;
      while (position < source.length && !source.startsWith(closer, position)) {
        position += source[position] === "\\" ? 2 : 1;
      }
      tokens.push(stringToken(source.slice(start, position), prefix, quote, language));
      position += closer.length;
    } else if (!(expectsValue(tokens.at(-1)) && takeAs("literal", language.pattern))) {
      if (!takeAs("name", NAME) && !takeAs("literal", NUMBER)) takeAs("symbol", SYMBOL);
    }
  }
  return tokens;
}
