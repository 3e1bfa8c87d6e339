/** The verbs that belong to a hook run the same code as the hook's own script. */
import { createRequire } from "node:module";
import { join } from "node:path";
import type { AnyHook } from "../../hooks/lib/hook.ts";
import { runCommand } from "../../hooks/lib/runtime/commands.ts";
import type { Catalog, CatalogHook } from "../catalog.ts";
import { distFolder } from "./installed-package.ts";

export interface HookVerb {
  name: string;
  summary: string;
  hook: CatalogHook;
}

export function hookVerbs({ hooks }: Catalog): HookVerb[] {
  return hooks.flatMap((hook) => {
    if (hook.groupCommands) return [{ name: hook.name, summary: hook.summary, hook }];
    const commands = Object.entries(hook.commands).filter(([, command]) => !command.hidden);
    return commands.map(([name, { summary }]) => ({ name, summary, hook }));
  });
}

export function forward(
  { name, hook: { name: hookName, groupCommands } }: HookVerb,
  args: string[],
): Promise<number> {
  const script = join(distFolder(), "pack", `${hookName}.cjs`);
  const { hook } = createRequire(script)(script) as { hook: AnyHook };
  return groupCommands
    ? runCommand({ hook, script }, args, `hookpack ${name}`)
    : runCommand({ hook, script }, [name, ...args], "hookpack");
}
