/** The verbs that belong to a hook run the same code as the hook's own script. */
import { runCommand } from "../../hooks/lib/runtime/commands.ts";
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

/** `script` is the installed bundle that holds an own hook. */
export function forward({ name, hook }: HookVerb, args: string[], script?: string): Promise<number> {
  return hook.groupCommands
    ? runCommand(loadHook(hook.name, script), args, `hookpack ${name}`)
    : runCommand(loadHook(hook.name, script), [name, ...args], "hookpack");
}
