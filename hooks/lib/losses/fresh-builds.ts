import { madeInRuns } from "../changes/provenance.ts";
import { ignoringErrors } from "../system/errors.ts";
import { displayPath } from "../system/paths.ts";
import type { Finding, LostFile } from "./classify/finding.ts";
import { isOutput } from "./classify/remade.ts";

export function dropFreshBuilds(findings: Finding[], sessionId: string, project: string): Finding[] {
  const isFresh = ignoringErrors(() => madeInRuns(sessionId, "builds"));
  // The person may save a file elsewhere while a build runs.
  const isBuilt = ({ path, state }: LostFile): boolean =>
    state === "untracked" && isOutput(displayPath(project, path), "ignored") && !!isFresh?.(path);
  return findings
    .map((finding) => ({ ...finding, files: finding.files.filter((file) => !isBuilt(file)) }))
    .filter(({ what, files }) => what || files.length > 0);
}
