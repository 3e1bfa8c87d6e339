/** `node run.cjs <event> <hook>...` runs the named scripts beside it in one process. */
import { join } from "node:path";
import { messageOf } from "../errors.ts";
import type { AnyHook } from "../hook.ts";
import { cachedLoader } from "./cached-loader.ts";
import type { LoadedHook } from "./dispatch.ts";
import type { BrokenHook, respond } from "./respond.ts";

export interface PackLayout {
  /** The chunk that exports `respond`, relative to the runner. */
  runtime: string;
  /** Needed when a script is too broken to say that it is a guard. */
  guards: string[];
}

export function run(folder: string, layout: PackLayout, nodeRequire: NodeJS.Require): Promise<never> {
  const [eventName = "", ...names] = process.argv.slice(2);
  const load = cachedLoader(eventName, nodeRequire);
  const hooks: LoadedHook[] = [];
  const broken: BrokenHook[] = [];
  for (const name of names) {
    const script = join(folder, `${name}.cjs`);
    try {
      const { hook } = load(script) as { hook?: AnyHook };
      if (!hook) throw new Error("it exports no hook");
      hooks.push({ hook, script });
    } catch (cause) {
      const error = `${script} does not load (${messageOf(cause)}). Restore it, or install hookpack again.`;
      broken.push({ name, guard: layout.guards.includes(name), error });
    }
  }
  const runtime = load(join(folder, layout.runtime)) as { respond: typeof respond };
  return runtime.respond(hooks, broken, eventName);
}
