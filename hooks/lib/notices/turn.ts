import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readState, sessionState } from "../state/state.ts";

/** What is known of a session's latest turn. Nothing is, before the first prompt that this hook saw. */
export interface Turn {
  phase?: "working" | "ended" | "announced";
  startedAt?: number;
  /** What the agent has asked permission for, in words. */
  request?: string;
}

const turnFile = (sessionId: string): string => join(sessionState(sessionId), "turn.json");

export function readTurn(sessionId: string): Turn {
  try {
    return readState<Turn>(turnFile(sessionId)) ?? {};
  } catch {
    return {};
  }
}

export function saveTurn(sessionId: string, turn: Turn): void {
  try {
    writeFileSync(turnFile(sessionId), JSON.stringify(turn), { mode: 0o600 });
  } catch {
    // A turn of unknown length is announced, which is better than losing notices to a full disk.
  }
}
