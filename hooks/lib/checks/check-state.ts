import { join } from "node:path";
import type { CommonFields } from "../api/events.ts";
import { changesFolder } from "../changes/call-times.ts";
import { shortHash } from "../system/hash.ts";

/**
 * A file that one check keeps for one agent: the findings that it has `told`, and told before a `commit`, the
 * silencing that it has `questioned` and `named`, the number of its runs that are `late`, and its attempts at
 * the end of a `turn` or a `task`.
 */
export function checkState(
  kind: "told" | "commit" | "questioned" | "named" | "late" | "turn" | "task",
  check: string,
  { sessionId, subagent }: Pick<CommonFields, "sessionId" | "subagent">,
  project: string,
): string {
  return join(changesFolder(sessionId, project), `${kind}-${shortHash(`${check} ${subagent?.id}`)}.json`);
}
