import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Gives `work` the real path of a new folder, which goes when the work or the process ends. */
export function inTempFolder<Value>(purpose: string, work: (folder: string) => Value): Value {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), `hookpack-${purpose}-`)));
  const remove = (): void => {
    process.off("exit", remove);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };
  process.on("exit", remove);
  let result: Value | undefined;
  try {
    result = work(folder);
    return result instanceof Promise ? (result.finally(remove) as Value) : result;
  } finally {
    if (!(result instanceof Promise)) remove();
  }
}
