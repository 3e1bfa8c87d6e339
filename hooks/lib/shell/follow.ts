/** Works out what a shell call would do, without running any of it. */
import { withDeadline } from "../system/deadline.ts";
import type { Analysis, Effect, ShellCall } from "./analysis.ts";
import { rememberingGit } from "./git-answers.ts";
import { invoke, newCommand } from "./invoke.ts";
import { runShell } from "./languages/bash/evaluate.ts";
import { LIMITS, newSink, Pass, TOO_LONG } from "./pass.ts";
import { loadTable } from "./registry.ts";
import { newScope } from "./scope.ts";
import { isKnown } from "./words.ts";

function runPass({ shell, command }: ShellCall, cwd: string, thorough: boolean, readsFiles: boolean): Pass {
  const pass = Object.assign(new Pass(), { thorough });
  if (!readsFiles) pass.disk.read = () => undefined;
  const scope = newScope(cwd);
  const place = { pass, stdout: newSink({ to: "shown" }), depth: 0 };
  if (shell === "bash") runShell(command, scope, place);
  else invoke(newCommand(["pwsh", "-Command", command], command, scope, place), scope, place);
  return pass;
}

function hasUnknownTarget(effect: Effect): boolean {
  if ("git" in effect) return !isKnown(effect.folder + Object.values(effect.git).join());
  return "path" in effect && !isKnown(effect.path);
}

/**
 * A pass is synchronous and cheap. One that needed a table of programs that was not loaded, or the result
 * of a slow look-up that it skipped, is made again with that.
 */
export async function follow(
  call: ShellCall,
  cwd: string,
  thorough: boolean,
  readsFiles: boolean,
): Promise<Analysis> {
  for (;;) {
    const { commands, effects, gaps, missing, skipped, hasUnknownInput } = rememberingGit(() =>
      withDeadline(LIMITS.seconds, TOO_LONG, () => runPass(call, cwd, thorough, readsFiles)),
    );
    if (missing.size > 0) await Promise.all(Array.from(missing, loadTable));
    else if (skipped && (hasUnknownInput || effects.some(hasUnknownTarget))) thorough = true;
    else return { commands, effects, gaps };
  }
}
