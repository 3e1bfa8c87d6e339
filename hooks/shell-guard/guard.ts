/** From the analysis of a command to the guard's answer, with the saving and the notes that go with it. */
import { commandLine } from "../lib/command-line.ts";
import type { HookEvent } from "../lib/events.ts";
import type { Context } from "../lib/hook.ts";
import { ask, deny, type OutcomeOf } from "../lib/outcomes.ts";
import { type Analysis, localWrites } from "../lib/shell/analysis.ts";
import { isKnown } from "../lib/shell/words.ts";
import { classify } from "./classify/classify.ts";
import { decide } from "./decide.ts";
import type { Options } from "./options.ts";
import { type ExpectedWrite, expectWrites, isOwnWork } from "./provenance.ts";

type CallEvent = HookEvent<"PreToolUse" | "PreSkillShellCommand">;

function visibleWrites(analysis: Analysis): ExpectedWrite[] {
  const writes = localWrites(analysis).filter(({ path }) => isKnown(path));
  const taken = new Set(
    writes.filter(({ kind }) => kind === "move" || kind === "delete").map(({ path }) => path),
  );
  const discards = analysis.effects.some(({ kind }) => kind === "discard");
  return writes
    .filter(({ kind }) => kind === "create" || kind === "overwrite" || kind === "append" || kind === "edit")
    .map(({ kind, path, source }) => ({
      path,
      takenFrom: source && kind !== "edit" && (discards || taken.has(source)) ? source : undefined,
    }));
}

export async function guard(
  event: CallEvent,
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
  expectWrites(event, visibleWrites(analysis));
  if (verdict.toSave.length === 0) return verdict.decision === "ask" ? ask(verdict.reason) : undefined;

  const { saveForUndo } = await import("./undo/store.ts");
  const { id, shortfall } = saveForUndo(project, command, verdict.toSave, options.undoMegabytes);
  if (verdict.decision === "pass" || (verdict.decision === "pass-if-saved" && !shortfall)) return undefined;
  const wayBack =
    id &&
    `To bring back the saved files afterwards: ${commandLine(script, "undo", id, "--project", project)}`;
  return ask([verdict.reason, shortfall, wayBack].filter(Boolean).join("\n"));
}
