/** `hookpack/project`: what a project is and uses, as its own files say. */
export { readToml, tomlKeys } from "../system/toml.ts";
export { gitFolder } from "./repository.ts";
export { recordTest } from "./last-test.ts";
export { lacksDependencies, packageManager, readPackageJson } from "./package-manager.ts";
export { virtualEnvIn, virtualEnvPrograms } from "./virtual-env.ts";
