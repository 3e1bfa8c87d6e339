import { join } from "node:path";
import { projectState, readState, writeState } from "../../state/state.ts";
import { statOf } from "../../system/files.ts";
import { shortHash } from "../../system/hash.ts";

export interface CheckoutRecord<Value> {
  get: () => Value | undefined;
  set: (value: Value) => void;
}

/** A record of work in one checkout. A worktree that is made again at the same path starts afresh. */
export function checkoutRecord<Value>(project: string, work: string): CheckoutRecord<Value> {
  const entry = statOf(join(project, ".git"));
  const checkout = entry?.isFile() ? entry.mtimeMs : entry?.ino;
  const file = join(projectState(project, "setup"), `${shortHash(work)}.json`);
  return {
    get() {
      const record = readState<{ checkout?: number; value: Value }>(file);
      return record?.checkout === checkout ? record?.value : undefined;
    },
    set: (value) => writeState(file, { checkout, value }),
  };
}
