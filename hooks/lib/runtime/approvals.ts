/**
 * Where a prompt may be approved unseen, `ask` opens a dialog of the mod's. Without one it becomes `deny`
 * with a one-time code. When the person sends the code alone as a prompt, that exact call passes once.
 */
import { randomBytes } from "node:crypto";
import { readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { ignoringErrors } from "../system/errors.ts";
import type { BeforeCall, HookEvent } from "../api/events.ts";
import { sha256, shortHash } from "../system/hash.ts";
import type { HookResult } from "../api/hook.ts";
import { firstTimeInSession, prune, readState, sessionState, writeState } from "../state/state.ts";
import { isRecord } from "../system/records.ts";
import { mergeOutcomes } from "./merge.ts";

/** Whether the person said yes. Undefined where there was nobody to ask. */
export type AskPerson = (
  question: string,
  event: BeforeCall,
  results: HookResult[],
) => Promise<boolean | undefined>;

const CODE = /^hp-[0-9a-f]{8}$/;
const GRANT_LASTS_MS = 3_600_000;

function inKeyOrder(_: string, value: unknown): unknown {
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function grantName({ call, cwd }: BeforeCall): string {
  // A command's description changes nothing that runs, and the agent words it anew each time.
  const whole = call.kind === "shell" ? { ...call.input, description: undefined } : call.input;
  return sha256(JSON.stringify([call.tool, whole, cwd], inKeyOrder));
}

/** Several installs may ask about one call. The grant goes to that call, and serves each of them once. */
function spendGrant(event: BeforeCall, entryName?: string): boolean {
  try {
    const folder = sessionState(event.sessionId, "approvals");
    // A step of a call has the id `<step>@<call>`, and the call's grant covers it.
    const whole = event.call.id.split("@")[1];
    if (whole && readdirSync(folder).some((name) => name.endsWith(`-${shortHash(whole)}`))) return true;
    const file = join(folder, grantName(event));
    const spent = `${file}-${shortHash(event.call.id)}`;
    // Of two calls at once, only one can move the file.
    // Another install may have moved it for this same call.
    ignoringErrors(() => renameSync(file, spent));
    const { mtimeMs } = statSync(spent);
    const use = [spent, mtimeMs, entryName].join(" ");
    return Date.now() - mtimeMs < GRANT_LASTS_MS && firstTimeInSession(event.sessionId, use);
  } catch {
    return false;
  }
}

function wayForward(event: BeforeCall): string {
  const code = `hp-${randomBytes(4).toString("hex")}`;
  try {
    const folder = sessionState(event.sessionId, "approvals");
    prune(folder, { days: 1, entries: 200 });
    writeState(join(folder, code), grantName(event));
    return `If they want it, they reply with the code ${code} and nothing else. Then repeat exactly this call.`;
  } catch {
    return "If they want it, they can do it themselves or change to the default permission mode.";
  }
}

function question({ call }: BeforeCall, results: HookResult[]): string {
  const { reason, input } = mergeOutcomes(results);
  const { command, ...rest } = { ...call.input, ...input };
  const subject =
    call.kind === "shell"
      ? String(command)
      : "path" in call
        ? call.path
        : JSON.stringify({ command, ...rest });
  return `${reason}\n\n${call.tool}: ${subject}\n\nAllow this call?`;
}

function refusalAdvice(event: BeforeCall, wasAsked: boolean): string {
  return wasAsked
    ? "The person was asked about this call, and did not allow it. Do not try it another way."
    : `Ask the person about this call, since this mode shows no approval prompt. ${wayForward(event)}`;
}

/** The results with each `ask` dropped, if the person approved this call, or else turned into `deny`. */
export async function settleAsks(
  event: BeforeCall,
  results: HookResult[],
  { entryName, askPerson }: { entryName?: string; askPerson?: AskPerson },
): Promise<HookResult[]> {
  const firstAsk = results.find((result) => result.outcome?.decision === "ask");
  const approved =
    spendGrant(event, entryName) || (await askPerson?.(question(event, results), event, results));
  return results.map((result) => {
    if (result.outcome?.decision !== "ask") return result;
    const { decision: _, reason, ...rest } = result.outcome;
    if (approved) return { ...result, outcome: rest };
    const advice = result === firstAsk ? `${refusalAdvice(event, approved === false)}\n` : "";
    return {
      ...result,
      question: reason,
      outcome: { ...rest, decision: "deny", reason: `${advice}${reason}` },
    };
  });
}

/** Turns a prompt that is a code alone into a grant. Words beside the code may well be a refusal. */
export function redeemCode({ prompt, sessionId }: HookEvent<"UserPromptSubmit">): void {
  const code = prompt.trim().toLowerCase();
  if (!CODE.test(code)) return;
  const folder = sessionState(sessionId, "approvals");
  const grant = readState<string>(join(folder, code));
  if (!grant) return;
  writeState(join(folder, grant), true);
  rmSync(join(folder, code), { force: true });
}
