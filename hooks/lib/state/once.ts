import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasCode } from "../system/errors.ts";
import { shortHash } from "../system/hash.ts";
import { tempStateRoot } from "./state-root.ts";
import { sessionState } from "./state.ts";

/** True the first time that a session asks about `subject`, and whenever that cannot be recorded. */
export function firstTimeInSession(sessionId: string, subject: string): boolean {
  const marks = [
    () => join(sessionState(sessionId, "told"), shortHash(subject)),
    // The subject may be that the state folder is read-only or full.
    () => join(tempStateRoot(), `told-${shortHash(`${sessionId} ${subject}`)}`),
  ];
  for (const mark of marks) {
    try {
      writeFileSync(mark(), "", { flag: "wx", mode: 0o600 });
      return true;
    } catch (error) {
      if (hasCode(error, "EEXIST")) return false;
    }
  }
  return true;
}
