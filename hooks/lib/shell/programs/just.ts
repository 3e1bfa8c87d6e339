/** Follows the plain part of a justfile: quoted variables, and recipes with their parameters. */
import type { Handler, Handlers } from "../handler.ts";
import { names, UNKNOWN } from "../words.ts";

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

const just: Handler = (call) => {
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
};

export default { just } satisfies Handlers;
