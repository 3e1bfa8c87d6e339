/** From the analysis of a command to the guard's answer, with what is at stake saved first. */
import { commandLine } from "../system/command-line.ts";
import type { HookEvent } from "../api/events.ts";
import type { Context } from "../api/context.ts";
import { ask, deny, type OutcomeOf } from "../api/outcomes.ts";
import type { Analysis } from "../shell/analysis.ts";
import { classify } from "./classify/classify.ts";
import { decide } from "./decide.ts";
import type { Options } from "./options.ts";
import { isOwnWork } from "../changes/provenance.ts";

export async function guard(
  event: HookEvent<"PreToolUse" | "PreSkillShellCommand">,
  command: string,
  analysis: Analysis,
  { project, options, script }: Context<Options>,
): Promise<OutcomeOf<"PreSkillShellCommand"> | undefined> {
  const findings = classify(analysis, project, options);
  const verdict = decide(analysis, findings, {
    project,
    options,
    isOwn: (file) => isOwnWork(event.sessionId, file),
  });
  if (verdict.decision === "deny") return deny(verdict.reason);
  if (verdict.toSave.length === 0) return verdict.decision === "ask" ? ask(verdict.reason) : undefined;

  const { saveForUndo } = await import("./undo/store.ts");
  const { id, shortfall } = saveForUndo(event, project, command, verdict.toSave, options.undoMegabytes);
  if (verdict.decision === "pass" || (verdict.decision === "pass-if-saved" && !shortfall)) return undefined;
  // In an unattended mode this call is refused and its copies go. Once approved, it saves them under a new id.
  const undo = commandLine(script, "undo", ...(id && !event.unattended ? [id] : []), "--project", project);
  const wayBack = id && `To bring back the saved files afterwards: ${undo}`;
  return ask([verdict.reason, shortfall, wayBack].filter(Boolean).join("\n"));
}
