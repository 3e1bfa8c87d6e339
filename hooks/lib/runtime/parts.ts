/** A call that stands for several, such as a patch of many files. Each part is judged, and all share one fate. */
import type { HookEvent } from "../api/events.ts";
import type { HookResult } from "../api/hook.ts";
import { settleAsks } from "./approvals.ts";
import { mergeOutcomes } from "./merge.ts";
import type { Surroundings } from "./prepare.ts";

export async function dispatchParts(
  events: HookEvent[],
  { wiredAs, entryName }: Surroundings,
  dispatch: (event: HookEvent, surroundings: Surroundings) => Promise<HookResult[]>,
): Promise<HookResult[]> {
  const first = events[0]!;
  const calls = events.flatMap((event) => ("calls" in event ? event.calls : []));
  // The checks must see all of its files at once.
  const due: HookEvent[] =
    wiredAs === "PostToolBatch" ? [...events, { ...first, name: "PostToolBatch", calls }] : events;
  const parts = events.flatMap((event) => ("call" in event ? event.call : []));
  let results: HookResult[] = [];
  let isAllowed = true;
  for (const event of due) {
    const own = await dispatch({ ...event, parts }, { wiredAs: wiredAs && event.name });
    isAllowed &&= !("call" in event) || mergeOutcomes(own).decision === "allow";
    results.push(...own);
  }
  if (first.name === "PreToolUse" && first.unattended && mergeOutcomes(results).decision === "ask") {
    const input = { parts: parts.map((part) => part.input) };
    results = await settleAsks({ ...first, call: { ...first.call, input } }, results, { entryName });
  }
  return results.map((result) =>
    result.outcome?.decision === "allow" && !isAllowed
      ? { ...result, outcome: { ...result.outcome, decision: undefined } }
      : result,
  );
}
