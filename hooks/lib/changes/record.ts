/** Brings the ledger up to date with an event. */
import { existsSync, rmSync } from "node:fs";
import { hasCode } from "../system/errors.ts";
import { statOf } from "../system/files.ts";
import { changesFile, type FinishedCall, type HookEvent } from "../api/events.ts";
import { groupBy } from "../system/group-by.ts";
import { acceptEdit, reconstruct, claimUnrecorded, noticeSaves } from "./edits.ts";
import { projectPath } from "../project/project.ts";
import { acceptOwn, catchUp, type Ledger, recall, setAside, updateLedger } from "./ledger.ts";
import { forgetReported, mayWrite, readWindows, snapshotFile } from "./call-times.ts";
import { recordFromTranscript, recordShellChanges } from "./shell-changes.ts";

const GIT_PAUSE_MS = 10 * 60_000;

/** Once git has run out of time it is left alone for a while, or every event would wait for it again. */
async function unlessGitTimedOut(ledger: Ledger, work: () => Promise<void>): Promise<void> {
  if (Date.now() - (ledger.gitTimedOutAt ?? 0) < GIT_PAUSE_MS) return;
  try {
    await work();
    delete ledger.gitTimedOutAt;
  } catch (error) {
    if (!(error instanceof Error && hasCode(error.cause, "ETIMEDOUT"))) throw error;
    ledger.gitTimedOutAt = Date.now();
  }
}

/** Records what the shell commands since the last snapshot have changed. */
async function recordCommands(ledger: Ledger, isTurnStart = false): Promise<void> {
  const all = readWindows(ledger.folder);
  if (all.length === 0) {
    // Without a snapshot, the turn's first command that may write takes one. A turn with none waits for no git.
    if (ledger.isGitSlow && isTurnStart) rmSync(snapshotFile(ledger.folder), { force: true });
    if (ledger.isGitSlow || (!isTurnStart && existsSync(snapshotFile(ledger.folder)))) return;
  }
  ledger.commands = (ledger.commands ?? 0) + all.length;
  // A command that is still open when a turn starts was interrupted.
  const windows = all.filter(({ end }) => !isTurnStart || end < Infinity);
  await unlessGitTimedOut(ledger, () => recordShellChanges(ledger, windows));
  for (const { file, end } of all) if (isTurnStart || end < Infinity) rmSync(file, { force: true });
}

/** A slow git is asked once, at the end of the turn, unless an edit is about to cover a command's change. */
function canCommandsWait({ folder, isGitSlow }: Ledger, edited?: string): boolean {
  if (!isGitSlow || !existsSync(snapshotFile(folder))) return false;
  return !edited || readWindows(folder).every(({ start }) => (statOf(edited)?.ctimeMs ?? Infinity) < start);
}

async function finishEdits(ledger: Ledger, calls: FinishedCall[], agent?: string): Promise<void> {
  const byPath = groupBy(claimUnrecorded(ledger, calls.filter(changesFile)), (call) => {
    const path = !call.failed && projectPath(ledger.project, call.path);
    return path ? [path] : [];
  });
  for (const [path, edits] of byPath) {
    if (!(path in ledger.editing)) await reconstruct(ledger, path, edits);
    else if (!calls.some(mayWrite)) await noticeSaves(ledger, path, edits);
    acceptEdit(ledger, path, agent);
  }
  // An edit that is still open was refused, or was redirected to another file.
  for (const [path, { id }] of Object.entries(ledger.editing)) {
    if (calls.some((call) => call.id === id)) delete ledger.editing[path];
  }
}

async function startTurn(
  ledger: Ledger,
  event: HookEvent<"SessionStart" | "UserPromptSubmit">,
): Promise<void> {
  // Compaction and a background task's report come in the middle of work.
  if (event.name === "SessionStart" ? event.source === "compact" : !event.fromPerson)
    return recordCommands(ledger);
  ledger.editing = {};
  await recall(ledger);
  forgetReported(ledger.folder);
  await recordCommands(ledger, true);
  for (const [path, entry] of Object.entries(ledger.files)) {
    await catchUp(ledger, path);
    entry.atTurnStart = entry.after;
  }
  if (event.name === "SessionStart" || ledger.turnStart === 0) ledger.versions.tidy();
  ledger.turnStart = ++ledger.step;
  await setAside(ledger);
}

/** Closes the agent's open calls: not every client reports the end of each one. */
async function finishTurn(ledger: Ledger, event: HookEvent): Promise<void> {
  const agent = event.subagent?.id;
  for (const [path, call] of Object.entries(ledger.editing)) {
    if (call.agent === agent) acceptEdit(ledger, path, agent);
  }
  const windows = readWindows(ledger.folder);
  ledger.seesCalls ||= windows.length > 0;
  if (!ledger.seesCalls && !agent) {
    await unlessGitTimedOut(ledger, () => recordFromTranscript(ledger, event));
  }
  await recordCommands(ledger);
  for (const { file } of windows.filter((window) => window.agent === agent)) rmSync(file, { force: true });
}

/** Before a call: records all that this agent has written, though its batch is still open. */
export function recordSoFar({ sessionId, subagent }: HookEvent, project: string): Promise<void> {
  return updateLedger(sessionId, project, async (ledger) => {
    await recall(ledger);
    for (const [path, { agent }] of Object.entries(ledger.editing)) {
      if (agent === subagent?.id) acceptOwn(ledger, path, agent);
    }
    return recordCommands(ledger);
  });
}

export function recordEvent(event: HookEvent, project: string): Promise<void> {
  return updateLedger(event.sessionId, project, async (ledger) => {
    if (event.name === "SessionStart" || event.name === "UserPromptSubmit") return startTurn(ledger, event);
    if ("calls" in event) await finishEdits(ledger, event.calls, event.subagent?.id);
    else if (event.name !== "PreToolUse") return finishTurn(ledger, event);
    ledger.seesCalls = true;
    const call = event.name === "PreToolUse" ? event.call : undefined;
    const path = call && changesFile(call) ? projectPath(project, call.path) : undefined;
    if (!canCommandsWait(ledger, path)) await recordCommands(ledger);
    if (!call || !path) return;
    await setAside(ledger);
    await catchUp(ledger, path);
    ledger.editing[path] = { id: call.id, agent: event.subagent?.id };
  });
}
