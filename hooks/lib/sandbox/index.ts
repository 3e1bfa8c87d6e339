/** `hookpack/sandbox`: a copy of the whole project for the agent to work in, and the commands that review it. */
export { sessionSandbox } from "../state/session-sandbox.ts";
export { mentionsOf, originalPath } from "../system/sandbox-paths.ts";
export { commandInSandbox } from "./command-text.ts";
export { reviewCommands } from "./commands.ts";
export { folderInstructions } from "./instructions.ts";
export { judgeCommand, judgePaths, permissionRules, searchInSandbox } from "./permission-rules.ts";
export { realMention, realWrite, realWriteByServer, sandboxVerb, splitsPath } from "./escapes.ts";
export { enterSandbox } from "./session.ts";
export { countFile, sandboxOf, takeInterruption } from "./store.ts";
export { recordTestRuns } from "./test-runs.ts";

/** The steps that compare whole trees, which few events need. */
export const sandboxWork = (): Promise<typeof import("./work.ts")> => import("./work.ts");
