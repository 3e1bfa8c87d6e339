import { join } from "node:path";
import type { HookEvent } from "./events.ts";
import { shortHash } from "../system/hash.ts";
import { readState, sessionState, writeState } from "../state/state.ts";

/** Of the `parts` that a hook opens a conversation with, those that a resumed one does not hold already. */
export function unheard(hook: string, event: HookEvent<"SessionStart">, parts: string[]): string[] {
  try {
    const file = join(sessionState(event.sessionId), `briefing-${hook}.json`);
    const heard = (event.source === "resume" && readState<string[]>(file)) || [];
    writeState(file, parts.map(shortHash));
    return parts.filter((part) => part && !heard.includes(shortHash(part)));
  } catch {
    // Without a state folder, saying it twice beats not saying it.
    return parts.filter(Boolean);
  }
}
