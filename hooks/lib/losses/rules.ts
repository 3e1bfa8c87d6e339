/** The user's own `allow` and `deny` rules. Each word of a rule is a shell pattern. */
import type { SimpleCommand } from "../shell/analysis.ts";
import { patternMatcher } from "../shell/patterns.ts";
import { isKnown, names } from "../shell/words.ts";

function matchersOf(rule: string, { name, words }: SimpleCommand): ((word: string) => boolean)[] | undefined {
  const [program, ...rest] = names(rule).map((word) => patternMatcher(word));
  return program?.(name) || program?.(words[0] ?? "") ? rest : undefined;
}

/** A rule refuses a command that has its words in order, whatever stands between them. */
export function refusingRule(commands: SimpleCommand[], rules: string[]): string | undefined {
  return rules.find((rule) =>
    commands.some((command) => {
      const wanted = matchersOf(rule.replace(/\s+\*$/, ""), command);
      for (const word of command.words.slice(1)) if (wanted?.[0]?.(word)) wanted.shift();
      return wanted?.length === 0;
    }),
  );
}

function coversWhole(rule: string, command: SimpleCommand): boolean {
  const wanted = matchersOf(rule, command);
  const args = command.words.slice(1);
  if (!wanted || args.length < wanted.length - (rule.endsWith(" *") ? 1 : 0)) return false;
  // `--force*` is about options, so it cannot be meant to hold the operands after it to the same pattern.
  const checked = /\s-\S*\*$/.test(rule) ? args.slice(0, wanted.length) : args;
  return args.every(isKnown) && checked.every((word, index) => (wanted[index] ?? wanted.at(-1))?.(word));
}

/** A rule allows a command, and what that starts, when it matches every word. Its last word may repeat. */
export function isAllowed(command: SimpleCommand | undefined, rules: string[]): boolean {
  if (!command || rules.length === 0) return false;
  return rules.some((rule) => coversWhole(rule, command)) || isAllowed(command.parent, rules);
}
