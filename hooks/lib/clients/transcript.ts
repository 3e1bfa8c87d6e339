/** What Claude Code's own record of the session says of its calls and of how it ended. */
import { setTimeout as sleep } from "node:timers/promises";
import type { FinishedCall, HookEvent, ToolCall } from "../api/events.ts";
import { ignoringErrors } from "../system/errors.ts";
import { linesOf } from "../system/lines.ts";
import { decodeCall, type RawInput } from "./tools.ts";

export interface PastCall {
  call: ToolCall;
  start: number;
  /** Infinite for a call that has no result yet. */
  end: number;
}

/** The fields of a transcript's line that are read here. */
interface Line {
  timestamp: string;
  message: { content: RawInput[] };
  isApiErrorMessage?: boolean;
  /** Gemini CLI's. */
  content?: unknown;
}

// File times lag the client's clock by up to one tick.
const TICK_MS = 10;
const TAIL_BYTES = 1 << 19;

/** Reads the lines that match. A transcript is the client's own: it may be missing, cut short or in a new format. */
function readLines(transcript: string, pattern: RegExp, read: (line: Line) => void, tail?: number): void {
  ignoringErrors(() => {
    for (const line of linesOf(transcript, tail))
      if (line && pattern.test(line)) ignoringErrors(() => read(JSON.parse(line)));
  });
}

/** For a hook that is wired to no event about tools. */
export function pastCalls(transcript: string | undefined, cwd: string): PastCall[] {
  const calls = new Map<unknown, PastCall>();
  readLines(transcript!, /"tool_use/, ({ timestamp, message }) => {
    const time = Date.parse(timestamp);
    for (const { type, id, name, input, tool_use_id } of message.content) {
      const finished = type === "tool_result" && calls.get(tool_use_id);
      if (finished) finished.end = time;
      if (type !== "tool_use") continue;
      const call = decodeCall({ tool_name: name, tool_input: input }, cwd);
      calls.set(id, { call, start: time - TICK_MS, end: Infinity });
    }
  });
  return [...calls.values()];
}

// An unanswered question of a hook's, or one of the client's many refusals. Output can look like either.
const MAY_BE_REFUSAL = /^(?:\[[\w-]+\] |.{0,400}(?:approv|permission|blocked|before it runs))/i;
// The client writes its record about every 100 ms.
const POLLS = 20;
const POLL_MS = 25;

/** By each recent call's id, whether it ended in an error. */
function recordedErrors({ transcriptPath = "", subagent }: HookEvent): Map<unknown, boolean> {
  const file = subagent
    ? transcriptPath.replace(/\.jsonl$/, () => `/subagents/agent-${subagent.id}.jsonl`)
    : transcriptPath;
  const errors = new Map<unknown, boolean>();
  const read = ({ message }: Line): void =>
    message.content.forEach(({ tool_use_id, is_error }) => errors.set(tool_use_id, is_error === true));
  readLines(file, /"tool_result"/, read, TAIL_BYTES);
  return errors;
}

/** A batch's calls, with `failed` as the client records it. That can take a moment, so it suits the background. */
export async function confirmedCalls(event: HookEvent<"PostToolBatch">): Promise<FinishedCall[]> {
  // An edit's answer names its file, which may well be `permissions.ts`.
  const doubtful = event.calls.filter(
    (call) => !call.failed && MAY_BE_REFUSAL.test(call.response.replace("path" in call ? call.path : "", "")),
  );
  let errors = recordedErrors(event);
  for (let poll = 0; poll < POLLS && doubtful.some(({ id }) => !errors.has(id)); poll++) {
    await sleep(POLL_MS);
    errors = recordedErrors(event);
  }
  return event.calls.map((call) => ({ ...call, failed: errors.get(call.id) ?? call.failed }));
}

export function lastRecord(transcript: string, pattern: RegExp): Line | undefined {
  let last: Line | undefined;
  readLines(transcript, pattern, (line) => (last = line), TAIL_BYTES);
  return last;
}

/** The API error with which the client's transcript ends, if it does. */
export function finalApiError(transcript: string): string | undefined {
  const last = lastRecord(transcript, /"type":"(?:assistant|user)"/);
  return last?.isApiErrorMessage ? ignoringErrors(() => String(last.message.content[0]!.text)) : undefined;
}
