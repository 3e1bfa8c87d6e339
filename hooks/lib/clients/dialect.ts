/** What the clients with a wire of their own have in common: none can show an `ask`, and none ends a gate's rounds. */
import { writeFileSync } from "node:fs";
import type { Outcome } from "../api/outcomes.ts";
import { sessionValue } from "../state/state.ts";
import { ignoringErrors } from "../system/errors.ts";
import { shortHash } from "../system/hash.ts";
import { truncate } from "../system/text.ts";
import { decodeEvent } from "./decode.ts";
import { type Exchange, MAX_CONTEXT } from "./encode.ts";
import type { RawInput } from "./tools.ts";

export interface Dialect {
  /** The payload as Claude Code would send it. One call can stand for several. */
  translate: (raw: RawInput) => RawInput[];
  /** The client's JSON answer. `eventName` is Claude Code's. */
  encode: (eventName: string, outcome: Outcome, raw: RawInput) => RawInput;
}

const MAX_ROUNDS = 8;

const openingOf = (text: string): string => shortHash(text.split("\n")[0]!.trim());

/** After a call, these clients can only withhold the result and give a reason. So the changed result is the reason. */
export function replacedResult({ output, context = "" }: Outcome, result: string): RawInput | undefined {
  return (
    output && { decision: "block", reason: `The call ran, with this result:\n${output(result)}\n${context}` }
  );
}

export function exchangeIn({ translate, encode }: Dialect, raw: RawInput): Exchange {
  const payloads = translate(raw);
  const { session_id, agent_id, stop_hook_active, prompt, hook_event_name } = payloads[0] ?? {};
  const session = String(session_id);
  // How often this turn has been sent back, and how the latest reason began.
  const agent = shortHash(String(agent_id));
  const sentBack = sessionValue<{ rounds: number; opening?: string }>(`rounds-${agent}`);
  const isPrompt = hook_event_name === "UserPromptSubmit";
  const isKept = isPrompt || (String(hook_event_name).endsWith("Stop") && stop_hook_active !== false);
  const { rounds = 0, opening } = (isKept && sentBack.get(session)) || {};
  // A gate's reason may come back as a prompt.
  const isReason = opening && String(prompt).split("\n").map(openingOf).includes(opening);
  if (isPrompt && rounds > 0 && !isReason) sentBack.set(session, { rounds: 0 });

  const events = payloads.flatMap(
    (payload) =>
      decodeEvent({
        ...payload,
        permission_mode: "bypassPermissions",
        stop_hook_active: stop_hook_active || rounds > 0,
        ...(isPrompt && (isReason || agent_id) ? { source: "system" } : {}),
      }) ?? [],
  );

  function capped(outcome: Outcome): Outcome {
    if (outcome.decision !== "keep-working") return outcome;
    const { reason = "", notice = "" } = outcome;
    if (rounds >= MAX_ROUNDS)
      return { notice: `The agent was let go after ${MAX_ROUNDS} rounds. ${reason}\n${notice}`.trim() };
    sentBack.set(session, { rounds: rounds + 1, opening: openingOf(reason) });
    return outcome;
  }

  return {
    events,
    reply({ terminal, ...outcome }) {
      // They pass no escape sequence on.
      if (terminal) ignoringErrors(() => writeFileSync("/dev/tty", terminal, { flag: "r+" }));
      const context = outcome.context && truncate(outcome.context, MAX_CONTEXT);
      const answer = encode(events[0]!.name, capped({ ...outcome, context }), raw);
      return { stdout: JSON.stringify(answer), exitCode: 0 };
    },
  };
}
