/** The names in an install's folder of scripts. No linter, formatter or test runner collects any of them. */

/** The hooks, as one script. */
export const BUNDLE = "hooks";
/** Answers an event with the bundle, through the code cache. */
export const LOADER = "loader";
/** Not `.sh`: on Windows the client is reported to put `bash` before a command that names such a file. */
export const LAUNCHER = "launch";
/** What the entries of Codex and Gemini CLI source. Only an install for them has it. */
export const AGENT_LAUNCHER = "agents";
/** Not `.json`, so that no formatter has an opinion on it. */
export const OPTIONS_SCHEMA = "options.schema";
/** Without it, a project's "type": "module" would make Node take the scripts for ES modules. */
export const MANIFEST = "package.json";

/** All but the lock. */
export const FILE_NAMES = [BUNDLE, LOADER, LAUNCHER, OPTIONS_SCHEMA, MANIFEST];
