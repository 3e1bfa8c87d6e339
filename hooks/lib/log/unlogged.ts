import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { FinishedCall, HookEvent } from "../api/events.ts";
import { readText } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { sessionState } from "../state/state.ts";
import { sizeOf } from "./store.ts";

/** Old clients send no batch that would clear the list. */
const MAX_BYTES = 65_536;

export type AfterCalls = HookEvent<"PostToolUse" | "PostToolUseFailure" | "PostToolBatch">;

/** Where another hook listens after each call, a call arrives twice: alone, and then in its batch. */
export function unloggedCalls({ name, calls, sessionId, subagent }: AfterCalls): FinishedCall[] {
  const list = join(sessionState(sessionId), `logged-calls-${shortHash(subagent?.id ?? "")}`);
  if (name !== "PostToolBatch") {
    writeFileSync(list, `${calls[0]?.id}\n`, { flag: sizeOf(list) < MAX_BYTES ? "a" : "w", mode: 0o600 });
    return calls;
  }
  const logged = readText(list)?.split("\n");
  if (!logged) return calls;
  truncateSync(list);
  return calls.filter(({ id }) => !id || !logged.includes(id));
}
