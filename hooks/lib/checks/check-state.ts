import { existsSync } from "node:fs";
import { join } from "node:path";
import type { CommonFields } from "../api/events.ts";
import { changesFolder } from "../changes/call-times.ts";
import { shortHash } from "../system/hash.ts";

type Agent = Pick<CommonFields, "sessionId" | "subagent">;

/**
 * A file that one check keeps for one agent: the findings that it has `told`, and told before a `commit`, the
 * silencing that it has `questioned` and `named`, the number of its runs that are `late`, and its attempts at
 * the end of a `turn` or a `task`.
 */
export function checkState(
  kind: "told" | "commit" | "questioned" | "named" | "late" | "turn" | "task",
  check: string,
  { sessionId, subagent }: Agent,
  project: string,
): string {
  return join(changesFolder(sessionId, project), `${kind}-${shortHash(`${check} ${subagent?.id}`)}.json`);
}

/** Whether a run of the check has outlasted its budget, and its result is still to be collected. */
export function hasLateRun(check: string, event: Agent, project: string): boolean {
  return existsSync(checkState("late", check, event, project));
}
