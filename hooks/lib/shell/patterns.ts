/**
 * Shell patterns, as globs, `case`, `${x%...}` and `find -name` read them, where a backslash quotes.
 * And the regular expressions of grep, sed and ripgrep, as JavaScript reads them.
 */
import { ignoringErrors } from "../system/errors.ts";
import { isKnown, UNKNOWN } from "./words.ts";

const TOKEN = /\\[^]|[?*+@!]\([^()]*\)|\[[!^]?\]?(?:\[:\w+:\]|[^\]/]){0,200}?\]|[^]/g;

export function quotePattern(text: string): string {
  return text.replace(/[\\*?[\](){},~]/g, "\\$&");
}

export function unquotePattern(pattern: string): string {
  return pattern.replace(/\\([^])/g, "$1");
}

export function hasWildcard(pattern: string): boolean {
  return /[*?]|[+@!]\(|\[[^[]+\]/.test(pattern.replace(/\\[^]/g, "_"));
}

function bracketSource(token: string): string {
  const members = token
    .slice(1, -1)
    .replace(/^!/, "^")
    .replace(/\[:(\w+):\]|\]/g, (_, name?: string) => (name ? (CLASSES[name] ?? "\\S") : "\\]"));
  return `[${members}]`;
}

function tokenSource(token: string, index: number, tokens: string[]): string {
  if (token === "*" || token === UNKNOWN) return ".*";
  if (token === "?") return ".";
  if (token.length === 1 || token.startsWith("\\")) return token.slice(-1).replace(/[^\w\s]/, "\\$&");
  if (token.startsWith("[")) return bracketSource(token);
  const choices = `(?:${token.slice(2, -1).split("|").map(plainSource).join("|")})`;
  if (token.startsWith("!")) return `(?!${choices}${plainSource(tokens.slice(index + 1).join(""))}$).*`;
  return token.startsWith("@") ? choices : choices + token[0];
}

function plainSource(pattern: string): string {
  return (pattern.match(TOKEN) ?? []).map(tokenSource).join("");
}

/** Matches the text between two stars at its first fit only. Otherwise many stars would take exponential time. */
function withoutBacktracking(source: string): string {
  const [first, ...rest] = source.split(/(?<!\\)(?:\.\*)+/);
  const last = rest.pop();
  if (last === undefined || source.includes("(?")) return source;
  return `${first}${rest.map((part, index) => `(?=(.*?${part}))(?:\\${index + 1})`).join("")}.*${last}`;
}

/** An unknown part matches anything. */
export function patternMatcher(pattern: string, ignoreCase = false): (text: string) => boolean {
  const source = `^${withoutBacktracking(plainSource(pattern))}$`;
  // A range such as [z-a] is no valid expression, and matches nothing.
  const expression = ignoringErrors(() => new RegExp(source, ignoreCase ? "is" : "s"));
  return (text) => expression?.test(text) ?? false;
}

export type Dialect = "fixed" | "basic" | "extended";

/** What `[:alpha:]` and its kin stand for inside brackets. */
const CLASSES: Record<string, string> = {
  alpha: "a-zA-Z",
  digit: "\\d",
  alnum: "a-zA-Z\\d",
  upper: "A-Z",
  lower: "a-z",
  space: "\\s",
  blank: " \\t",
  xdigit: "a-fA-F\\d",
};
const ESCAPES: Record<string, string> = { "\\<": "\\b", "\\>": "\\b", "\\A": "^", "\\z": "$", "\\Z": "$" };
/** JavaScript would take these for something else, without complaint. */
const FOREIGN_SYNTAX = /\\[KQhpP]|\[:\w+:\]/;

function translate(pattern: string, dialect: Dialect): string {
  if (dialect === "fixed") return pattern.replace(/[^\w\s]/g, "\\$&");
  const common = pattern
    .replace(/\[:(\w+):\]/g, (whole, name: string) => CLASSES[name] ?? whole)
    .replace(/\\./g, (escape) => ESCAPES[escape] ?? escape);
  if (dialect === "extended") return common;
  // In the basic dialect these are operators with a backslash and text without one.
  return common.replace(/\\([(){}|+?])|\\.|([(){}|+?])/g, (whole, operator?: string, text?: string) =>
    text ? `\\${text}` : (operator ?? whole),
  );
}

/** Undefined when there is no telling what the pattern matches. */
export function compileRegex(pattern: string, dialect: Dialect, flags = ""): RegExp | undefined {
  const caseless = pattern.startsWith("(?i)") && dialect === "extended";
  const source = translate(caseless ? pattern.slice(4) : pattern, dialect);
  if (!isKnown(source) || FOREIGN_SYNTAX.test(source.replaceAll("\\\\", ""))) return undefined;
  try {
    return new RegExp(source, caseless && !flags.includes("i") ? `${flags}i` : flags);
  } catch {
    // grep takes an unpaired bracket for text.
    return dialect === "fixed" || /[|\\*]/.test(pattern) ? undefined : compileRegex(pattern, "fixed", flags);
  }
}
