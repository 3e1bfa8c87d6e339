/** `hookpack/sandbox`: copies of a project's files for the agent to edit, and the commands that review them. */
export { viaProject } from "../project/aliases.ts";
export { isOverlayPath, originalPath, overlayFolder } from "../project/overlay.ts";
export { reviewCommands } from "./commands.ts";
export { coverageOf, type Sandbox } from "./coverage.ts";
export { judgeByRules } from "./permission-rules.ts";
export { appliesSandbox, gitRewritesTree, pathsLookedAt, rewrittenByTool } from "./programs.ts";
export { changedCopies, ensureCopy, isChanged, recordBase, sandboxFile } from "./store.ts";
