/** The client's events, and the releases that matter to a hooks configuration. */
import { isOlder } from "./version.ts";

/** `--compat` writes entries for this release. */
export const OLDEST_CLIENT = "2.0.0";
/** Before this release, one unknown event made the client ignore all of a file's hooks. */
export const SKIPS_UNKNOWN_EVENTS = "2.1.101";

/** Each event with the first release that knows it. */
export const EVENTS: Record<string, string> = {
  PreToolUse: OLDEST_CLIENT,
  PostToolUse: OLDEST_CLIENT,
  PostToolBatch: "2.1.118",
};

export function knowsEvent(version: string, event: string): boolean {
  return Object.hasOwn(EVENTS, event) && !isOlder(version, EVENTS[event]!);
}

export function isSafeFor(version: string, event: string): boolean {
  return knowsEvent(version, event) || !isOlder(version, SKIPS_UNKNOWN_EVENTS);
}
