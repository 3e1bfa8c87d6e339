import { accessSync, constants } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { hasCode } from "../../../hooks/lib/system/errors.ts";
import { shortHash } from "../../../hooks/lib/system/hash.ts";
import { realPath } from "../../../hooks/lib/system/paths.ts";

const PATIENCE = { retries: 600, factor: 1, minTimeout: 50 };
const ABANDONED_AFTER_MS = 5000;

/** Runs `work` while no other hookpack command reads and writes `subject`. */
export async function exclusively<Value>(
  subject: string,
  work: () => Value | Promise<Value>,
): Promise<Value> {
  // Not beside the subject, where a kill would leave litter in the project.
  const token = join(tmpdir(), `hookpack-${shortHash(realPath(subject))}`);
  // Or the retries would wait out an error that is not going to pass.
  accessSync(tmpdir(), constants.W_OK);
  const options = { realpath: false, stale: ABANDONED_AFTER_MS, retries: PATIENCE };
  const release = await lock(token, options).catch((error: unknown) => {
    throw hasCode(error, "ELOCKED") ? new Error(`Another hookpack command is changing ${subject}.`) : error;
  });
  try {
    return await work();
  } finally {
    await release();
  }
}
