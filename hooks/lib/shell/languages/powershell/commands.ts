/** Looks a command up as PowerShell does: a function, then a cmdlet, then a script or a program. */
import { dirname } from "node:path";
import { isKnown, UNKNOWN } from "../../words.ts";
import { bindArguments, boundTo } from "./binding.ts";
import { cmdletNamed } from "./cmdlets.ts";
import { runBlock } from "./evaluate.ts";
import { resolve } from "./items.ts";
import { ANYTHING, type Argument, NOTHING, type Session, start, type Step, type Value } from "./session.ts";
import { parsePowerShell } from "./statements.ts";
import type { Expression, Stage, Statement } from "./syntax.ts";

// Aliases on Windows, and programs elsewhere. Their options tell which is meant.
const ALSO_PROGRAMS = /^(?:rm|rmdir|cp|mv|ls|cat|tee|mkdir|sort)$/;

function runFunction(
  { session, input }: Step,
  body: Statement[],
  args: Argument[],
  more: Record<string, Value> = {},
): Value {
  const declared = body[0]?.type === "parameters" ? body[0].declarations.map(({ name }) => name) : [];
  const { values, rest } = bindArguments(args, { positional: declared.join(" ") });
  const parameters = Object.fromEntries(declared.map((name) => [name, values.get(name)]));
  return runBlock(session, body, {
    ...parameters,
    ...more,
    args: { texts: rest.flatMap(({ texts }) => texts) },
    _: input ?? session.variables.get("_"),
  });
}

function nativeWords(session: Session, args: Argument[], expands: boolean): string[] {
  return args.flatMap(({ name, value, bare }) => {
    if (name !== undefined) return value ? `-${name}:${value.texts.join(",")}` : `-${name}`;
    const [word = ""] = value!.texts;
    if (!bare) return value!.texts;
    if (/^(?:~|\.{1,2})(?:[\\/]|$)/.test(word) && /[~\\]/.test(word)) return resolve(session, word);
    const matches = expands && /[*?]/.test(word) ? session.call.glob(resolve(session, word)) : [];
    return matches.length ? matches : word;
  });
}

export function runCommand(step: Step, command: Value, args: Argument[]): Value {
  const { session } = step;
  const [given = UNKNOWN] = command.texts;
  const written = session.aliases.get(given.toLowerCase()) ?? given;
  const name = written.toLowerCase();
  const body = command.block ?? session.functions.get(name);
  if (body) return runFunction(step, body, args);

  const cmdlet = cmdletNamed(name);
  const binding = cmdlet && bindArguments(args, cmdlet);
  const hasLongOption = args.some(({ value, bare }) => bare && value!.texts[0]!.startsWith("-"));
  const isProgram = ALSO_PROGRAMS.test(name) && (binding?.isForeign || binding?.rest.length || hasLongOption);
  if (binding && !isProgram) {
    const bound = boundTo(step, binding.values);
    const previews = bound.is("whatif") || session.variables.get("whatifpreference")?.texts[0] === "True";
    if (previews && !binding.values.get("whatif")?.texts.includes("False")) return NOTHING;
    return cmdlet.run(bound) ?? NOTHING;
  }

  const path = resolve(session, written);
  const script = name.endsWith(".ps1") ? session.call.readFile(path) : undefined;
  // A script saved as UTF-16 is full of NULs, and so counts as unknown.
  if (script && isKnown(script))
    return runFunction(step, parsePowerShell(script), args, { psscriptroot: { texts: [dirname(path)] } });
  if (name.endsWith(".ps1")) session.call.gap("a script that was not read");
  const isShell = /^(?:pwsh|powershell)(?:\.exe)?$/.test(name);
  const blocks = args.flatMap(({ value }) => (value?.block ? [value.block] : []));
  const words = [written.replaceAll("\\", "/"), ...nativeWords(session, args, !/^cmd\b/.test(name))];
  if (!blocks.length) return start(step, words);
  if (!isShell) start(step, words);
  // Invoke-Command, Start-Job, Measure-Command and the like run the blocks that they are given.
  for (const block of blocks) runBlock(session, block, { _: ANYTHING });
  return ANYTHING;
}

const WRITES = /^(?:write-\w+|write|echo)$/i;
const LISTS = /^(?:get-(?:childitem|item|content)|gci|gi|gc|ls|dir|cat)$/i;
const KEEPS_ALL = /^(?:sort(?:-object)?|format-\w+|ft|fl|out-(?:host|string))$/i;

const textOf = (expression: Expression): string => (expression.type === "text" ? expression.text : "");

function variablesIn(expression: Expression): string[] {
  if (expression.type === "template") return expression.parts.flatMap(variablesIn);
  return expression.type === "variable" && expression.name.startsWith("env:") ? [expression.name] : [];
}

/** The `printenv` command that shows the same environment variables, if the pipeline shows any. */
export function asPrintenv([first, ...later]: Stage[]): string[] | undefined {
  if (!first || !later.every((stage) => stage.type !== "value" && KEEPS_ALL.test(textOf(stage.name))))
    return undefined;
  if (first.redirections.some(({ errorsOnly }) => !errorsOnly)) return undefined;
  let shown: string[] = [];
  if (first.type === "value") shown = variablesIn(first.value);
  else if (WRITES.test(textOf(first.name))) shown = first.args.flatMap(variablesIn);
  else if (LISTS.test(textOf(first.name)))
    shown = first.args.map(textOf).filter((word) => /^env:/i.test(word));
  const names = shown.map((each) => each.replace(/^env:[\\/]?/i, "").toUpperCase());
  return shown.length > 0 ? ["printenv", ...names.filter((name) => name && name !== "*")] : undefined;
}
