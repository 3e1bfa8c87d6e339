import type { Definition } from "./functions.ts";
import type { Language } from "./languages.ts";
import { type Token, tokenize } from "./tokens.ts";
import { type Script, UNKNOWN_VALUE, type Value } from "./values.ts";

/** A place in a script, and what its names stand for there. */
export class Reader {
  readonly language: Language;
  readonly script: Script;
  readonly tokens: Token[];
  readonly variables: Map<string, Value>;
  readonly definitions = new Map<string, Definition>();
  /** What variables held before a condition narrowed them, each until the token at `end`. */
  readonly narrowed: { end: number; variable: string; value: Value }[] = [];
  /** What the parameter of the next callback stands for. */
  element = UNKNOWN_VALUE;
  position = 0;
  depth: number;

  /** `outer` is the reader of the string that `source` is embedded in. */
  constructor(source: string, language: Language, script: Script, outer?: Reader) {
    this.language = language;
    this.script = script;
    this.tokens = tokenize(source, language);
    this.variables = outer?.variables ?? new Map();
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

  takeName(): string | undefined {
    return this.token()?.kind === "name" ? this.tokens[this.position++]!.text : undefined;
  }
}
