/** `import "hookpack"`: how to declare a hook, what it sees and may answer, and small helpers. */
export {
  type Command,
  type CommandContext,
  type Context,
  defineHook,
  type EventContext,
  type FileChange,
  type Flag,
  type Handler,
  type Hook,
  type HookResult,
  type OptionsOf,
  type SetupContext,
  type SetupProblem,
  type Stage,
} from "./hook.ts";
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
export { notYetTold } from "./not-yet-told.ts";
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
export { notSpelled, plainNames, plainPaths } from "./spelling.ts";

export { currentBranch } from "../project/repository.ts";
export { mainCheckout } from "../project/project.ts";
export { checkoutsOf } from "../project/worktrees.ts";
export { followUp, waiveFollowUp } from "../state/background.ts";
export { writeUserFile } from "../state/drafts.ts";
export {
  firstTimeInSession,
  projectState,
  readState,
  sessionState,
  sessionValue,
  writeState,
} from "../state/state.ts";
export { commandLine, shellQuote } from "../system/command-line.ts";
export { ignoringErrors, messageOf, UsageError } from "../system/errors.ts";
export { readSmallText, readText } from "../system/files.ts";
export { findProgram } from "../system/find-program.ts";
export { git } from "../system/git.ts";
export { pathMatcher, type PathTest } from "../system/path-matcher.ts";
export {
  ancestors,
  displayPath,
  expandHome,
  foldersUpTo,
  isInside,
  realPath,
  resolveFrom,
  toPosix,
} from "../system/paths.ts";
export { listSome, oneLine, plural, truncate } from "../system/text.ts";
