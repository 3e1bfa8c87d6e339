/** `hookpack/changes`: what the session has changed, and whose work a file holds. */
export { mayWrite, onlyReads } from "./call-times.ts";
export { hasConflict } from "./conflicts.ts";
export { areOwnWork, provenance } from "./provenance-hook.ts";
export type { Change, SessionChanges } from "./session-changes.ts";
export { changeTracker, rewriteFile, sessionChanges } from "./track.ts";
export { abandonWrites, finishWrites, startWrites } from "./writes.ts";
