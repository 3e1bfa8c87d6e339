/** The lines of a secret file, followed through filters until no value is left in them. */
import { readSmallText } from "../../system/files.ts";
import { mayNameSecret } from "../names.ts";
import { randomWords } from "../random-words.ts";
import { scan } from "../scan.ts";
import { nameKeys } from "../secret-files.ts";
import type { SecretFile } from "./secrets.ts";

export interface Line {
  text: string;
  name: string;
  /** Empty for a heading, a plain comment or a blank line. */
  value: string;
  /** All the lines of its file, the harmless ones included. A match in one can show this line as context. */
  around?: string[];
  /** It stands for text that was not read, which any pattern may match. */
  isUnread?: boolean;
  /** It sets a variable to a small number, a short word or a local address. */
  isPlain?: boolean;
}

export interface Selection {
  /** Undefined stands for a pattern that may match anything. */
  patterns: (RegExp | undefined)[];
  inverted?: boolean;
  /** Lines around a match are printed too. */
  withContext?: boolean;
  onlyMatching?: boolean;
}

/** A shorter piece of a value gives nothing away. */
export const MIN_SECRET_LENGTH = 8;
const ASSIGNMENT = /^[\s#]*(?:export\s+)?(["']?[\w.-]{1,60}["']?)\s*[=:]\s*["']?(.*?)["']?\s*$/;
const PLAIN_SETTING = /^\w+=["']?(?:\d{0,5}|[a-z]{1,12}|http:\/\/localhost[:\d/]{0,7})["']?$/;
/** `^PORT=` and `^(HOST|PORT)=` choose lines by their whole names, and can tell nothing about another value. */
const BY_NAME = /^(?:\^(?:\w+|\([\w|]+\))=(?:\|(?!$)|$))+$/;

/** The secrets in a line: in a value, in a comment, or in Base64 that reads like a name. */
export function secretsIn(text: string): string[] {
  return [...scan(text), ...randomWords(text)].map(({ start, end }) => text.slice(start, end));
}

export function toLine(text: string): Line {
  const isHeading = /^\s*(?:[#[]|-----[A-Z ]+-----$)/.test(text) && secretsIn(text).length === 0;
  const [, name = "", value = isHeading ? "" : text.trim()] = ASSIGNMENT.exec(text.slice(0, 200)) ?? [];
  // The last line of an unquoted key may end in `=`.
  const isStray = !value.replace(/^=/, "") && secretsIn(name).length > 0;
  return isStray ? { text, name: "", value: name } : { text, name, value };
}

/** A missing file may be made before it is read, so it counts as holding one secret line. */
export function linesOf({ path, kind, isPack }: SecretFile): Line[] {
  if (isPack) return [{ ...toLine("NAME=value"), isUnread: true }];
  const lines = (readSmallText(path)?.trimEnd() || "NAME=value").split(/\r?\n/);
  const counted = lines.filter((line) => kind !== "settings file" || scan(nameKeys(line)).length > 0);
  return counted.map((line) => ({
    ...toLine(line),
    around: lines,
    isPlain: kind === "environment file" && PLAIN_SETTING.test(line),
  }));
}

/** The lines that still show their value, or a secret from elsewhere in the line, after `change`. */
export function rewrite(lines: Line[], change: (text: string) => string): Line[] {
  return lines.flatMap((line) => {
    const text = change(line.text);
    const showsValue =
      line.value && text.replace(line.name, "").includes(line.value.slice(0, MIN_SECRET_LENGTH));
    const isShown = (secret: string): boolean =>
      secret.length >= MIN_SECRET_LENGTH &&
      (text.includes(secret.slice(0, 2 * MIN_SECRET_LENGTH)) ||
        text.includes(secret.slice(-2 * MIN_SECRET_LENGTH)));
    return showsValue || secretsIn(line.text).some(isShown) ? { ...line, text } : [];
  });
}

/** What a search prints of these lines. */
export function select(lines: Line[], { patterns, inverted, withContext, onlyMatching }: Selection): Line[] {
  if (!patterns.every((pattern) => pattern !== undefined) || lines[0]?.isUnread) return lines;
  const matches = (text: string): string[] => patterns.flatMap((pattern) => text.match(pattern) ?? []);
  if (onlyMatching) return rewrite(lines, (text) => matches(text).join("\n"));
  const isChosen = (text: string): boolean =>
    patterns.some((pattern) => text.search(pattern) >= 0) !== Boolean(inverted);
  const selected = lines.filter(({ text }) => isChosen(text));
  return withContext && (selected.length > 0 || lines[0]?.around?.some(isChosen)) ? lines : selected;
}

function asksForSetting(pattern: RegExp | undefined): boolean {
  const source = pattern?.source ?? "";
  return BY_NAME.test(source) && !mayNameSecret(source) && !/pin|code|psk|otp/i.test(source);
}

/** A search of a secret file by name counts even if nothing matches: each miss tells something about the secret. */
export function selectAsked(lines: Line[], selection: Selection, incidental = false): Line[] {
  const selected = select(lines, selection);
  const { patterns, inverted, withContext } = selection;
  if (patterns.every(asksForSetting) && !inverted && !withContext && selected.length > 0)
    return selected.filter(({ isPlain }) => !isPlain);
  return selected.length > 0 || incidental || selection.onlyMatching ? selected : lines;
}
