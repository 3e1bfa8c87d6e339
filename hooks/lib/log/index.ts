/** `hookpack/log`: the project's activity log, and the commands that read it. */
export { withoutFileContents } from "./command-text.ts";
export { type Entry, type Verdict, writeEntries } from "./store.ts";
export { logCommand } from "./log.ts";
export { statsCommand } from "./stats.ts";
export { confirmedCalls } from "../clients/transcript.ts";
