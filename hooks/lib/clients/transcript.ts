/** For a hook that is wired to no event about tools: the calls that were made, by Claude Code's own record. */
import type { ToolCall } from "../api/events.ts";
import { ignoringErrors } from "../system/errors.ts";
import { linesOf } from "../system/lines.ts";
import { decodeCall, type RawInput } from "./tools.ts";

export interface PastCall {
  call: ToolCall;
  start: number;
  /** Infinite for a call that has no result yet. */
  end: number;
}

// File times lag the client's clock by up to one tick.
const TICK_MS = 10;

export function pastCalls(transcript: string | undefined, cwd: string): PastCall[] {
  const calls = new Map<unknown, PastCall>();
  const read = (line: string): void => {
    const { timestamp, message } = JSON.parse(line) as {
      timestamp: string;
      message: { content: RawInput[] };
    };
    const time = Date.parse(timestamp);
    for (const { type, id, name, input, tool_use_id } of message.content) {
      const finished = type === "tool_result" && calls.get(tool_use_id);
      if (finished) finished.end = time;
      if (type !== "tool_use") continue;
      const call = decodeCall({ tool_name: name, tool_input: input }, cwd);
      calls.set(id, { call, start: time - TICK_MS, end: Infinity });
    }
  };
  // There may be no transcript yet, and the client may be writing its last line.
  ignoringErrors(() => {
    for (const line of linesOf(transcript!))
      if (line?.includes('"tool_use')) ignoringErrors(() => read(line));
  });
  return [...calls.values()];
}
