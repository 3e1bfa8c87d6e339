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
