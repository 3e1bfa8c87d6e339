/** From what an entry prints to what a mod returns. */
import type { Reply } from "../encode.ts";
import type { Json } from "./engine.ts";

/** The fields of a mod's answer to a `classic.*` event, and what else the entry had for the person. */
export interface Answer {
  fields: Json;
  notice?: string;
}

const STRONGEST_FIRST = ["deny", "ask", "allow"];

export function refusalOf(event: string, reason: string): Answer {
  return { fields: { [event === "PreToolUse" ? "deny" : "block"]: reason } };
}

/** Throws where the client would count the entry as failed. */
export function answerOf(event: string, { stdout, stderr, exitCode }: Reply): Answer {
  if (exitCode === 2) return refusalOf(event, stderr?.trim() || "Stopped by hookpack.");
  if (exitCode !== 0) throw new Error(`its process ended with code ${exitCode}`);
  const output = JSON.parse(stdout?.trim() || "{}") as Json;
  const {
    hookEventName: _,
    additionalContext,
    permissionDecision,
    permissionDecisionReason = "",
    ...fields
  } = (output.hookSpecificOutput ?? {}) as Json;
  if (additionalContext) fields.additionalContext = [additionalContext];
  if (output.decision === "block") fields.block = output.reason;
  if (typeof permissionDecision === "string")
    fields[permissionDecision] = permissionDecision === "allow" || permissionDecisionReason;
  return { fields, notice: output.systemMessage as string | undefined };
}

/** As the client joins two entries' answers: the strongest decision, and all the context. */
export function joinFields(first: Json, second: Json): Json {
  if (Object.keys(second).length === 0) return first;
  const joined = { ...first, ...second };
  for (const key of ["deny", "ask", "block"])
    if (first[key] && second[key]) joined[key] = `${first[key] as string}\n${second[key] as string}`;
  for (const weaker of STRONGEST_FIRST.filter((key) => joined[key] !== undefined).slice(1))
    delete joined[weaker];
  const context = [first.additionalContext ?? [], second.additionalContext ?? []].flat();
  return context.length > 0 ? { ...joined, additionalContext: context } : joined;
}
