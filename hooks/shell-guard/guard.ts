/** From the analysis of a command to the guard's answer, with what is at stake saved first. */
import { commandLine } from "../lib/command-line.ts";
import type { Context } from "../lib/hook.ts";
import { ask, deny, type OutcomeOf } from "../lib/outcomes.ts";
import type { Analysis } from "../lib/shell/analysis.ts";
import { classify } from "./classify/classify.ts";
import { decide } from "./decide.ts";
import type { Options } from "./options.ts";
import { isOwnWork } from "./provenance.ts";

export async function guard(
  sessionId: string,
  command: string,
  analysis: Analysis,
  { project, options, script }: Context<Options>,
): Promise<OutcomeOf<"PreSkillShellCommand"> | undefined> {
  const findings = classify(analysis, project, options);
  const verdict = decide(analysis, findings, {
    project,
    options,
    isOwn: (file) => isOwnWork(sessionId, file),
  });
  if (verdict.decision === "deny") return deny(verdict.reason);
  if (verdict.toSave.length === 0) return verdict.decision === "ask" ? ask(verdict.reason) : undefined;

  const { saveForUndo } = await import("./undo/store.ts");
  const { id, shortfall } = saveForUndo(project, command, verdict.toSave, options.undoMegabytes);
  if (verdict.decision === "pass" || (verdict.decision === "pass-if-saved" && !shortfall)) return undefined;
  const wayBack =
    id &&
    `To bring back the saved files afterwards: ${commandLine(script, "undo", id, "--project", project)}`;
  return ask([verdict.reason, shortfall, wayBack].filter(Boolean).join("\n"));
}
