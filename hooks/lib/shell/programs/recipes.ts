/** The plain parts of a Makefile and of a justfile. */
import type { Call, Handlers } from "../call.ts";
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

/** Follows variables with fixed values, targets and their recipes. */
function make(call: Call): void {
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
      const [, how, text] = /^(wildcard|shell) (.*)/.exec(name) ?? [];
      if (how) return expand(how === "shell" ? `$$(${text})` : text!, depth);
      return depth < 4 ? expand(variables.get(name) ?? call.variable(name) ?? UNKNOWN, depth + 1) : UNKNOWN;
    });

  const seen = new Set<string>();
  const build = (target: string): void => {
    const rule = rules.get(target);
    if (!rule || seen.has(target)) return;
    seen.add(target);
    names(expand(rule.needs).replace(/\$\(.*?\)/g, "")).forEach(build);
    // An unknown name in a recipe is nearly always a build product, so it gets a name that matches no file.
    const lines = rule.recipe.map((line) => expand(line).replaceAll(UNKNOWN, "made-by-make"));
    for (const line of lines) call.script(line, { cwd, file, entry: target });
  };
  const goals = operands.filter((word) => !/=|^\d+$/.test(word));
  call.gap("a Makefile");
  const first = [...rules.keys()].filter((target) => !target.startsWith(".")).slice(0, 1);
  (goals.length > 0 ? goals : first).forEach(build);
}

const VARIABLE = /^(?:export )?([\w-]+) *:= *(["'])(.*)\2[ \t]*$/gm;
const RECIPE = /^@?([\w-]+)( [^:\n]*)?:(?!=)(.*)\n((?:(?:[ \t].*)?\n)*)/gm;

/** Each line has a shell of its own, unless a #! line makes the recipe one script, in any language. */
function scriptsOf(body: string): string[] {
  const code = body.replace(new RegExp(`^${/^[ \t]*/.exec(body)![0]}`, "gm"), "");
  if (code.startsWith("#!")) return /^#!.*\b(?:ba|z)?sh\b/.test(code) ? [code] : [];
  return code
    .replaceAll("\\\n", " ")
    .split("\n")
    .map((line) => line.replace(/^[@-]+/, ""));
}

/** Follows quoted variables, and recipes with their parameters. */
function just(call: Call): void {
  const args = call.parse("-f --justfile", { ordered: true });
  const file =
    args.value("-f --justfile") ?? names("justfile Justfile .justfile").find((name) => call.kindOf(name));
  const text = file && call.readFile(file)?.replaceAll("\r\n", "\n");
  if (!text || args.has("-n --dry-run -l --list -s --show --summary --evaluate")) return;
  const variables = new Map(Array.from(text.matchAll(VARIABLE), ([, name, , value]) => [name, value]));
  const recipes = new Map(Array.from(`${text}\n`.matchAll(RECIPE), (match) => [match[1]!, match]));

  const follow = (name: string, words: string[]): void => {
    const [, , parameters = "", needs = "", body = ""] = recipes.get(name) ?? [];
    if (!recipes.delete(name)) return;
    for (const need of names(needs)) follow(need, []);
    for (const parameter of names(parameters)) {
      const [, key, fallback] = /^[+*$]*([\w-]*)(?:=["'](.*)["'])?/.exec(parameter)!;
      variables.set(key, words.shift() ?? fallback);
    }
    const code = body.replace(/\{\{ *([^{}]*?) *\}\}/g, (_, key: string) => variables.get(key) ?? UNKNOWN);
    for (const script of scriptsOf(code)) call.script(script, { file: call.path(file), entry: name });
  };
  call.gap("a justfile");
  const words = args.operands.length ? args.operands : [...recipes.keys()].slice(0, 1);
  while (words.length) follow(words.shift()!, words);
}

export default { make, just } satisfies Handlers;
