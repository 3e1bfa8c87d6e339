/** What the client makes of a hook's exit code and output. */
import * as z from "zod/mini";
import { describeIssue } from "../../../hooks/lib/runtime/validate.ts";
import { names } from "../../../hooks/lib/shell/words.ts";
import { ignoringErrors } from "../../../hooks/lib/system/errors.ts";
import type { RunnableEntry } from "./entries.ts";
import { PLAIN_TEXT_EVENTS } from "./names.ts";

const STRONGEST_FIRST = ["halt", "deny", "block", "defer", "ask", "allow"] as const;

export interface RawAnswer {
  /** Null when it did not start or did not finish. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Reading {
  decision?: (typeof STRONGEST_FIRST)[number];
  reason?: string;
  /** For the model, whatever the decision. */
  context?: string;
  /** For the person, whatever the decision. */
  notice?: string;
  updatedInput?: unknown;
  /** What went wrong, or was thrown away. */
  problem?: string;
}

export interface Merged {
  decision: Reading["decision"] | "none";
  updatedInput?: unknown;
  model: string[];
  person: string[];
}

const BEFORE_CALL = names("PreToolUse PreSkillShellCommand PermissionRequest");
const BLOCK_REACHES_MODEL = names(
  "PostToolUse PostToolUseFailure Stop SubagentStop TaskCreated TaskCompleted TeammateIdle",
);
const BLOCK_REACHES_PERSON = names(
  "UserPromptSubmit UserPromptExpansion PostToolBatch PreCompact ConfigChange",
);

const text = z.optional(z.string());
const outputSchema = z.object({
  continue: z.optional(z.boolean()),
  stopReason: text,
  systemMessage: text,
  decision: z.optional(z.enum(["approve", "block"])),
  reason: text,
  hookSpecificOutput: z.optional(
    z.object({
      hookEventName: z.string(),
      additionalContext: text,
      permissionDecision: z.optional(z.enum(["allow", "deny", "ask", "defer"])),
      permissionDecisionReason: text,
      updatedInput: z.optional(z.unknown()),
      decision: z.optional(z.object({ behavior: z.enum(["allow", "deny"]), message: text })),
    }),
  ),
});

function blocking(event: string, reason: string | undefined): Reading {
  if (BEFORE_CALL.includes(event)) return { decision: "deny", reason };
  const canBlock = BLOCK_REACHES_MODEL.includes(event) || BLOCK_REACHES_PERSON.includes(event);
  return canBlock ? { decision: "block", reason } : { notice: reason, problem: `${event} cannot be blocked` };
}

function readJsonOutput(event: string, json: unknown): Reading {
  const { data: output, error } = outputSchema.safeParse(json);
  const [issue] = error?.issues ?? [];
  if (!output) return { problem: `invalid output: ${issue!.path.join(".")} ${describeIssue(issue!)}` };
  const own = output.hookSpecificOutput;
  if (own && own.hookEventName !== event)
    return { problem: `invalid output: hookEventName must be ${event}` };
  const said = {
    context: own?.additionalContext,
    notice: output.systemMessage,
    updatedInput: own?.updatedInput,
  };
  if (output.continue === false) return { ...said, decision: "halt", reason: output.stopReason };
  const decision = BEFORE_CALL.includes(event) && (own?.permissionDecision ?? own?.decision?.behavior);
  if (decision) return { ...said, decision, reason: own?.permissionDecisionReason ?? own?.decision?.message };
  if (output.decision === "block") return { ...said, ...blocking(event, output.reason) };
  return output.decision === "approve" && BEFORE_CALL.includes(event) ? { ...said, decision: "allow" } : said;
}

export function readAnswer(event: string, entry: RunnableEntry, answer: RawAnswer): Reading {
  const [stdout, stderr] = [answer.stdout.trim(), answer.stderr.trim()];
  const json: unknown = stdout.startsWith("{") && ignoringErrors(() => JSON.parse(stdout));
  const reading = json ? readJsonOutput(event, json) : {};
  if (entry.type === "command" && entry.async) return { context: reading.context, notice: reading.notice };
  if (answer.code === 2) return blocking(event, reading.reason ?? stderr);
  if (reading.decision) return reading;
  const crash =
    answer.code !== 0 && `failed${answer.code ? ` with exit code ${answer.code}` : ""}: ${stderr}`;
  const problem = crash || (reading.problem?.startsWith("invalid") && reading.problem);
  if (problem) return { ...(entry.onFailure === "block" && blocking(event, problem)), problem };
  if (json || !stdout) return reading;
  if (PLAIN_TEXT_EVENTS.includes(event)) return { context: stdout };
  if (stdout.includes("{")) return { problem: "its output is not one JSON object, so it is ignored" };
  return { problem: "plain text is ignored on this event" };
}

export function mergeReadings(event: string, readings: Reading[]): Merged {
  const decision = STRONGEST_FIRST.find((each) => readings.some((reading) => reading.decision === each));
  const reasons = readings.flatMap((each) => (decision && each.decision === decision && each.reason) || []);
  const toModel = decision === "deny" || (decision === "block" && BLOCK_REACHES_MODEL.includes(event));
  // Such a block ends the turn, so no request carries the context.
  const endsTurn = decision === "halt" || (decision === "block" && !toModel);
  const contexts = endsTurn ? [] : readings.flatMap(({ context }) => context || []);
  return {
    decision: decision ?? "none",
    updatedInput:
      decision === "deny" ? undefined : readings.findLast((each) => each.updatedInput)?.updatedInput,
    model: [...(toModel ? reasons : []), ...contexts],
    person: [...(toModel ? [] : reasons), ...readings.flatMap(({ notice }) => notice || [])],
  };
}
