/** What Python's argparse makes of a script's arguments. */
import { parseArguments, spelledOut } from "../../arguments.ts";
import { isKnown } from "../../words.ts";
import {
  answer,
  asPath,
  asText,
  exactly,
  type Invocation,
  listOfTexts,
  UNKNOWN_VALUE,
  type Value,
} from "./values.ts";

// An option is one call of `add_argument`.
const flagsOf = (option: Invocation): string => option.args.flat().join(" ");
const actionOf = ({ fields }: Invocation): string | undefined => fields.get("action")?.texts[0];
const isOperand = (option: Invocation): boolean => !flagsOf(option).startsWith("-");
const allFlags = (options: Invocation[]): string => options.map(flagsOf).join(" ");

function nameOf(option: Invocation): string {
  const flags = flagsOf(option);
  const longest = /--(\S+)/.exec(flags)?.[1] ?? flags.replace(/^-/, "");
  return option.fields.get("dest")?.texts[0] ?? longest.replaceAll("-", "_");
}

export function parseOptions({ script: { args, options, mayLackOptions } }: Invocation): Value | undefined {
  // Subcommands and `set_defaults` name no flags, and change what the others mean.
  if (mayLackOptions || !args.every(isKnown) || !options.every(flagsOf)) return undefined;
  const named = options.filter((option) => !isOperand(option));
  const valued = allFlags(named.filter((option) => !actionOf(option)));
  const given = parseArguments(spelledOut(args, allFlags(named)), { valued });

  function valueOf(option: Invocation): Value {
    const [flags, action, { fields }] = [flagsOf(option), actionOf(option), option];
    const isSwitch = action === "store_true" && (fields.get("default")?.name ?? "False") === "False";
    const isGiven = given.has(flags) || option.args.flat().some((flag) => args.includes(flag));
    if (action) return answer(isSwitch ? isGiven : undefined);
    // Which word goes where is known only for one kind of operand, and for an option with one value.
    if (isOperand(option) ? options.length > named.length + 1 : fields.has("nargs")) return UNKNOWN_VALUE;
    const words = isOperand(option) ? given.operands : given.values(flags);
    if (words.length === 0) return fields.get("default") ?? { texts: [] };
    const make = fields.get("type")?.name?.endsWith("Path") ? asPath : fields.has("type") ? asText : exactly;
    return fields.has("nargs") ? listOfTexts(words, make) : make(words);
  }

  const fields = new Map<string, Value>();
  for (const option of options)
    fields.set(nameOf(option), fields.has(nameOf(option)) ? UNKNOWN_VALUE : valueOf(option));
  return { ...UNKNOWN_VALUE, name: "Namespace", fields };
}
