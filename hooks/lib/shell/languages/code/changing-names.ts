/**
 * A script is read once, from top to bottom, so a name's last value need not be the one that it has when the script
 * runs: there are loops, callbacks and `switch`. A name that changes therefore decides no test.
 */
import type { Token } from "./reader.ts";

/**
 * On tokens with a space between them: the one before a name, the name, and whether it is then plainly assigned.
 * A target in `[a, b] =` or `({ a } =` counts as changed in place. `os.remove(` changes no list.
 */
const WRITE =
  /(?<=(\S*) )([\w$]+)(?= (?:((?:: \S+ )?= |(?<=let \S+ )[;\n])|(?:\[ [^\]]{0,200}\] |[|&?:]+ |[-+])= |(?<=[(;\n] [[{] (?:\S+ [,:] ){0,9}\S+ )(?:, \S+ ){0,9}[\]}] = |(?<! os )\. (?:append|push|add|extend|insert|(?:un)?shift|pop|remove|delete|discard|splice|clear|update) \())/g;

/** The names that are assigned twice or changed in place, and the properties that are assigned at all. */
export function changingNames(tokens: Token[]): Set<string> {
  const [assigned, changing] = [new Set<string>(), new Set<string>()];
  const spelled = tokens.map(({ text }) => ` ${text || '"'}`).join("");
  for (const [, before, name = "", isPlain] of spelled.matchAll(WRITE)) {
    // A keyword argument, or a parameter's default.
    if (isPlain && (before === "(" || before === ",")) continue;
    (isPlain && before !== "." && !assigned.has(name) ? assigned : changing).add(name);
  }
  return changing;
}
