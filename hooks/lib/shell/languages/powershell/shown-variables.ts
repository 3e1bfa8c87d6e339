/** Which environment variables a pipeline puts on the screen. */
import type { Expression, Stage } from "./syntax.ts";

const WRITES = /^(?:write-\w+|write|echo)$/i;
const LISTS = /^(?:get-(?:childitem|item|content)|gci|gi|gc|ls|dir|cat)$/i;
const KEEPS_ALL = /^(?:sort(?:-object)?|format-\w+|ft|fl|out-(?:host|string))$/i;

const textOf = (expression: Expression): string => (expression.type === "text" ? expression.text : "");

function variablesIn(expression: Expression): string[] {
  if (expression.type === "template") return expression.parts.flatMap(variablesIn);
  return expression.type === "variable" && expression.name.startsWith("env:") ? [expression.name] : [];
}

/** The `printenv` command that shows the same, if the pipeline shows any. */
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
