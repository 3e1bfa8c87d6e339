/** `hookpack/log`: the project's activity log, and the commands that read it. */
export { withoutFileContents } from "./command-text.ts";
export type { Entry, Verdict } from "./entry.ts";
export { logCommand } from "./log.ts";
export { statsCommand } from "./stats.ts";
export { writeEntries } from "./store.ts";
export { confirmedCalls } from "../clients/transcript.ts";
