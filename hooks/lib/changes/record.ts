/** Brings the ledger up to date with an event, and reads the session's changes from it. */
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { changesFile, type HookEvent } from "../events.ts";
import { acceptEdit, type FinishedEdit, projectPath, reconstruct, unrecorded } from "./edits.ts";
import { catchUp, type Ledger, readRecords, type Records, updateLedger } from "./ledger.ts";
import { type Versions, versionStore } from "./versions.ts";
import { readWindows } from "./windows.ts";

export interface Change {
  path: string;
  /** The file is gone. A renamed file is one change that deletes and one that creates. */
  deleted: boolean;
  /** Names the text that `before` gives. */
  beforeVersion: string | null;
  /** The text without the session's changes: null for a new file, undefined for one that is not source. */
  before: () => string | null | undefined;
  /** For each agent that changed the file, the step at which it last did. */
  steps: Record<string, number>;
}

export interface SessionChanges {
  changes: Change[];
  step: number;
  /** Steps above this one belong to the current turn. */
  turnStart: number;
}

async function look(ledger: Ledger, isTurnStart = false): Promise<void> {
  const isDue =
    isTurnStart || readWindows(ledger.folder).length > 0 || !existsSync(join(ledger.folder, "tree.json"));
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
  await look(ledger, true);
  for (const path of Object.keys(ledger.files)) await catchUp(ledger, path);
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

function changesIn({ files, editing }: Records, versions: Versions, withUnfinished = false): Change[] {
  return Object.entries(files)
    .filter(([path, { before, after }]) => before !== after || (withUnfinished && path in editing))
    .map(([path, { before, after, steps }]) => ({
      path,
      deleted: after === null,
      beforeVersion: before,
      before: () => versions.text(before),
      steps,
    }));
}

/** The changes on record and those under way, for a worker: it runs while the agent goes on. */
export function recordedChanges(sessionId: string, project: string): Change[] {
  return changesIn(readRecords(sessionId, project), versionStore(project), true);
}

/** The files that differ from what they would be without this session. Call `trackChanges` first. */
export function sessionChanges(sessionId: string, project: string): Promise<SessionChanges> {
  return updateLedger(sessionId, project, async (ledger) => {
    for (const path of Object.keys(ledger.files)) await catchUp(ledger, path);
    return { changes: changesIn(ledger, ledger.versions), step: ledger.step, turnStart: ledger.turnStart };
  });
}

/** Counts what a hook has just written, such as a formatter's output, as part of the agent's edit. */
export function acceptRewrites(event: HookEvent, project: string, paths: string[]): Promise<void> {
  return updateLedger(event.sessionId, project, (ledger) => {
    for (const path of paths) acceptEdit(ledger, projectPath(project, path) ?? path, event.subagent?.id);
  });
}
