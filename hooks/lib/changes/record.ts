/** Brings the ledger up to date with an event. */
import { existsSync, rmSync } from "node:fs";
import { changesFile, type HookEvent } from "../events.ts";
import { acceptEdit, type FinishedEdit, projectPath, reconstruct, unrecorded } from "./edits.ts";
import { catchUp, type Ledger, updateLedger } from "./ledger.ts";
import { forgetReported, readWindows, treeFile } from "./call-times.ts";

async function look(ledger: Ledger, isTurnStart = false): Promise<void> {
  const isDue = isTurnStart || readWindows(ledger.folder).length > 0 || !existsSync(treeFile(ledger.folder));
  if (isDue) await (await import("./shell-changes.ts")).lookAtTree(ledger, isTurnStart);
}

async function finishEdits(ledger: Ledger, calls: FinishedEdit[], agent?: string): Promise<void> {
  const byPath = new Map<string, FinishedEdit[]>();
  for (const call of unrecorded(ledger, calls)) {
    const path = !call.failed && projectPath(ledger.project, call.path);
    if (path) byPath.set(path, [...(byPath.get(path) ?? []), call]);
  }
  for (const [path, edits] of byPath) {
    if (!(path in ledger.editing)) await reconstruct(ledger, path, edits);
    acceptEdit(ledger, path, agent);
  }
  // What is left was refused, or went to another file.
  for (const [path, { id }] of Object.entries(ledger.editing)) {
    if (calls.some((call) => call.id === id)) delete ledger.editing[path];
  }
}

async function startTurn(
  ledger: Ledger,
  event: HookEvent<"SessionStart" | "UserPromptSubmit">,
): Promise<void> {
  // Compaction and a background task's report come in the middle of work.
  if (event.name === "SessionStart" ? event.source === "compact" : !event.fromPerson) return look(ledger);
  ledger.editing = {};
  forgetReported(ledger.folder);
  await look(ledger, true);
  for (const [path, entry] of Object.entries(ledger.files)) {
    await catchUp(ledger, path);
    entry.atTurnStart = entry.after;
  }
  ledger.turnStart = ++ledger.step;
  if (event.name === "SessionStart") ledger.versions.tidy();
}

/** Not every client reports the end of each call, but none of the agent's is still running now. */
async function finishTurn(ledger: Ledger, { subagent, transcriptPath }: HookEvent): Promise<void> {
  const agent = subagent?.id;
  for (const [path, call] of Object.entries(ledger.editing)) {
    if (call.agent === agent) acceptEdit(ledger, path, agent);
  }
  const windows = readWindows(ledger.folder);
  ledger.seesCalls ||= windows.length > 0;
  if (!ledger.seesCalls && transcriptPath && !agent) {
    return (await import("./shell-changes.ts")).lookByTranscript(ledger, transcriptPath);
  }
  await look(ledger);
  for (const { file } of windows.filter((window) => window.agent === agent)) rmSync(file, { force: true });
}

export function recordEvent(event: HookEvent, project: string): Promise<void> {
  return updateLedger(event.sessionId, project, async (ledger) => {
    if (event.name === "SessionStart" || event.name === "UserPromptSubmit") return startTurn(ledger, event);
    if ("calls" in event) await finishEdits(ledger, event.calls.filter(changesFile), event.subagent?.id);
    else if (event.name !== "PreToolUse") return finishTurn(ledger, event);
    ledger.seesCalls = true;
    await look(ledger);
    if (event.name !== "PreToolUse" || !changesFile(event.call)) return;
    const path = projectPath(project, event.call.path);
    if (!path) return;
    await catchUp(ledger, path);
    ledger.editing[path] = { id: event.call.id, agent: event.subagent?.id };
  });
}

/** Notes that `paths` have been through a formatter. What it has `rewritten` is part of the agent's edit. */
export function recordFormatting(
  event: HookEvent,
  project: string,
  paths: string[],
  rewritten: string[],
): Promise<void> {
  return updateLedger(event.sessionId, project, (ledger) => {
    for (const path of paths) {
      if (rewritten.includes(path)) acceptEdit(ledger, path, event.subagent?.id);
      if (ledger.files[path]) ledger.files[path].formattedAt = ledger.step;
    }
  });
}
