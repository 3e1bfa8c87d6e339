/** Rules that people write about commands, such as `npm publish`. Each word of a rule is a shell pattern. */
import type { SimpleCommand } from "./analysis.ts";
import { patternMatcher } from "./patterns.ts";
import { isKnown, names } from "./words.ts";

type WordTest = (word: string) => boolean;

/** The tests for the arguments, or undefined if the rule is about another program. */
function argumentTests(rule: string, { name, words }: SimpleCommand): WordTest[] | undefined {
  const [program, ...rest] = names(rule).map((word) => patternMatcher(word));
  return program?.(name) || program?.(words[0] ?? "") ? rest : undefined;
}

/** For rules that refuse: the command has the rule's words in order, whatever stands between them. */
export function matchesRule(command: SimpleCommand, rule: string): boolean {
  // The client's permission rules spell "with any arguments" so.
  if (rule.endsWith(":*") && matchesRule(command, rule.slice(0, -2))) return true;
  const tests = argumentTests(rule.replace(/\s+\*$/, ""), command);
  const take = (word: string): unknown => tests?.[0]?.(word) && tests.shift();
  for (const word of command.words.slice(1)) {
    if (take(word)) continue;
    // One word can hold two, as `--context=prod` and `-Av` do.
    const [, option, value] = /^(-[\w-]+)=(.*)/.exec(word) ?? [];
    if (option && take(option)) take(value!);
    if (/^-\w{2,4}$/.test(word)) for (const letter of word.slice(1)) take(`-${letter}`);
  }
  return tests?.length === 0;
}

/** For rules that allow: the rule accounts for every word of the command. Its last word may repeat. */
export function matchesWholeRule(command: SimpleCommand, rule: string): boolean {
  const tests = argumentTests(rule, command);
  const args = command.words.slice(1);
  if (!tests || args.length < tests.length - (rule.endsWith(" *") ? 1 : 0)) return false;
  // A last word such as `--force*` is about options, so the operands after it need not match it.
  const checked = /\s-\S*\*$/.test(rule) ? args.slice(0, tests.length) : args;
  return args.every(isKnown) && checked.every((word, index) => (tests[index] ?? tests.at(-1))?.(word));
}
