/** Picks the hooks that a process was started for out of its bundle, and runs them. start.ts lists the ways. */
import { basename } from "node:path";
import { messageOf } from "../system/errors.ts";
import type { LoadedHook } from "./dispatch.ts";
import { type BrokenHook, respond } from "./respond.ts";
import { type Bundle, isEventName } from "./start.ts";

/** `script` is how to start this hook again: Node's arguments up to the command. */
function load({ hooks }: Bundle, name: string, script: string[]): LoadedHook {
  if (!Object.hasOwn(hooks, name)) throw new Error(`it is not in ${script[0]}`);
  return { hook: hooks[name]!(), script };
}

export function answer(bundle: Bundle, file: string, input: string): Promise<never> {
  const named = process.argv.slice(2);
  const eventName = isEventName(named[0]) ? named.shift() : undefined;
  const hooks: LoadedHook[] = [];
  const broken: BrokenHook[] = [];
  for (const name of named.length > 0 ? named : Object.keys(bundle.hooks)) {
    const script = named.length > 0 ? [file, name] : [file];
    try {
      hooks.push(load(bundle, name, script));
    } catch (cause) {
      const error = `${name} does not load (${messageOf(cause)}). Run: hookpack update`;
      broken.push({ name, script, guard: bundle.guards.includes(name), error });
    }
  }
  return respond(input, hooks, broken, eventName);
}

export async function command(bundle: Bundle, file: string): Promise<void> {
  const args = process.argv.slice(2);
  const names = Object.keys(bundle.hooks);
  const named = names.includes(args[0]!) ? args.splice(0, 1) : [];
  if (named.length === 0 && names.length > 1) {
    process.stderr.write(`Usage: node ${basename(file)} <hook> <command>\n\nHooks: ${names.join(", ")}\n`);
    process.exitCode = 2;
    return;
  }
  const { runCommand } = await import("./commands.ts");
  process.exitCode = await runCommand(load(bundle, named[0] ?? names[0]!, [file, ...named]), args);
}
