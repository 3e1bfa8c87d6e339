/** Variables that hold secrets: loaded from a secret file on this command line, or inherited. */
import { parentsOf } from "../../../shell/analysis.ts";
import { parseArguments } from "../../../shell/arguments.ts";
import { isKnown } from "../../../shell/words.ts";
import { findCredentials } from "../../credentials.ts";
import { isSecretVariable } from "../../variables.ts";
import { type Line, MIN_SECRET_LENGTH, toLine } from "../lines.ts";
import { fileText, filtered, firstField, type Inputs, type SecretText } from "./secret-text.ts";

type Variables = Inputs["variables"];

/** `${NAME:+set}` and `${#NAME}` show nothing of the value, so they are left out. */
const REFERENCE = /\$(\w+)|\$\{(\w+)(?:[}[]|:?[-=?])/g;

/** Not every line of an environment file is secret: a port number may be shown. */
export function isSecretLine({ name, value }: Line): boolean {
  return name ? isSecretVariable(name, value) : value !== "";
}

function inherited(name: string): SecretText | undefined {
  const text = `${name}=${process.env[name] ?? ""}`;
  if (text.length < name.length + MIN_SECRET_LENGTH || findCredentials(text).length === 0) return undefined;
  return { name: `$${name}`, kind: "variable", lines: [toLine(text)], incidental: true };
}

export function lookUp(variables: Variables, name: string): SecretText | undefined {
  return variables.get(name) ?? inherited(name);
}

export function load(variables: Variables, texts: SecretText[]): void {
  for (const secret of texts) {
    for (const line of secret.lines.filter((each) => each.name && isSecretLine(each))) {
      variables.set(line.name, { ...secret, kind: "variable", lines: [line], incidental: true });
    }
  }
}

/** Notes what the command puts into variables. */
export function noteAssignments({ command, args, input, substituted, open, variables }: Inputs): void {
  const { name, assignments, text } = command;
  if (name === "source" || name === ".") load(variables, [...open(args.slice(0, 1)), ...substituted]);
  else if (name === "dotenv" || name === "dotenv-cli") {
    load(variables, open([parseArguments(args, { valued: "-e -f" }).value("-e -f") ?? ".env"]));
  } else if (input[0] && ["read", "mapfile", "readarray"].includes(name)) {
    variables.set(args.at(-1) ?? "REPLY", input[0]);
    const [first, second] = parseArguments(args).operands;
    const [inFirst] = second && assignments.IFS ? firstField(input, assignments.IFS) : [];
    if (inFirst) variables.set(first!, inFirst);
  } else if (substituted[0] && /^(?:|export|eval|env|local|declare)$/.test(name)) {
    load(variables, substituted);
    const secret = substituted.find(({ lines }) => lines.some(isSecretLine));
    const assigned = [...Object.keys(assignments), ...args.map((word) => word.split("=")[0]!)];
    if (secret)
      assigned.filter((each) => text.includes(`${each}=`)).forEach((each) => variables.set(each, secret));
  }
}

/** The analysis follows `source`, so a value that has been passed around is there in the text. */
function valuesIn(text: string, variables: Variables): SecretText[] {
  return filtered([...variables.values()], (lines) =>
    lines
      .filter(({ value }) => value.length >= 2 * MIN_SECRET_LENGTH && text.includes(value))
      .map((line) => ({ ...line, text })),
  );
}

/** The secret variables in `shown`, which is what the shell makes of `written`. */
function expandedIn(written: string, shown: string, variables: Variables): SecretText[] {
  const referred = [...written.matchAll(REFERENCE)].flatMap(
    ([, plain, braced]) => lookUp(variables, (plain ?? braced)!) ?? [],
  );
  const printed = filtered(referred, (lines) =>
    isKnown(shown)
      ? lines.filter(({ value }) => value && shown.includes(value)).map((line) => ({ ...line, text: shown }))
      : lines,
  );
  return [...printed, ...valuesIn(shown, variables)];
}

export function echo({ command: { text }, args, substituted, variables }: Inputs): SecretText[] {
  return text.includes("$") ? [...substituted, ...expandedIn(text, args.join(" "), variables)] : substituted;
}

export function inHeredoc({ command: { stdin, text }, variables }: Inputs): SecretText[] {
  return stdin?.text && !stdin.from ? expandedIn(text, stdin.text, variables) : [];
}

/** python-dotenv's `list` and `get`, dotenvx's `get`, and dotenv-cli's `-p`. */
export function dotenv({ args, open }: Inputs): SecretText[] {
  const { operands, value } = parseArguments(args, { valued: "-e -f -p", ordered: true });
  const [verb, name = value("-p")] = operands;
  if (!value("-p") && verb !== "list" && verb !== "get") return [];
  return filtered(open([value("-e -f") ?? ".env"]), (lines) =>
    lines.filter((line) => isSecretLine(line) && (!name || line.name === name)),
  );
}

/** A container inherits nothing. Its secrets are those of the `--env-file` that it was started with. */
function containerVariables({ command, secrets }: Inputs): Variables {
  const variables: Variables = new Map();
  for (const { words, cwd } of parentsOf(command).filter(({ remote }) => !remote)) {
    const files = parseArguments(words, { valued: "--env-file" }).values("--env-file");
    for (const file of files) load(variables, fileText(cwd, file, secrets));
  }
  return variables;
}

/** `env`, `printenv`, and the builtins that list variables when they are given nothing to do. */
export function environment(inputs: Inputs): SecretText[] {
  const { name, remote } = inputs.command;
  const listsAll = inputs.args.every((word) => name !== "set" && /^-[px0]$/.test(word));
  if (!listsAll && name !== "printenv" && inputs.args[0] !== "-p") return [];
  const variables = remote ? containerVariables(inputs) : inputs.variables;
  const listed = listsAll ? [...variables.keys(), ...Object.keys(process.env)] : inputs.args;
  return listed.flatMap((each) => (remote ? variables.get(each) : lookUp(variables, each)) ?? []);
}
