/** Finds what has changed since the last snapshot of the project, and which of it the session's commands did. */
import { changesFile, type HookEvent } from "../api/events.ts";
import { pastCalls } from "../clients/transcript.ts";
import { statOf } from "../system/files.ts";
import { ancestors, isInside } from "../system/paths.ts";
import { outputTest } from "./compiled.ts";
import { editedByAnother } from "./edits.ts";
import { acceptForeign, acceptOwn, type Ledger, recall } from "./ledger.ts";
import { broughtByGit, differing, emptyTree } from "./repository.ts";
import {
  committedVersions,
  lastSnapshot,
  takeSnapshot,
  type Snapshot,
  snapshotOfHead,
  versionsIn,
} from "./snapshot.ts";
import { isSource, type Version } from "./versions.ts";
import { mayWrite, mentions, type Window, wordsOf } from "./call-times.ts";

/** Whether a file time is at or after `moment`. Some file systems keep whole seconds only. */
function notBefore(time: number, moment: number): boolean {
  return time + (time % 1000 === 0 ? 1000 : 0) >= moment;
}

function during(windows: Window[], time: number): Window | undefined {
  return windows.findLast(({ start, end }) => notBefore(time, start) && time <= end);
}

/** The command that was running when the file changed. */
function commandThatChanged(
  project: string,
  path: string,
  since: number,
  windows: Window[],
): Window | undefined {
  // A deleted file has no change time, and one that moved with its folder keeps its old one. Use a parent folder's.
  const route = ancestors(path).filter((each) => isInside(project, each));
  const times = route.map((each) => statOf(each)?.ctimeMs ?? 0);
  const depth = times.findIndex((time) => (time === since ? during(windows, time) : notBefore(time, since)));
  const time = times[depth];
  if (time === undefined) return undefined;
  if (depth === 0) return during(windows, time);
  // A later save in that folder overwrites the folder's time, so a command that names the file also counts.
  const below = route.slice(0, depth);
  return during(windows, time) ?? windows.find((window) => below.some((each) => mentions(window, each)));
}

/** The files that may differ between two snapshots, apart from those that an edit tool is changing. */
function candidates(ledger: Ledger, last: Snapshot, now: Snapshot): string[] {
  const committed =
    now.head && now.head !== last.head
      ? differing(ledger.project, last.head ?? emptyTree(ledger.project), now.head)
      : [];
  // An edit tool may have written a file since the last snapshot, and then neither of them need list it.
  const gone = Object.keys(ledger.files).filter(
    (path) => ledger.files[path]!.stamp && !now.files[path]?.[0] && !statOf(path),
  );
  const changed = [...Object.keys(last.files), ...Object.keys(now.files), ...committed].filter((path) => {
    const stamp = last.files[path]?.[0];
    return stamp === undefined || stamp !== now.files[path]?.[0];
  });
  return [...new Set([...changed, ...gone])].filter((path) => !(path in ledger.editing));
}

/** Records, as the agent's, the changes between two snapshots that its commands made and that git did not bring. */
async function attribute(ledger: Ledger, last: Snapshot, now: Snapshot, windows: Window[]): Promise<void> {
  await recall(ledger);
  const { project, files, versions } = ledger;
  const hasMoved = last.head && now.head && last.head !== now.head;
  const brought = hasMoved ? broughtByGit(project, last.head!, now.head!) : new Map<string, string>();
  const merged = new Set(now.merging?.commit === last.merging?.commit ? [] : now.merging?.paths);
  const own = new Map<string, Window>();
  const isOutput = outputTest(project);
  for (const path of candidates(ledger, last, now)) {
    const isUntouchedSince = brought.get(path) === now.head && !now.files[path];
    // Uncommitted work that was stashed and put back cannot be told from a command's change on top.
    const isFromGit = brought.has(path) && (isUntouchedSince || path in last.files || !isSource(path));
    const window = !isFromGit && !merged.has(path) && commandThatChanged(project, path, last.time, windows);
    if (!window || editedByAnother(ledger, path)) continue;
    const isUntracked = !!(now.files[path] ?? last.files[path])?.[2];
    if (files[path] || !isOutput(path, window, isUntracked)) own.set(path, window);
  }
  const known = versionsIn(ledger, last, [...own.keys()]);
  const checkedOut = committedVersions(
    ledger,
    now.root ?? project,
    new Map([...brought].filter(([path]) => own.has(path))),
  );
  const origins = new Map<Version, string>();
  for (const [path, { agent }] of own) {
    const previous = files[path] ? files[path].after : (known.get(path) ?? null);
    if (previous === versions.onDisk(path)) continue;
    await acceptForeign(ledger, path, checkedOut.has(path) ? (checkedOut.get(path) ?? null) : previous);
    acceptOwn(ledger, path, agent);
    const entry = files[path]!;
    entry.byCommand = true;
    if (entry.after === null) origins.set(previous, entry.movedFrom ?? path);
  }
  for (const path of own.keys()) {
    const entry = files[path];
    if (entry?.before === null) entry.movedFrom ??= origins.get(entry.after);
  }
}

/** For a hook that starts in mid-session, with no earlier snapshot: assumes that the files a command names were as in HEAD. */
function guessedSnapshot(now: Snapshot, windows: Window[]): Snapshot {
  const isNamed = (path: string): boolean =>
    windows.some((window) => window.end < Infinity && mentions(window, path));
  const unchanged = Object.entries(now.files).filter(([path]) => !now.head || !isNamed(path));
  return { ...now, time: 0, files: Object.fromEntries(unchanged) };
}

/** Takes a new snapshot, and records what the commands of `windows` have changed since the last one. */
export async function recordShellChanges(ledger: Ledger, windows: Window[]): Promise<void> {
  const last = lastSnapshot(ledger);
  const now = takeSnapshot(ledger, last);
  if (windows.length > 0) await attribute(ledger, last ?? guessedSnapshot(now, windows), now, windows);
}

/** For a hook that is wired to the end of the turn alone. */
export async function recordFromTranscript(
  ledger: Ledger,
  { transcriptPath, cwd }: HookEvent,
): Promise<void> {
  const last = lastSnapshot(ledger);
  const windows = pastCalls(transcriptPath, cwd).flatMap(({ call, start, end }) => {
    const text = mayWrite(call) ? call.command : changesFile(call) ? call.path : call.tool === "Agent" && "";
    return text !== false && end > (last?.time ?? 0) ? { start, end, words: wordsOf(text) } : [];
  });
  if (windows.length === 0) return;
  const earlier = last ?? snapshotOfHead(ledger);
  const now = takeSnapshot(ledger, last);
  // With neither a snapshot nor a commit to go by, every file that was touched would look new.
  if (last || earlier.head) await attribute(ledger, earlier, now, windows);
}
