/** `import "hookpack/protection"`: the files that a call changes, and why they should be left alone. */
export { type ChangedFile, changedByEdit, changedByShell } from "./changes.ts";
export { findHookRemoval, type HookRemoval } from "./git-moves.ts";
