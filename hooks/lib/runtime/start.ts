/**
 * The first code to run in a process. A bundle is started in one of three ways:
 *   node <bundle> <Event> <hook>...   answers the event on standard input
 *   node <bundle> <hook>              the same, for whichever event the input names
 *   node <bundle> <hook> <command>    runs one of the hook's commands
 * With `Resident` for the event, it answers the mod's requests until the session ends.
 * The hook's name may be left out where the bundle holds only one.
 */
import { fstatSync } from "node:fs";
import { isatty } from "node:tty";
import type { AnyHook } from "../api/hook.ts";
import { loadCached } from "./code-cache.ts";
import { kindOfInput, readInput } from "../clients/wire.ts";

/** What a bundle exports. */
export interface Bundle {
  /** Each hook's code runs only when it is asked for. */
  hooks: Record<string, () => AnyHook>;
  /** The hooks that stop a call when they do not load, and so cannot say that they are guards. */
  guards: string[];
  runtime: () => typeof import("./main.ts");
}

export function isEventName(argument: string | undefined): boolean {
  return /^[A-Z]/.test(argument ?? "");
}

/** All that an install's loader does. It spares Node from parsing the bundle. */
export function answerEvent(file: string, nodeRequire: NodeJS.Require): Promise<never> {
  const input = readInput();
  const bundle = loadCached(file, kindOfInput(input), nodeRequire) as Bundle;
  return bundle.runtime().answer(bundle, file, input);
}

/** For a bundle that Node has loaded itself. On an event, loading it again from the cache still saves time. */
export function start(bundle: Bundle, file: string, nodeRequire: NodeJS.Require): Promise<void> {
  const args = process.argv.slice(2);
  const names = Object.keys(bundle.hooks);
  // A second word is a command even where a hook has its name, as in `wiki lint`.
  const namesOneHook = args.length > 0 ? args.length === 1 && names.includes(args[0]!) : names.length === 1;
  const isPiped = (): boolean => !(fstatSync(0).isCharacterDevice() && isatty(0));
  if (isEventName(args[0]) || (namesOneHook && isPiped())) return answerEvent(file, nodeRequire);
  return bundle.runtime().command(bundle, file);
}
