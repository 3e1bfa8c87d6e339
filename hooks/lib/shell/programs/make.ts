/** Follows the plain part of a Makefile: variables with fixed values, targets and their recipes. */
import type { Call } from "../handler.ts";
import { names, UNKNOWN } from "../words.ts";

interface Rule {
  needs: string;
  recipe: string[];
}

const GENERATED = /generated (by|file)|do not edit/i;

function readMakefile(text: string, variables: Map<string, string>): Map<string, Rule> {
  const rules = new Map<string, Rule>();
  let recipe: string[] = [];
  for (const line of text.replace(/\\\r?\n\s*/g, " ").split(/\r?\n/)) {
    const [, name, operator, value = ""] = /^(?:export )?(\w+)\s*([:?+!]*=)\s*([^#]*)/.exec(line) ?? [];
    const [, targets, needs = ""] = /^([^\s#:=][^:=]*)::?([^=#]*)/.exec(line) ?? [];
    if (line.startsWith("\t")) recipe.push(line.replace(/^[\s@+-]+/, ""));
    else if (name) {
      const before = operator === "+=" ? `${variables.get(name) ?? ""} ` : "";
      variables.set(name, operator === "!=" ? UNKNOWN : before + value.trim());
    } else if (targets) {
      recipe = [];
      for (const target of names(targets)) rules.set(target, { needs, recipe });
    }
  }
  return rules;
}

export function make(call: Call): void {
  const { operands, has, value } = call.parse("-C -f --directory --file");
  const cwd = value("-C --directory") ?? ".";
  const file = call.path(`${cwd}/${value("-f --file") ?? "Makefile"}`);
  const text = call.readFile(file);
  if (text === undefined || has("-n --dry-run -q") || GENERATED.test(text.slice(0, 300))) return;
  const variables = new Map(Object.entries({ RM: "rm -f", MAKE: "make", CURDIR: call.path(cwd) }));
  const rules = readMakefile(text, variables);
  for (const [, name, given] of operands.map((word) => /^(\w+)=(.*)/.exec(word) ?? []))
    if (name) variables.set(name, given!);
  const expand = (line: string, depth = 0): string =>
    line.replace(/\$(?:\$|[({]((?:[^(){}]|[({][^(){}]*[)}])*)[)}]|.)/g, (token, name = "") => {
      if (token === "$$") return "$";
      return depth < 4 ? expand(variables.get(name) ?? call.variable(name) ?? UNKNOWN, depth + 1) : UNKNOWN;
    });

  const seen = new Set<string>();
  const build = (target: string): void => {
    const rule = rules.get(target);
    if (!rule || seen.has(target)) return;
    seen.add(target);
    names(expand(rule.needs)).forEach(build);
    // An unknown name in a recipe is nearly always a build product, so it gets a name that matches no file.
    const lines = rule.recipe.map((line) => expand(line).replaceAll(UNKNOWN, "made-by-make"));
    for (const line of lines) call.script(line, { cwd, file, entry: target });
  };
  const goals = operands.filter((word) => !/=|^\d+$/.test(word));
  call.gap("a Makefile");
  (goals.length > 0
    ? goals
    : [...rules.keys()].filter((target) => !target.startsWith(".")).slice(0, 1)
  ).forEach(build);
}
