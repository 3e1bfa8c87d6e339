/**
 * What a session has changed in one project. Each edit reads and writes the ledger several times, so a long one
 * is set aside. The edits that follow are recorded as if the session were new, until `recall` joins the two.
 */
import { withLock } from "../system/lock.ts";
import { fileStamp } from "../system/files.ts";
import { readState, writeState } from "../state/state.ts";
import { revertIn } from "./revert.ts";
import { type Version, type Versions, versionStore } from "./versions.ts";
import { asideFile, changesFolder, ledgerFile } from "./call-times.ts";

export const MAIN_AGENT = "main";
const MAX_FILES_AT_HAND = 1000;

export interface LedgerEntry {
  /** The file as it would be without the session's changes. */
  before: Version;
  after: Version;
  stamp: string;
  /** For each agent that changed the file, the step at which it last did. */
  steps: Record<string, number>;
  /** It changed while a command ran, so part of the change may be a program's or the person's. */
  byCommand?: boolean;
  /** The file as someone else last left it. Absent if nobody has changed it since it was first seen. */
  byOthers?: Version;
  /** The agent's change when someone else took it away. It is the agent's again if a checkout brings it back. */
  lost?: Pick<LedgerEntry, "before" | "after" | "steps">;
  /** Where the file was before a command moved it here. */
  movedFrom?: string;
  /** Absent for a file first seen in this turn. */
  atTurnStart?: Version;
}

export interface Records {
  /** Counts the session's changes and prompts. */
  step: number;
  turnStart: number;
  /** Counts the shell commands that may have written. */
  commands?: number;
  files: Record<string, LedgerEntry>;
  /** `files` has only what has changed since the rest was set aside. */
  isPartial?: boolean;
  /** Files with an edit under way, each with its call. */
  editing: Record<string, { id: string; agent?: string }>;
  /** The latest edit calls, so that one which a second event or process reports is not counted twice. */
  recorded: string[];
  /** An event has told of a call that can write, so the hooks are wired to such events. */
  seesCalls?: boolean;
  /** The latest `git status` took long enough to be felt. */
  isGitSlow?: boolean;
  /** When git last ran out of time. Absent once it has answered again. */
  gitTimedOutAt?: number;
}

export interface Ledger extends Records {
  project: string;
  folder: string;
  versions: Versions;
}

export function readRecords(sessionId: string, project: string): Records {
  const stored = readState<Records>(ledgerFile(changesFolder(sessionId, project)));
  return stored ?? { step: 0, turnStart: 0, files: {}, editing: {}, recorded: [] };
}

export const filesAside = (folder: string): Records["files"] => readState(asideFile(folder)) ?? {};

export function updateLedger<Value>(
  sessionId: string,
  project: string,
  update: (ledger: Ledger) => Value | Promise<Value>,
): Promise<Value> {
  const folder = changesFolder(sessionId, project);
  const file = ledgerFile(folder);
  return withLock(file, async () => {
    const stored = readRecords(sessionId, project);
    const unchanged = JSON.stringify(stored);
    const ledger = { ...stored, project, folder, versions: versionStore(project) };
    const value = await update(ledger);
    const { project: _project, folder: _folder, versions: _versions, ...records } = ledger;
    if (JSON.stringify(records) !== unchanged) writeState(file, records);
    return value;
  });
}

/** Someone else has brought the file to `version`: their change goes into the baseline too. */
export async function acceptForeign(ledger: Ledger, path: string, version: Version): Promise<LedgerEntry> {
  const entry = (ledger.files[path] ??= { before: version, after: version, stamp: "", steps: {} });
  if (entry.after === version) return entry;
  entry.byOthers = version;
  if (entry.lost?.after === version) return Object.assign(entry, entry.lost);
  const own = { before: entry.before, after: entry.after, steps: entry.steps };
  // In the baseline, a moved file is still in its old place.
  const origin = entry.movedFrom && entry.before === null && ledger.files[entry.movedFrom];
  const base = origin && origin.before && !origin.after ? origin : entry;
  const [before, after, now] = [base.before, entry.after, version].map((each) =>
    ledger.versions.text(each, path),
  );
  if (entry.before === entry.after || before === undefined || !after || !now) entry.before = version;
  else base.before = ledger.versions.ofText(path, revertIn(now, before, after));
  entry.after = version;
  // Nothing of the agent's is left in it.
  if (entry.before === version) {
    entry.steps = {};
    if (own.before !== own.after) entry.lost = own;
  }
  return entry;
}

/** The agent has brought the file from its last known version to what is on disk. False if that is the same. */
export function acceptOwn(ledger: Ledger, path: string, agent = MAIN_AGENT): boolean {
  const entry = ledger.files[path];
  if (!entry) return false;
  entry.stamp = fileStamp(path);
  const version = ledger.versions.onDisk(path);
  if (version === entry.after) return false;
  entry.steps[agent] = ++ledger.step;
  entry.after = version;
  return true;
}

/** Records any change since the file was last seen as someone else's. Call it when no tool call can have made one. */
export async function catchUp(ledger: Ledger, path: string): Promise<void> {
  const stamp = fileStamp(path);
  if (path in ledger.editing || ledger.files[path]?.stamp === stamp) return;
  (await acceptForeign(ledger, path, ledger.versions.onDisk(path))).stamp = stamp;
}

/** Makes the ledger whole again. */
export async function recall(ledger: Ledger): Promise<void> {
  if (!ledger.isPartial) return;
  const recent = ledger.files;
  ledger.files = filesAside(ledger.folder);
  ledger.isPartial = false;
  for (const [path, { before, steps, ...latest }] of Object.entries(recent)) {
    const entry = await acceptForeign(ledger, path, before);
    Object.assign(entry, latest, { steps: { ...entry.steps, ...steps } });
  }
}

/** Empties a long ledger, unless an edit is under way: that needs its entry. */
export async function setAside(ledger: Ledger): Promise<void> {
  if (Object.keys(ledger.files).length <= MAX_FILES_AT_HAND || Object.keys(ledger.editing).length > 0) return;
  await recall(ledger);
  writeState(asideFile(ledger.folder), ledger.files);
  ledger.files = {};
  ledger.isPartial = true;
}
