/** `import "hookpack/shell"`: what a Bash or PowerShell command line would do, without running it. */
export { analyse, analysisOf, asBuiltIn } from "./analyse.ts";
export {
  type Analysis,
  type DropEffect,
  type Effect,
  type FileEffect,
  type GitEffect,
  isFileEffect,
  localWrites,
  parentsOf,
  type Redirection,
  type SimpleCommand,
} from "./analysis.ts";
export { parseArguments } from "./arguments.ts";
export { allLocalWrites, gitLine } from "./git-line.ts";
export { matchesRule, matchesWholeRule } from "./rules.ts";
export { isKnown, showWord, UNKNOWN } from "./words.ts";
