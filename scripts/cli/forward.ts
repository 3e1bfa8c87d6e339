/** The verbs that belong to a hook run the same code as the hook's own script. */
import { runCommand } from "../../hooks/lib/runtime/commands.ts";
import type { CatalogHook } from "../catalog.ts";
import { explainWithRules } from "./explain.ts";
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

export async function forward({ name, hook }: HookVerb, args: string[]): Promise<number> {
  const loaded = loadHook(hook.name, hook.script);
  if (hook.groupCommands) return runCommand(loaded, args, `hookpack ${name}`);
  if (name === "explain") return explainWithRules(loaded, args);
  return runCommand(loaded, [name, ...args], "hookpack");
}
