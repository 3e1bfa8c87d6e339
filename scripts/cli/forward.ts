/** The verbs that belong to a hook run the same code as the hook's own script. */
import { parseArgs } from "node:util";
import { chosenProject, runCommand } from "../../hooks/lib/runtime/commands.ts";
import { readLayers } from "../../hooks/lib/runtime/options.ts";
import type { CatalogHook } from "../catalog.ts";
import { loadHook } from "./installed-package.ts";

export interface HookVerb {
  name: string;
  summary: string;
  hook: CatalogHook;
}

export function hookVerbs(hooks: CatalogHook[]): HookVerb[] {
  return hooks.flatMap((hook) => {
    if (hook.groupCommands) return [{ name: hook.name, summary: hook.summary, hook }];
    const commands = Object.entries(hook.commands).filter(([, command]) => !command.hidden);
    return commands.map(([name, { summary }]) => ({ name, summary, hook }));
  });
}

/** A project's rules judge a command too, so shell-guard's verdict alone would mislead. */
async function explainRules(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { project: { type: "string" } }, strict: false });
  const layers = readLayers(chosenProject(values.project as string | undefined));
  if ((values.json ?? values.help ?? values.h) || !layers.some(({ sections }) => sections.rules)) return 0;
  console.log("\nThe rules hook:");
  return runCommand(loadHook("rules"), ["explain", ...args], "hookpack rules");
}

/** `script` is the installed bundle that holds an own hook. */
export async function forward({ name, hook }: HookVerb, args: string[], script?: string): Promise<number> {
  if (hook.groupCommands) return runCommand(loadHook(hook.name, script), args, `hookpack ${name}`);
  const code = await runCommand(loadHook(hook.name, script), [name, ...args], "hookpack");
  return name === "explain" && code < 2 ? Math.max(code, await explainRules(args)) : code;
}
