/** Works out what a shell call would do, without running any of it. */
import { withDeadline } from "../system/deadline.ts";
import type { ToolCall } from "../api/events.ts";
import type { Analysis, Effect } from "./analysis.ts";
import { runShell } from "./languages/bash/evaluate.ts";
import { rememberingGit } from "./git-answers.ts";
import { invoke, newCommand } from "./invoke.ts";
import { loadTable } from "./registry.ts";
import { newScope } from "./scope.ts";
import { LIMITS, newSession, newSink, type Session, TOO_LONG } from "./session.ts";
import { isKnown } from "./words.ts";

export type ShellCall = Pick<Extract<ToolCall, { kind: "shell" }>, "shell" | "command">;

const analyses = new WeakMap<ShellCall, Promise<Analysis>>();

function follow({ shell, command }: ShellCall, cwd: string, thorough: boolean): Session {
  const session = newSession(thorough);
  const scope = newScope(cwd);
  const place = { session, stdout: newSink({ to: "shown" }), depth: 0 };
  if (shell === "bash") runShell(command, scope, place);
  else invoke(newCommand(["pwsh", "-Command", command], command, scope, place), scope, place);
  return session;
}

function hasUnknownTarget(effect: Effect): boolean {
  if ("git" in effect) return !isKnown(effect.folder + Object.values(effect.git).join());
  return "path" in effect && !isKnown(effect.path);
}

/**
 * Rows are synchronous and cheap, so a pass that lacked a table, or the result of a costly look-up,
 * is simply made again with it.
 */
export async function analyseAfresh(call: ShellCall, cwd: string, thorough = false): Promise<Analysis> {
  for (;;) {
    const { commands, effects, gaps, missing, skipped, starved } = rememberingGit(() =>
      withDeadline(LIMITS.seconds, TOO_LONG, () => follow(call, cwd, thorough)),
    );
    if (missing.size > 0) await Promise.all([...missing].map(loadTable));
    else if (skipped && (starved || effects.some(hasUnknownTarget))) thorough = true;
    else return { commands, effects, gaps };
  }
}

/** Every guard that is given the same call gets the same analysis. Throws on broken input, and past a limit. */
export function analyse(call: ShellCall, cwd: string): Promise<Analysis> {
  const analysis = analyses.get(call) ?? analyseAfresh(call, cwd);
  analyses.set(call, analysis);
  return analysis;
}
