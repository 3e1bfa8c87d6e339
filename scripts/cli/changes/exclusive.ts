import { tmpdir } from "node:os";
import { join } from "node:path";
import { shortHash } from "../../../hooks/lib/system/hash.ts";
import { withLock } from "../../../hooks/lib/system/lock.ts";
import { realPath } from "../../../hooks/lib/system/paths.ts";

/** Runs `work` while no other hookpack command reads and writes `subject`. */
export function exclusively<Value>(subject: string, work: () => Value | Promise<Value>): Promise<Value> {
  // Not beside the subject, where a kill would leave litter in the project.
  return withLock(join(tmpdir(), `hookpack-${shortHash(realPath(subject))}`), async () => work());
}
