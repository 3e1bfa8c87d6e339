/** The conditions by which a script picks files out of a listing, such as `name.endswith(".log")`. */
import { basename } from "node:path";
import { isKnown } from "../../words.ts";
import { endOfGroup, type Token } from "./tokens.ts";

export interface Filter {
  variable: string;
  keep: (texts: string[]) => string[];
  /** The place of the token after the test. */
  end: number;
}

const TESTS: [shape: RegExp, length: number, passes: (name: string, text: string) => boolean][] = [
  [/^\. ends[wW]ith \( " \) (?:[:)\]]|and|&&)$/, 6, (name, text) => name.endsWith(text)],
  [
    /^\. starts[wW]ith \( " \) (?:[:)\]]|and|&&)$/,
    6,
    (name, text) => [name, basename(name)].some((each) => each.startsWith(text)),
  ],
  [/^===? " (?:[:)\]]|and|&&)$/, 3, (name, text) => basename(name) === text],
];

/** Only a plain test counts. Any other condition is taken to let everything through. */
export function filterAt(tokens: Token[], start: number): Filter | undefined {
  for (const [shape, length, passes] of TESTS) {
    const test = tokens.slice(start + 1, start + 1 + length);
    const [text, embedded] = test.find((token) => token.kind === "string")?.parts ?? [];
    if (embedded !== undefined || !shape.test(test.map((token) => token.text || '"').join(" "))) continue;
    const keep = (texts: string[]): string[] => texts.filter((name) => !isKnown(name) || passes(name, text!));
    return { variable: tokens[start]!.text, keep, end: start + length };
  }
  return undefined;
}

/** Where the branch ends whose condition ends at or after `start`. Undefined if the condition has an "or". */
export function endOfBranch(tokens: Token[], start: number, isBracketed: boolean): number | undefined {
  const find = (from: number, test: (token: Token, next?: Token) => boolean): number => {
    while (from < tokens.length && !test(tokens[from]!, tokens[from + 1])) from++;
    return from;
  };
  const body =
    1 + (isBracketed ? endOfGroup(tokens, start) : find(start, ({ text }) => /^[:\n]$/.test(text)));
  if (tokens.slice(start, body).some(({ text }) => text === "or" || text === "||")) return undefined;
  const first = tokens[body];
  if (first?.text === "{") return endOfGroup(tokens, body + 1);
  if (first?.kind !== "line") return find(body, ({ text }) => /^(?:[\n;]|else)$/.test(text));
  if (isBracketed) return find(body + 1, ({ text }) => /^[\n;]$/.test(text));
  return find(
    body,
    (token, next) =>
      token.kind === "line" && token.indent < Math.max(first.indent, 1) && next?.kind !== "line",
  );
}
