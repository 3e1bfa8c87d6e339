import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasCode } from "./errors.ts";
import { shortHash } from "./hash.ts";
import { sessionState } from "./state.ts";

/** True the first time that a session asks about `subject`, and whenever that cannot be recorded. */
export function firstTimeInSession(sessionId: string, subject: string): boolean {
  try {
    writeFileSync(join(sessionState(sessionId, "told"), shortHash(subject)), "", { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    return !hasCode(error, "EEXIST");
  }
}
