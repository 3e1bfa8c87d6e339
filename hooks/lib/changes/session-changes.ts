/** Reads a session's changes from its ledger. */
import { catchUp, type Entry, readRecords, updateLedger } from "./ledger.ts";
import { type Versions, versionStore } from "./versions.ts";

export interface Change extends Pick<Entry, "steps" | "formattedAt"> {
  path: string;
  /** The file is gone. A renamed file is one change that deletes and one that creates. */
  deleted: boolean;
  /** The file is again as it was. That can still break another that has come to rely on the change. */
  undone: boolean;
  asAtTurnStart: boolean;
  /** Names the text that `before` gives. */
  beforeVersion: string | null;
  /** The text without the session's changes: null for a new file, undefined for one that is not source. */
  before: () => string | null | undefined;
}

export interface SessionChanges {
  changes: Change[];
  step: number;
  /** Steps above this one belong to the current turn. */
  turnStart: number;
  /** Git is too slow here to tell what commands have changed. */
  missesCommands: boolean;
}

function changesIn(files: Record<string, Entry>, versions: Versions): Change[] {
  return Object.entries(files).map(([path, { before, after, steps, formattedAt, atTurnStart = before }]) => ({
    path,
    deleted: after === null,
    undone: before === after,
    asAtTurnStart: after === atTurnStart,
    beforeVersion: before,
    before: () => versions.text(before, path),
    steps,
    formattedAt,
  }));
}

/** The files that differ or are being edited, for a worker: it runs while the agent goes on. */
export function recordedChanges(sessionId: string, project: string): Change[] {
  const { files, editing } = readRecords(sessionId, project);
  return changesIn(files, versionStore(project)).filter(({ path, undone }) => !undone || path in editing);
}

/** The files that the session has changed. Call `trackChanges` first. */
export function sessionChanges(sessionId: string, project: string): Promise<SessionChanges> {
  return updateLedger(sessionId, project, async (ledger) => {
    for (const path of Object.keys(ledger.files)) await catchUp(ledger, path);
    const changes = changesIn(ledger.files, ledger.versions).filter(
      ({ steps }) => Object.keys(steps).length > 0,
    );
    return {
      changes,
      step: ledger.step,
      turnStart: ledger.turnStart,
      missesCommands: !!ledger.gitTimedOutAt,
    };
  });
}
