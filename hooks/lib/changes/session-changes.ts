/** Reads a session's changes from its ledger. */
import { changesFolder } from "./call-times.ts";
import { ourSide } from "./conflicts.ts";
import { catchUp, filesAside, type LedgerEntry, readRecords, recall, updateLedger } from "./ledger.ts";
import { type Versions, versionStore } from "./versions.ts";

/** A file that the session has changed. */
export interface Change extends Pick<LedgerEntry, "steps" | "byCommand" | "byOthers"> {
  path: string;
  /** The file is gone. A renamed file is one change that deletes and one that creates. */
  deleted: boolean;
  /** The file is again as it was. That can still break another that has come to rely on the change. */
  undone: boolean;
  /** The file is as it was when this turn began. */
  asAtTurnStart: boolean;
  /** Names the text that `before` gives. */
  beforeVersion: string | null;
  /**
   * The text without the session's changes: null for a new file, undefined for one that is not source.
   * Of a merge conflict it has our side only, unless asked for both: the markers would hide every old problem.
   */
  before: (sides?: "both") => string | null | undefined;
}

/** All that the session has changed in one project. */
export interface SessionChanges {
  changes: Change[];
  /** Goes up with each change and each prompt. */
  step: number;
  /** Goes up with each shell command that may write, even if it changed no file that is watched. */
  commands?: number;
  /** Steps above this one belong to the current turn. */
  turnStart: number;
  /** Git is too slow here to tell what commands have changed. */
  missesCommands: boolean;
  /** Only the latest edits are listed, each against the text that it found. */
  isPartial?: boolean;
}

function changesIn(files: Record<string, LedgerEntry>, versions: Versions): Change[] {
  return Object.entries(files).map(
    ([path, { before, after, steps, byCommand, byOthers, atTurnStart = before }]) => ({
      path,
      deleted: after === null,
      undone: before === after,
      asAtTurnStart: after === atTurnStart,
      beforeVersion: before,
      before(sides) {
        const text = versions.text(before, path);
        return text && !sides ? ourSide(text) : text;
      },
      steps,
      byCommand,
      byOthers,
    }),
  );
}

/** The files that differ or are being edited, for a worker: it runs while the agent goes on. */
export function recordedChanges(sessionId: string, project: string, mayBePartial = false): Change[] {
  const { files, editing, isPartial } = readRecords(sessionId, project);
  // Another agent's edit may have set the ledger aside since the gate recalled it.
  const aside = isPartial && !mayBePartial && filesAside(changesFolder(sessionId, project));
  return changesIn({ ...files, ...aside }, versionStore(project)).filter(
    ({ path, undone }) => !undone || path in editing,
  );
}

/** The files that the session has changed. Takes note first of what others have done to them. */
export function readChanges(
  sessionId: string,
  project: string,
  mayBePartial = false,
): Promise<SessionChanges> {
  return updateLedger(sessionId, project, async (ledger) => {
    if (!mayBePartial) await recall(ledger);
    for (const path of Object.keys(ledger.files)) await catchUp(ledger, path);
    const changes = changesIn(ledger.files, ledger.versions).filter(
      ({ steps }) => Object.keys(steps).length > 0,
    );
    return {
      changes,
      step: ledger.step,
      commands: ledger.commands,
      turnStart: ledger.turnStart,
      missesCommands: !!ledger.gitTimedOutAt,
      isPartial: ledger.isPartial,
    };
  });
}
