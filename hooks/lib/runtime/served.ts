/** A mark that the mod has really answered an event. From outside, `doctor` can only tell that it should. */
import { dirname, join } from "node:path";
import { projectState } from "../state/state.ts";
import { shortHash } from "../system/hash.ts";
import { realPath } from "../system/paths.ts";

/** It holds the time at which the latest resident process for this bundle got its first event. */
export function servedMark(project: string, bundle: string): string {
  return join(projectState(project), `served-${shortHash(realPath(dirname(bundle)))}`);
}
