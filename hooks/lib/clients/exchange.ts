/** Which client is speaking. Codex's and Gemini's entries name theirs. The others run Claude Code's own entries. */
import type { EventName, HookEvent } from "../api/events.ts";
import { decodeEvents, EVENT_NAMES, startedByClient } from "./decode.ts";
import { type Dialect, exchangeIn } from "./dialect.ts";
import { encodeReply, type Exchange } from "./encode.ts";
import { forWholeCall } from "./patch.ts";
import type { RawInput } from "./tools.ts";

function dialectOf(raw: RawInput, args: string[]): Promise<Dialect> | undefined {
  if (args.includes("--codex")) return import("./codex.ts");
  if (args.includes("--gemini")) return import("./gemini.ts");
  return raw.cursor_version ? import("./cursor.ts") : undefined;
}

export async function openExchange(raw: RawInput, args: string[]): Promise<Exchange> {
  const dialect = await dialectOf(raw, args);
  if (dialect) return exchangeIn(dialect, raw);
  const events = decodeEvents(raw);
  const isFixed = events.length > 1 || typeof raw.tool_input === "string";
  return {
    events,
    reply: (merged) => encodeReply(events[0]!.name, isFixed ? forWholeCall(merged) : merged, raw),
  };
}

/** What shows that an unknown client has run the entry: another name for its event, or for a shell or file tool. */
export function unreadPart(raw: RawInput, [event]: HookEvent[], wiredAs?: string): string | undefined {
  const name = raw.hook_event_name as EventName;
  if (!event) return wiredAs && name !== wiredAs && !EVENT_NAMES.includes(name) ? name : undefined;
  if (event.name !== "PreToolUse" || event.call.kind !== "other" || startedByClient()) return undefined;
  const { tool, input } = event.call;
  const acts = Object.keys(input).some((key) => /^(?:command|cmd|file_?path)$/i.test(key));
  return acts && /^(?!mcp__)[a-z]/.test(tool) ? tool : undefined;
}
