/** `hookpack/environment`: reading env files, and setting variables in the agent's shell. */
export { comingPath } from "./coming-path.ts";
export { askDirenv } from "./direnv.ts";
export { type EnvFile, findOtherEnvFiles, readEnvFile } from "./env-files.ts";
export { MANIFESTS, projectIdentity, trustedVirtualEnv } from "./facts.ts";
export { changesPrograms } from "./program-settings.ts";
export { setShellEnvironment } from "./shell-script.ts";
export { variablesOf } from "./variables.ts";
