/** Checks for options, which refuse a spelling from another syntax. With one, a rule would silently never be met. */
import type * as z from "zod/mini";

type Check = (given: z.core.ParsePayload<string | string[]>) => void;

/** Refuses a text, or a list with a text, that matches `slip`. */
export function notSpelled(slip: RegExp, message: string): Check {
  return ({ value, issues }) => {
    if ([value].flat().some((text) => slip.test(text)))
      issues.push({ code: "custom", input: value, message });
  };
}

/** For a command or a name. `|` counts outside parentheses only, since `@(a|b)` is a shell pattern. */
export function plainNames(several = "give a list"): Check {
  return notSpelled(
    /^[\^(]|^\w+\(|^\S+, |\s["']|^\S*(?:\w{2}_\.\*|\{\w+,)|^[^(]*(?:\w\|\w|\s(?:\|\|?|&&)\s)/,
    `takes plain names without quotes, with * for any text. For several, ${several}`,
  );
}

/** For patterns as in a .gitignore, where a backslash only escapes a bracket or the like. */
export function plainPaths(): Check {
  return notSpelled(
    /\||\w\$$|^\^|\w\\[\w*]|^\.\*\\|(?:, ?|\.\w+ )\*(?![^{]*\})/,
    "takes patterns as in .gitignore, such as src/**/*.{ts,tsx}. For several, give a list",
  );
}
