/** Writes to the real tree, all or nothing. The way back is recorded first, for a process that is killed. */
import { renameSync } from "node:fs";
import { join } from "node:path";
import { removeAbandonedDrafts } from "../state/drafts.ts";
import { writeState } from "../state/state.ts";
import { ignoringErrors, messageOf } from "../system/errors.ts";
import { isSame, LINK, readEntry, writeEntries } from "./entries.ts";
import type { Plan } from "./merge.ts";
import { feasible } from "./obstacles.ts";
import { nextSavedFolder, readVersions, removeVersions, writeVersions } from "./saved.ts";
import { interruptionFile, type Sandbox } from "./store.ts";

const VERBS = ["apply", "undo"] as const;

const removeDrafts = ({ root }: Sandbox, changes: Plan[]): void =>
  ignoringErrors(() => removeAbandonedDrafts(changes.map(({ name }) => join(root, name))));

/** A file that the person has changed since it was written stays as it is. */
function rollBack(sandbox: Sandbox, wayBack: Plan[]): void {
  removeDrafts(sandbox, wayBack);
  const written = wayBack.filter(({ name, base, after }) => {
    const now = ignoringErrors(() => readEntry(sandbox, sandbox.root, name));
    // A link is removed before its place is filled.
    const isHalfWritten = !now && [base, after].some((entry) => entry?.mode === LINK);
    return !isSame(now, after) && (isSame(now, base) || isHalfWritten);
  });
  writeEntries(sandbox, sandbox.root, feasible(sandbox.root, written));
}

export function writeReal(sandbox: Sandbox, plans: Plan[], verb: (typeof VERBS)[number] = "apply"): void {
  const journal = join(sandbox.records, verb);
  const wayBack = plans.map(({ name, real, after, forced }) => ({ name, base: after, after: real, forced }));
  removeDrafts(sandbox, plans);
  writeVersions(sandbox, journal, wayBack);
  try {
    writeEntries(sandbox, sandbox.root, plans, ({ name, real }, now) => {
      if (!isSame(now, real)) throw new Error(`${name} changed just now`);
    });
  } catch (cause) {
    rollBack(sandbox, wayBack);
    removeVersions(journal);
    throw new Error(`Nothing was changed: ${messageOf(cause)}`, { cause });
  }
  // In one step, the apply is complete and can be undone.
  if (verb === "apply") renameSync(journal, nextSavedFolder(sandbox, "applied"));
  else removeVersions(journal);
}

export function rollBackInterrupted(sandbox: Sandbox): void {
  for (const verb of VERBS) {
    const journal = join(sandbox.records, verb);
    const wayBack = readVersions(sandbox, journal);
    if (wayBack) {
      rollBack(sandbox, wayBack);
      writeState(interruptionFile(sandbox), verb);
    }
    removeVersions(journal);
  }
}
