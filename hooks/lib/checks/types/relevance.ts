/** What the hook needs in order to see that a batch calls for no check. */
import { join } from "node:path";
import type { AfterTools } from "../../changes/track.ts";
import { changesFolder } from "../../changes/call-times.ts";
import { changesFile, type CommonFields, type HookEvent } from "../../api/events.ts";
import { shortHash } from "../../system/hash.ts";

export function affectsTypes(path: string): boolean {
  return /\.(?:[cm]?[jt]sx?|json|vue|svelte|astro)$/i.test(path);
}

export function editsCode({ calls }: HookEvent<AfterTools>): boolean {
  return calls.some((call) => changesFile(call) && !call.failed && affectsTypes(call.path));
}

/** Exists while this agent is owed the answer of a check that outlasted its budget. */
export function lateMarker({ sessionId, subagent }: CommonFields, project: string): string {
  return join(changesFolder(sessionId, project), `typecheck-late-${shortHash(subagent?.id ?? "")}`);
}
