import { names } from "./words.ts";

export interface Syntax {
  /** The options that take a value, with spaces between them: `-t --target-directory`. */
  valued?: string;
  /** Options end at the first operand, as they do for a wrapper. */
  ordered?: boolean;
  /** `-destroy` is one option, not seven. */
  singleDash?: boolean;
}

/** Each method takes option names with spaces between them: `has("-f --force")`. */
export interface Arguments {
  operands: string[];
  /** How many operands stand before `--`, if there is one. */
  dashes?: number;
  options: [name: string, value?: string][];
  has: (options: string) => boolean;
  /** The last value given. */
  value: (options: string) => string | undefined;
  values: (options: string) => string[];
}

/** Reads arguments as getopt does. util.parseArgs would need every option of every tool declared. */
export function parseArguments(args: readonly string[], syntax: Syntax = {}): Arguments {
  const valued = names(syntax.valued ?? "");
  const options: Arguments["options"] = [];
  let operands: string[] = [];
  let dashes: number | undefined;
  for (let index = 0; index < args.length; index++) {
    const word = args[index]!;
    const isOperand = word === "-" || !word.startsWith("-");
    if (word === "--" || (isOperand && syntax.ordered)) {
      if (!isOperand) dashes = operands.length;
      operands = operands.concat(args.slice(isOperand ? index : index + 1));
      break;
    }
    if (isOperand) operands.push(word);
    else if (word.startsWith("--") || syntax.singleDash) {
      const equals = word.indexOf("=");
      if (equals > 0) options.push([word.slice(0, equals), word.slice(equals + 1)]);
      else options.push([word, valued.includes(word) ? args[++index] : undefined]);
    } else {
      for (let letter = 1; letter < word.length; letter++) {
        const name = `-${word[letter]}`;
        const takesValue = valued.includes(name);
        options.push([name, takesValue ? word.slice(letter + 1) || args[++index] : undefined]);
        if (takesValue) break;
      }
    }
  }
  const given = (wanted: string): Arguments["options"] => {
    const list = wanted.split(" ");
    return options.filter(([name]) => list.includes(name));
  };
  const values = (wanted: string): string[] => given(wanted).flatMap(([, value]) => value ?? []);
  return {
    operands,
    dashes,
    options,
    has: (wanted) => given(wanted).length > 0,
    value: (wanted) => values(wanted).at(-1),
    values,
  };
}

/** Git and GNU's tools take the start of a long option for the whole. */
export function spelledOut(args: readonly string[], options: string): string[] {
  const known = names(options);
  return args.map((word) => (word.length > 2 && known.find((option) => option.startsWith(word))) || word);
}
