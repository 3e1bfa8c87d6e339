/** `import "hookpack/losses"`: what a tool call would lose for good, and copies to undo it with. */
export type { FileState, Finding, LostFile } from "./classify/finding.ts";
export { assessCall, explain, findLosses, saveForUndo, undo } from "./on-demand.ts";
export { undoCopies } from "./undo/waiting-hook.ts";
