/** The verbs that belong to a hook run the same code as the hook's own script. */
import { parseArgs } from "node:util";
import type { Objection } from "../../hooks/lib/api/outcomes.ts";
import { chosenProject, runCommand } from "../../hooks/lib/runtime/commands.ts";
import type { LoadedHook } from "../../hooks/lib/runtime/prepare.ts";
import { readLayers } from "../../hooks/lib/runtime/options.ts";
import type { CatalogHook } from "../catalog.ts";
import { loadHook } from "./installed-package.ts";

export interface HookVerb {
  name: string;
  summary: string;
  /** `script` is the installed bundle that holds an own hook. */
  hook: CatalogHook & { script?: string };
}

export function hookVerbs(hooks: CatalogHook[]): HookVerb[] {
  return hooks.flatMap((hook) => {
    if (hook.groupCommands) return [{ name: hook.name, summary: hook.summary, hook }];
    const commands = Object.entries(hook.commands).filter(([, command]) => !command.hidden);
    return commands.map(([name, { summary }]) => ({ name, summary, hook }));
  });
}

/** What a hook's `explain --json` prints, or nothing if it has failed. */
async function explanationBy({ hook, script }: LoadedHook, args: string[]): Promise<unknown> {
  let printed: unknown;
  const explain = hook.commands!.explain!;
  const print = (text: string): void => void (printed = JSON.parse(text));
  const run: typeof explain.run = (context) => explain.run({ ...context, print });
  const quiet = { ...hook, commands: { explain: { ...explain, run } } };
  await runCommand({ hook: quiet, script }, ["explain", ...args], "hookpack");
  return printed;
}

/** A project's rules judge a command too, so shell-guard's verdict alone would mislead. */
async function explainWithRules(guard: LoadedHook, args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { project: { type: "string" } }, strict: false });
  const hasRules = (): boolean =>
    readLayers(chosenProject(values.project as string | undefined)).some(({ sections }) => sections.rules);
  const wantsHelp = values.help ?? values.h;
  if (wantsHelp || !values.json) {
    const code = await runCommand(guard, ["explain", ...args], "hookpack");
    if (wantsHelp || code === 2 || !hasRules()) return code;
    console.log("\nThe rules hook:");
    return Math.max(code, await runCommand(loadHook("rules"), ["explain", ...args], "hookpack rules"));
  }
  const own = (await explanationBy(guard, args)) as { verdict: string; reason: string } | undefined;
  const rules = (own && hasRules() ? await explanationBy(loadHook("rules"), args) : []) as
    Objection[] | undefined;
  if (!own || !rules) return 2;
  const all = [{ decision: own.verdict, reason: own.reason }, ...rules];
  const [first] = ["deny", "ask"].flatMap((wanted) => all.filter(({ decision }) => decision === wanted));
  const verdict = first && { verdict: first.decision, reason: first.reason };
  console.log(JSON.stringify({ ...own, ...verdict, rules }, null, 2));
  return first ? 1 : 0;
}

export async function forward({ name, hook }: HookVerb, args: string[]): Promise<number> {
  const loaded = loadHook(hook.name, hook.script);
  if (hook.groupCommands) return runCommand(loaded, args, `hookpack ${name}`);
  if (name === "explain") return explainWithRules(loaded, args);
  return runCommand(loaded, [name, ...args], "hookpack");
}
