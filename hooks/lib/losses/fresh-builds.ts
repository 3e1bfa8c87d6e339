import { basename, dirname } from "node:path";
import { hasTwin, madeInRuns } from "../changes/provenance.ts";
import type { Effect } from "../shell/analysis.ts";
import { ignoringErrors } from "../system/errors.ts";
import type { Finding, LostFile } from "./classify/finding.ts";
import { isOutput } from "./classify/remade.ts";

/** After this many files that are really lost, more copies cannot change the verdict. */
const MAX_LOST = 50;

export function dropFreshBuilds(findings: Finding[], sessionId: string, project: string): Finding[] {
  const isFresh = ignoringErrors(() => madeInRuns(sessionId, "build"));
  // The person may save a file while a build runs, and may keep sources in a folder like `lib` or `public`.
  const isInOutput = (folder: string): boolean =>
    folder.length > project.length &&
    ((isOutput(basename(folder), "ignored") && !!isFresh?.(folder)) || isInOutput(dirname(folder)));
  const isBuilt = ({ path, state }: LostFile): boolean =>
    state === "untracked" && !!isFresh?.(path) && isInOutput(dirname(path));
  const isCopied = ignoringErrors(() =>
    hasTwin(sessionId, new Set(findings.flatMap(({ files }) => files.map(({ path }) => path)))),
  );
  let lost = 0;
  // What overwrites an original passes for an edit later, so that its copy would then go unasked too.
  const isLost = (file: LostFile, { kind }: Effect): boolean => {
    const mayBeCopy = file.state !== "precious" && lost < MAX_LOST;
    if (isBuilt(file) || (mayBeCopy && isCopied?.(file.path, kind !== "overwrite"))) return false;
    lost++;
    return true;
  };
  return findings
    .map((finding) => ({ ...finding, files: finding.files.filter((file) => isLost(file, finding.effect)) }))
    .filter(({ what, files }) => what || files.length > 0);
}
