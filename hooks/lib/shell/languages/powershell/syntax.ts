/** As much of PowerShell's grammar as it takes to find every command and its arguments. */

export type Expression =
  /** `bare` text had no quotes, so it may name a command or be a native program's glob. */
  | { type: "text"; text: string; bare?: boolean }
  | { type: "template"; parts: Expression[] }
  /** In lower case, with its drive: `env:temp`. A splat is `@name`. */
  | { type: "variable"; name: string; splat?: boolean }
  /** `-Name` or `-Name:value` */
  | { type: "parameter"; name: string; value?: Expression }
  | { type: "list"; items: Expression[] }
  /** `(...)`, `$(...)` or `@(...)` */
  | { type: "group"; body: Statement[] }
  | { type: "block"; body: Statement[] }
  | { type: "table"; entries: [key: Expression, value: Statement][] }
  | { type: "class"; name: string }
  /** A property, or with `args` a method call. */
  | { type: "member"; owner: Expression; name: string; args?: Expression[] }
  /** Operators in lower case, in the order written: precedence is not worked out. */
  | { type: "operation"; operands: Expression[]; operators: string[] };

export interface Redirection {
  append: boolean;
  errorsOnly: boolean;
  target: Expression;
}

export type Stage = { redirections: Redirection[] } & (
  { type: "command"; name: Expression; args: Expression[] } | { type: "value"; value: Expression }
);

export type Statement =
  /** `after` is the `&&` or `||` that joins it to the statement before. */
  | { type: "pipeline"; stages: Stage[]; after?: string }
  | { type: "assignment"; target: Expression; operator: string; value: Statement }
  | { type: "foreach"; variable: string; source: Statement; body: Statement[] }
  | { type: "function"; name: string; body: Statement[] }
  /** A `param(...)` list, or the one after a function's name. */
  | { type: "parameters"; declarations: { name: string; fallback?: Expression }[] }
  /** `if`, `while`, `try` and the like: the heads always run, and each branch may. */
  | { type: "control"; keyword: string; heads: Statement[]; branches: Statement[][] };

const MAX_DEPTH = 64;

/** A place in PowerShell source. Every pattern given to it must be sticky. */
export class Cursor {
  readonly source: string;
  position = 0;
  #depth = 0;

  constructor(source: string) {
    // PowerShell takes typographic quotes and dashes for the plain ones.
    this.source = source
      .replace(/[‘-‛]/g, "'")
      .replace(/[“-„]/g, '"')
      .replace(/(?<=\s)[–-―]/g, "-");
  }

  get done(): boolean {
    return this.position >= this.source.length;
  }

  peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    return pattern.exec(this.source)?.[0];
  }

  take(pattern: RegExp): string | undefined {
    const text = this.peek(pattern);
    this.position += text?.length ?? 0;
    return text;
  }

  expect(pattern: RegExp, wanted: string): string {
    return this.take(pattern) ?? this.fail(`expected ${wanted}`);
  }

  /** Passes over blanks, comments and continued lines. */
  skipSpace(): void {
    while (this.take(/[^\S\r\n]+|`\r?\n|<#[^]*?(?:#>|$)|#[^\r\n]*/y));
  }

  skipLines(): void {
    do this.skipSpace();
    while (this.take(/[\r\n]+/y));
  }

  /** Takes `pattern` if it comes next, on this line or a later one, and otherwise stays put. */
  takeAfterLines(pattern: RegExp): string | undefined {
    const start = this.position;
    this.skipLines();
    const text = this.take(pattern);
    if (text === undefined) this.position = start;
    return text;
  }

  nested<Result>(read: () => Result): Result {
    if (++this.#depth > MAX_DEPTH) this.fail(`nested more than ${MAX_DEPTH} deep`);
    const result = read();
    this.#depth--;
    return result;
  }

  fail(problem: string): never {
    throw new Error(`the command is not valid PowerShell: ${problem} at character ${this.position + 1}.`);
  }
}
