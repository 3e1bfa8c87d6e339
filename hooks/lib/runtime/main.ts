import type { AnyHook } from "../api/hook.ts";
import { readInputOfEvent } from "../clients/input.ts";
import { respond } from "./respond.ts";

/** The entry point of one hook's script: with arguments it runs a command, without them it answers an event. */
export async function main(hook: AnyHook, script: string, input = readInputOfEvent()): Promise<void> {
  if (input !== undefined) return respond(input, [{ hook, script }]);
  const { runCommand } = await import("./commands.ts");
  process.exitCode = await runCommand({ hook, script }, process.argv.slice(2));
}
