/** Picks the hooks that a process was started for out of its bundle, and runs them. start.ts lists the ways. */
import { basename } from "node:path";
import { RESIDENT } from "../clients/mod/contract.ts";
import { outlet, sendReply } from "../clients/wire.ts";
import { messageOf } from "../system/errors.ts";
import { runCommand } from "./commands.ts";
import type { LoadedHook } from "./prepare.ts";
import { reside } from "./resident.ts";
import { type BrokenHook, type Entry, respond, type Response } from "./respond.ts";
import { type Bundle, isEventName } from "./start.ts";

/** `script` is how to start this hook again: Node's arguments up to the command. */
function load({ hooks }: Bundle, name: string, script: string[]): LoadedHook {
  if (!Object.hasOwn(hooks, name)) throw new Error(`it is not in ${script[0]}`);
  return { hook: hooks[name]!(), script };
}

function loadAll(
  bundle: Bundle,
  file: string,
  named: string[],
): { hooks: LoadedHook[]; broken: BrokenHook[] } {
  const hooks: LoadedHook[] = [];
  const broken: BrokenHook[] = [];
  const names = named.length > 0 ? named : Object.keys(bundle.hooks);
  for (const name of names) {
    const script = named.length > 0 || names.length > 1 ? [file, name] : [file];
    try {
      hooks.push(load(bundle, name, script));
    } catch (cause) {
      const error = `${name} does not load (${messageOf(cause)}). Run: hookpack update`;
      broken.push({ name, script, guard: bundle.guards.includes(name), error });
    }
  }
  return { hooks, broken };
}

function respondAsNamed(bundle: Bundle, file: string, input: string, entry: Entry): Promise<Response> {
  // A flag is for the launcher, or names the client.
  const named = entry.args.filter((word) => !word.startsWith("--"));
  const wiredAs = isEventName(named[0]) ? named.shift() : undefined;
  const { hooks, broken } = loadAll(bundle, file, named);
  return respond(input, hooks, broken, { ...entry, wiredAs, entryName: [file, ...entry.args].join(" ") });
}

export async function answer(bundle: Bundle, file: string, input: string): Promise<never> {
  // The client drops an answer that has other text around it, so what a hook prints goes to standard error.
  Object.defineProperty(process, "stdout", { configurable: true, get: () => process.stderr });
  const args = process.argv.slice(2);
  if (args[0] !== RESIDENT) {
    outlet.input = input;
    return sendReply((await respondAsNamed(bundle, file, input, { args })).reply);
  }
  return reside({
    file,
    hooks: () => loadAll(bundle, file, Object.keys(bundle.hooks)).hooks,
    answer: (each, entry) => respondAsNamed(bundle, file, each, entry),
  });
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
  process.exitCode = await runCommand(load(bundle, named[0] ?? names[0]!, [file, ...named]), args);
}
