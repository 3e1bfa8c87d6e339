/** `hookpack/project`: what a project is and uses, as its own files say. */
export { readToml } from "../system/toml.ts";
export { tomlKeys } from "../system/toml-keys.ts";
export { gitFolder } from "./git-head.ts";
export { recordTest } from "./last-test.ts";
export { lacksDependencies, packageManager, readPackageJson } from "./package-manager.ts";
export { virtualEnvIn, virtualEnvPrograms } from "./virtual-env.ts";
