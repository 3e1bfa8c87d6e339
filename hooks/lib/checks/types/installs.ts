/**
 * The packages that an install has replaced are gone, so the old errors are noted before it runs. What the
 * baseline gains by the end of that turn is the install's doing, and never counts as old. A generator of code,
 * such as Prisma's, is treated as an install.
 */
import { join } from "node:path";
import { changesFolder } from "../../changes/call-times.ts";
import { readRecords } from "../../changes/ledger.ts";
import { readState, writeState } from "../../state/state.ts";
import { notAmong, type PlacedFinding, withoutText } from "../findings.ts";

export const MANIFEST =
  /(?:package\.json|[.-]lock(?:\.json|\.yaml|b)?|-workspace\.yaml|pyproject\.toml|requirements.*\.txt)$/;

/** The file says what is to be installed or generated. */
export const isRequest = (path: string): boolean =>
  MANIFEST.test(path) || /\.(?:prisma|graphql|gql|proto)$/.test(path);

/** A `key` names one program or one checker's folder. */
export interface Installs {
  /** Whether this turn has noted the old errors already. */
  isNoted: boolean;
  /** Whether any has run and changed what the project asks for. */
  count: boolean;
  note: (key: string, baseline: PlacedFinding[]) => void;
  /** Whether an install may have changed its errors. */
  concerns: (key: string) => boolean;
  /** The baseline, without what the session's installs have brought. */
  oldOf: <Each extends PlacedFinding>(key: string, baseline: Each[]) => Each[];
}

type Notes = Record<string, { turnStart: number; earlier: PlacedFinding[]; brought: PlacedFinding[] }>;

export function installsOf(sessionId: string, project: string): Installs {
  const file = join(changesFolder(sessionId, project), "installs.json");
  const notes = readState<Notes>(file) ?? {};
  const { turnStart, files } = readRecords(sessionId, project);
  // One that leaves manifests and lockfiles alone only fetches what the project had asked for already.
  const counts = Object.entries(files).some(([path, each]) => isRequest(path) && each.before !== each.after);
  return {
    isNoted: Object.values(notes).some((each) => each.turnStart === turnStart),
    count: counts && Object.keys(notes).length > 0,
    note(key, baseline) {
      const brought = notes[key]?.brought ?? [];
      notes[key] = { turnStart, earlier: notAmong(brought, baseline).map(withoutText), brought };
      writeState(file, notes);
    },
    concerns: (key) => counts && (notes[key]?.turnStart === turnStart || !!notes[key]?.brought.length),
    oldOf(key, baseline) {
      const known = notes[key];
      if (!known || !counts) return baseline;
      if (known.turnStart === turnStart) {
        known.brought = notAmong(known.earlier, baseline).map(withoutText);
        writeState(file, notes);
      }
      return notAmong(known.brought, baseline);
    },
  };
}
