import { basename, dirname } from "node:path";
import { madeInRuns } from "../changes/provenance.ts";
import { ignoringErrors } from "../system/errors.ts";
import type { Finding, LostFile } from "./classify/finding.ts";
import { isOutput } from "./classify/remade.ts";

export function dropFreshBuilds(findings: Finding[], sessionId: string, project: string): Finding[] {
  const isFresh = ignoringErrors(() => madeInRuns(sessionId, "build"));
  // The person may save a file while a build runs, and may keep sources in a folder like `lib` or `public`.
  const isInOutput = (folder: string): boolean =>
    folder.length > project.length &&
    ((isOutput(basename(folder), "ignored") && !!isFresh?.(folder)) || isInOutput(dirname(folder)));
  const isBuilt = ({ path, state }: LostFile): boolean =>
    state === "untracked" && !!isFresh?.(path) && isInOutput(dirname(path));
  return findings
    .map((finding) => ({ ...finding, files: finding.files.filter((file) => !isBuilt(file)) }))
    .filter(({ what, files }) => what || files.length > 0);
}
