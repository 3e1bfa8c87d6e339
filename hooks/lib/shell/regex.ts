/** The patterns of grep, sed and ripgrep as JavaScript reads them. */
import { isKnown } from "./words.ts";

export type Dialect = "fixed" | "basic" | "extended";

/** What `[:alpha:]` and its kin stand for inside brackets. */
export const CLASSES: Record<string, string> = {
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
