import { fstatSync } from "node:fs";
import { isatty } from "node:tty";
import type { AnyHook } from "../hook.ts";
import { respond } from "./respond.ts";

/** The entry point of one hook's script: with arguments it runs a command, without them it answers an event. */
export async function main(hook: AnyHook, script: string): Promise<void> {
  const args = process.argv.slice(2);
  const typedByHand = args.length > 0 || (fstatSync(0).isCharacterDevice() && isatty(0));
  if (!typedByHand) return respond([{ hook, script }]);
  const { runCommand } = await import("./commands.ts");
  process.exitCode = await runCommand({ hook, script }, args);
}
