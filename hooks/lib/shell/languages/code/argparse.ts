/** What Python's argparse makes of a script's arguments. */
import { parseArguments, spelledOut } from "../../arguments.ts";
import { isKnown } from "../../words.ts";
import {
  answer,
  ANY,
  asPath,
  asText,
  exactly,
  type Invocation,
  type Library,
  listOfTexts,
  UNKNOWN_VALUE,
  type Value,
} from "./values.ts";

/** The name that the parser of a subcommand goes by, if the command line does not give that subcommand. */
export const UNUSED_PARSER = "Unused";

// An option is one call of `add_argument`, or the operand that names a subcommand.
const flagsOf = (option: Invocation): string => option.args.flat().join(" ");
const actionOf = ({ fields }: Invocation): string | undefined => fields.get("action")?.texts[0];
const isOperand = (option: Invocation): boolean => !flagsOf(option).startsWith("-");
const takesSeveral = ({ fields }: Invocation): boolean => fields.has("nargs");
const allFlags = (options: Invocation[]): string => options.map(flagsOf).join(" ");

function nameOf(option: Invocation): string {
  const flags = flagsOf(option);
  const longest = /--(\S+)/.exec(flags)?.[1] ?? flags.replace(/^-/, "");
  return option.fields.get("dest")?.texts[0] ?? longest.replaceAll("-", "_");
}

function parseOptions({ script }: Invocation): Value | undefined {
  const { args, options, defaults, mayLackOptions, parsers = 0, hasSubcommand = true } = script;
  // The options of several parsers cannot be told apart, and a script that is given no subcommand may pick one itself.
  if (mayLackOptions || !args.every(isKnown) || parsers > 1 || !hasSubcommand) return undefined;
  script.isParsed = true;
  const operands = options.filter(isOperand);
  const named = options.filter((option) => !isOperand(option));
  const valued = allFlags(named.filter((option) => !actionOf(option)));
  const given = parseArguments(spelledOut(args, allFlags(named)), { valued });

  function valueOf(option: Invocation): Value {
    const [flags, action, { fields }] = [flagsOf(option), actionOf(option), option];
    const isSwitch = action === "store_true" && (fields.get("default")?.name ?? "False") === "False";
    const isGiven = given.has(flags) || option.args.flat().some((flag) => args.includes(flag));
    if (action) return answer(isSwitch ? isGiven : undefined);
    // Which word goes where is known only if all take one word, but for the last operand.
    const rank = operands.indexOf(option);
    if ((rank < 0 ? [option] : operands[1] ? [...named, ...operands.slice(0, -1)] : []).some(takesSeveral))
      return UNKNOWN_VALUE;
    const end = option === operands.at(-1) ? undefined : rank + 1;
    const words = rank < 0 ? given.values(flags) : given.operands.slice(rank, end);
    if (words.length === 0) return fields.get("default") ?? { texts: [] };
    const make = fields.get("type")?.name?.endsWith("Path") ? asPath : fields.has("type") ? asText : exactly;
    return fields.has("nargs") ? listOfTexts(words, make) : make(words);
  }

  const fields = new Map<string, Value>();
  for (const [name, value] of options.map((each) => [nameOf(each), valueOf(each)] as const).concat(defaults))
    fields.set(name, fields.has(name) ? UNKNOWN_VALUE : value);
  return { ...UNKNOWN_VALUE, name: "Namespace", fields };
}

function addParser({ script, args: [names = []], fields }: Invocation): Value {
  const words = [...names, ...(fields.get("aliases")?.texts ?? [])];
  const mayBeGiven =
    script.mayLackOptions ||
    ![...words, ...script.args].every(isKnown) ||
    words.some((word) => script.args.includes(word));
  script.hasSubcommand ||= mayBeGiven;
  return { ...UNKNOWN_VALUE, name: mayBeGiven ? "Parser" : UNUSED_PARSER };
}

export const ARGPARSE_CALLS: Library = [
  [new RegExp(`^${UNUSED_PARSER}`), "add_argument add_subparsers set_defaults", () => {}],
  [ANY, "add_argument add_subparsers", (option) => void option.script.options.push(option)],
  [ANY, "ArgumentParser", ({ script }) => void (script.parsers = (script.parsers ?? 0) + 1)],
  [ANY, "add_parser", addParser],
  [ANY, "set_defaults", ({ script, fields }) => void script.defaults.push(...fields)],
  [ANY, "parse_args", (call) => (call.values.length + call.fields.size > 0 ? undefined : parseOptions(call))],
];
