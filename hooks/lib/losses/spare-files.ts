/** Files that look unsaved, but that this session has built or copied from something that stays. */
import { basename, dirname } from "node:path";
import { spareCopies } from "../changes/provenance-copies.ts";
import { madeInRuns } from "../changes/provenance-runs.ts";
import { ignoringErrors } from "../system/errors.ts";
import type { Finding, LostFile } from "./classify/finding.ts";
import { isOutput } from "./classify/remade.ts";

/** After this many files that are really lost, more copies cannot change the verdict. */
const MAX_LOST = 50;

export function dropSpareFiles(findings: Finding[], sessionId: string, project: string): Finding[] {
  const isFresh = ignoringErrors(() => madeInRuns(sessionId, "build"));
  // The person may save a file while a build runs, and may keep sources in a folder like `lib` or `public`.
  const isInOutput = (folder: string): boolean =>
    folder.length > project.length &&
    ((isOutput(basename(folder), "ignored") && !!isFresh?.(folder)) || isInOutput(dirname(folder)));
  const isBuilt = ({ path, state }: LostFile): boolean =>
    state === "untracked" && !!isFresh?.(path) && isInOutput(dirname(path));
  const isSpareCopy = ignoringErrors(() =>
    spareCopies(sessionId, new Set(findings.flatMap(({ files }) => files.map(({ path }) => path)))),
  );
  let lost = 0;
  const isLost = (file: LostFile): boolean => {
    if (isBuilt(file) || (file.state !== "precious" && lost < MAX_LOST && isSpareCopy?.(file.path)))
      return false;
    lost++;
    return true;
  };
  return findings
    .map((finding) => ({ ...finding, files: finding.files.filter(isLost) }))
    .filter(({ what, files }) => what || files.length > 0);
}
