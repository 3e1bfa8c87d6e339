/** What passes between the hook and the process that delivers for it. */
import { join } from "node:path";
import { readState, sessionState, writeState } from "../state/state.ts";

export interface Notice {
  kind: "done" | "permission" | "input" | "failure";
  /** Both are single lines, without control characters. */
  title: string;
  body: string;
}

export interface Webhook {
  service: "slack" | "discord" | "ntfy" | "webhook";
  url: string;
}

export interface Delivery {
  sessionId: string;
  notice: Notice;
  desktop: boolean;
  webhooks: Webhook[];
}

export const DELIVERY_VARIABLE = "HOOKPACK_DELIVERY";

const failuresFile = (sessionId: string): string => join(sessionState(sessionId), "failed-channels.json");

/** Each channel that has failed in this session, with the cause. */
export function failedChannels(sessionId: string): Record<string, string> {
  try {
    return readState(failuresFile(sessionId)) ?? {};
  } catch {
    // Notices still go out when the state folder is out of reach.
    return {};
  }
}

export function recordFailure(sessionId: string, channel: string, cause: string): void {
  writeState(failuresFile(sessionId), { ...failedChannels(sessionId), [channel]: cause });
}
