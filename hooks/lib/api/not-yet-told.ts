import { sessionValue } from "../state/state.ts";
import { shortHash } from "../system/hash.ts";
import type { HookEvent } from "./events.ts";

/** Of the texts that a hook opens a conversation with, those that a resumed one does not hold already. */
export function notYetTold(hook: string, event: HookEvent<"SessionStart">, texts: string[]): string[] {
  const told = sessionValue<string[]>(`told-at-start-${hook}`);
  const known = (event.source === "resume" && told.get(event.sessionId)) || [];
  told.set(event.sessionId, texts.map(shortHash));
  return texts.filter((text) => text && !known.includes(shortHash(text)));
}
