/** Changes made with the edit tools. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { FileEdit, FinishedCall } from "../api/events.ts";
import { fileStamp, readSource, readText } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { projectState } from "../state/state.ts";
import { acceptForeign, acceptOwn, type Ledger, recall } from "./ledger.ts";
import { lastSnapshot, snapshotOfHead, versionsIn } from "./snapshot.ts";
import { isSource, type Version } from "./versions.ts";
import { mentions, readWindows } from "./call-times.ts";

export type FinishedEdit = FinishedCall & FileEdit;

const MAX_RECORDED = 100;

/** Says which session's edit tool last wrote the file. All of a project's sessions share it. */
const signatureFile = (project: string, path: string): string =>
  join(projectState(project, "texts"), shortHash(path));

/** Whether the file is as another session's edit left it, even if that fell within a command of this one. */
export function editedByAnother({ project, folder }: Ledger, path: string): boolean {
  const [stamp, owner] = readText(signatureFile(project, path))?.split("\n") ?? [];
  return stamp === fileStamp(path) && owner !== folder;
}

export function acceptEdit(ledger: Ledger, path: string, agent?: string): void {
  delete ledger.editing[path];
  if (!acceptOwn(ledger, path, agent)) return;
  writeFileSync(signatureFile(ledger.project, path), `${fileStamp(path)}\n${ledger.folder}`, { mode: 0o600 });
}

/** The text before one call, where the call and the text after it leave no doubt. */
export function textBefore(text: string | null | undefined, call: FinishedEdit): string | null | undefined {
  if (call.original !== undefined) return call.original;
  if (call.response.startsWith("File created")) return null;
  if (call.kind !== "edit" || !text || !call.newText) return undefined;
  if (!call.oldText) return null;
  const withLineEnds = (part: string): string =>
    text.includes("\r\n") ? part.replace(/\r?\n/g, "\r\n") : part;
  const parts = text.split(withLineEnds(call.newText));
  return parts.length === 2 || (parts.length > 2 && call.replaceAll)
    ? parts.join(withLineEnds(call.oldText))
    : undefined;
}

async function lastSeen(ledger: Ledger, path: string): Promise<Version> {
  await recall(ledger);
  const entry = ledger.files[path];
  if (entry) return entry.after;
  const snapshot = lastSnapshot(ledger) ?? snapshotOfHead(ledger);
  return versionsIn(ledger, snapshot, [path]).get(path) ?? null;
}

function versionBefore(ledger: Ledger, path: string, edits: FinishedEdit[]): Version | undefined {
  const text = edits.reduceRight(textBefore, readSource(path));
  return text === undefined ? undefined : ledger.versions.ofText(path, text);
}

/** What the edits themselves do not account for was saved by someone else while they waited for permission. */
export async function noticeSaves(ledger: Ledger, path: string, edits: FinishedEdit[]): Promise<void> {
  const version = isSource(path) && versionBefore(ledger, path, edits);
  if (version) await acceptForeign(ledger, path, version);
}

/** Works out what a file held before edits that no PreToolUse announced. */
export async function reconstruct(ledger: Ledger, path: string, calls: FinishedEdit[]): Promise<void> {
  const undo = (edits: FinishedEdit[]): Version | undefined => versionBefore(ledger, path, edits);
  const afterCommand = readWindows(ledger.folder).some((window) => mentions(window, path));
  let before = afterCommand ? undefined : undo(calls);
  if (before === undefined) {
    before = await lastSeen(ledger, path);
    // To take a file that was never seen for a new one would make all its old findings the agent's.
    if (!afterCommand) before ??= undo(calls.map((call) => ({ ...call, replaceAll: true })));
  }
  await acceptForeign(ledger, path, before ?? null);
}

/** An id alone will not do: a script that feeds the hook may give every call the same one. */
function recordOf(call: FinishedEdit): string {
  const text = call.kind === "edit" ? call.newText : call.kind === "write" ? call.content : call.source;
  return `${call.id} ${shortHash(call.path + text)}`;
}

/** The calls that have not been recorded yet. From now on they count as recorded. */
export function claimUnrecorded(ledger: Ledger, calls: FinishedEdit[]): FinishedEdit[] {
  const fresh = calls.filter((call) => !call.id || !ledger.recorded.includes(recordOf(call)));
  const kept = ledger.recorded.filter((record) => !fresh.some(({ id }) => record.startsWith(`${id} `)));
  ledger.recorded = [...kept, ...fresh.map(recordOf)].slice(-MAX_RECORDED);
  return fresh;
}
