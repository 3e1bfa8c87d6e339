/**
 * Where a prompt may be approved unseen, `ask` becomes `deny` with a one-time code. When the person
 * sends the code in a prompt, that exact call passes once.
 */
import { randomBytes } from "node:crypto";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { HookEvent } from "../events.ts";
import { sha256 } from "../hash.ts";
import type { HookResult } from "../hook.ts";
import { prune, readState, sessionState, writeState } from "../state.ts";

type CallEvent = HookEvent<"PreToolUse" | "PreSkillShellCommand">;

const CODE = /\bhp-[0-9a-f]{8}\b/gi;
const GRANT_LASTS_MS = 3_600_000;

function grantName({ call, cwd }: CallEvent): string {
  return sha256(JSON.stringify({ ...call, id: undefined, background: undefined, cwd }));
}

function spendGrant(event: CallEvent): boolean {
  try {
    const file = join(sessionState(event.sessionId, "approvals"), grantName(event));
    const { mtimeMs } = statSync(file);
    // Of two calls at once, only one can remove the file.
    rmSync(file);
    return Date.now() - mtimeMs < GRANT_LASTS_MS;
  } catch {
    return false;
  }
}

function wayForward(event: CallEvent): string {
  const code = `hp-${randomBytes(4).toString("hex")}`;
  try {
    const folder = sessionState(event.sessionId, "approvals");
    prune(folder, { days: 1, entries: 200 });
    writeState(join(folder, code), grantName(event));
    return `If the person wants this, ask them to reply with the code ${code}, then repeat exactly this call.`;
  } catch {
    return "If the person wants this, they can do it themselves or change to the default permission mode.";
  }
}

/** The results with each `ask` dropped, if the person approved this call, or else turned into `deny`. */
export function settleAsks(event: CallEvent, results: HookResult[]): HookResult[] {
  const lastAsk = results.findLast((result) => result.outcome?.decision === "ask");
  const approved = spendGrant(event);
  return results.map((result) => {
    if (result.outcome?.decision !== "ask") return result;
    const { decision: _, reason, ...rest } = result.outcome;
    if (approved) return { ...result, outcome: rest };
    const advice = result === lastAsk ? `\nThis mode shows no approval prompt. ${wayForward(event)}` : "";
    return { ...result, outcome: { ...rest, decision: "deny", reason: `${reason}${advice}` } };
  });
}

/** Turns the codes in a person's prompt into grants. */
export function redeemCodes({ prompt, sessionId }: HookEvent<"UserPromptSubmit">): void {
  for (const code of prompt.match(CODE) ?? []) {
    const folder = sessionState(sessionId, "approvals");
    const file = join(folder, code.toLowerCase());
    const grant = readState<string>(file);
    if (!grant) continue;
    writeState(join(folder, grant), true);
    rmSync(file, { force: true });
  }
}
