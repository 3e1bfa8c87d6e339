/** Shell patterns, as globs, `case`, `${x%...}` and `find -name` read them. A backslash quotes. */
import { ignoringErrors } from "../system/errors.ts";
import { CLASSES } from "./regex.ts";
import { UNKNOWN } from "./words.ts";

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
