/** `import "hookpack"`: how to declare a hook, what it sees and may answer, and small helpers. */
export type { Command, CommandContext, Flag } from "./commands.ts";
export type { Context } from "./context.ts";
export {
  type AfterCall,
  type BeforeCall,
  changesFile,
  type EventName,
  type FinishedCall,
  type HookEvent,
  type ToolCall,
  type ToolKind,
} from "./events.ts";
export {
  defineHook,
  type EventContext,
  type Handler,
  type Hook,
  type HookResult,
  type Stage,
} from "./hook.ts";
export { notYetTold } from "./not-yet-told.ts";
export type { OptionsOf } from "./options.ts";
export {
  allow,
  ask,
  deny,
  keepWorking,
  type Objection,
  type Outcome,
  type OutcomeOf,
  replaceOutput,
  rewrite,
  strongest,
  tellModel,
  tellPerson,
} from "./outcomes.ts";
export type { FileChange, SetupProblem, SetupContext } from "./setup.ts";

export { currentBranch } from "../project/git-head.ts";
export { mainCheckout } from "../project/project.ts";
export { followUp, waiveFollowUp } from "../state/background.ts";
export { writeUserFile } from "../state/drafts.ts";
export { firstTimeInSession } from "../state/once.ts";
export { sessionValue } from "../state/session-value.ts";
export { projectState, readState, sessionState, writeState } from "../state/state.ts";
export { commandLine, shellQuote } from "../system/command-line.ts";
export { ignoringErrors, messageOf, UsageError } from "../system/errors.ts";
export { readSmallText, readText } from "../system/files.ts";
export { findProgram } from "../system/find-program.ts";
export { git } from "../system/git.ts";
export { pathMatcher, type PathTest } from "../system/path-matcher.ts";
export { displayPath, foldersUpTo, isInside, realPath, resolveFrom } from "../system/paths.ts";
export { listSome, oneLine, plural, truncate } from "../system/text.ts";
