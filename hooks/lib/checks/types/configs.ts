/** Finds a project's tsconfig files. Paths have forward slashes, as TypeScript writes them. */
import { existsSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { parse } from "jsonc-parser";
import { toPosix } from "../../system/paths.ts";
import { projectFiles } from "../../project/project-files.ts";
import type { View } from "./view.ts";

const MAIN_CONFIG = /^[jt]sconfig\.json$/;
const OTHER_CONFIG = /^tsconfig\..+\.json$/;
/** A script's name, then its text. */
const CHECKING_SCRIPT = /^\S*(?:check|lint|test)|--noEmit/i;
const NAMED_CONFIG = /(?<![\w-])ts(?:c|go) (?:[^&|;]* )?(?:-[pb]|--project|--build)[ =]([\w./-]+\.json)/g;
const MAX_CONFIGS = 200;

/** hookpack's own scripts come with a tsconfig.json, for ESLint's sake. */
const isInstalledPack = (folder: string): boolean => existsSync(join(folder, "hookpack.lock"));

export function findConfigs(project: string): string[] {
  return projectFiles(project)
    .filter((path) => MAIN_CONFIG.test(basename(path)) && !isInstalledPack(dirname(path)))
    .slice(0, MAX_CONFIGS)
    .map(toPosix);
}

/** The deepest come first. Each folder is looked at once, since a command may have written thousands of files. */
function configsAbove(view: View, root: string, paths: string[], pattern: RegExp): string[] {
  const folders = new Set(paths.map((path) => posix.dirname(path)));
  for (const folder of folders) if (folder.length > root.length) folders.add(posix.dirname(folder));
  return [...folders]
    .sort((a, b) => b.length - a.length)
    .flatMap((folder) =>
      view.list(folder).files.flatMap((name) => (pattern.test(name) ? `${folder}/${name}` : [])),
    );
}

export const mainConfigsAbove = (view: View, root: string, paths: string[]): string[] =>
  configsAbove(view, root, paths, MAIN_CONFIG);

/** Such as `tsconfig.test.json`. They count only for a file that nothing else covers. */
export const otherConfigsAbove = (view: View, root: string, paths: string[]): string[] =>
  configsAbove(view, root, paths, OTHER_CONFIG).filter((config) => !config.endsWith(".base.json"));

/** The configs that the package scripts in `folder` check with. A build's config would mostly repeat the main one. */
function checkedByScripts(view: View, folder: string): string[] {
  const { scripts } = (parse(view.read(`${folder}/package.json`) ?? "") ?? {}) as { scripts?: object };
  return Object.entries(scripts ?? {})
    .map((script) => script.join(" "))
    .filter((script) => CHECKING_SCRIPT.test(script))
    .flatMap((script) => Array.from(script.matchAll(NAMED_CONFIG), ([, name]) => posix.join(folder, name!)));
}

/** Those of `configs` that exist, and all that they or the package scripts beside them refer to. */
export function withReferences(view: View, configs: string[]): string[] {
  const found = new Set(configs);
  for (const folder of new Set(configs.map((config) => posix.dirname(config))))
    for (const named of checkedByScripts(view, folder)) found.add(named);
  for (const config of found) {
    const { references } = (parse(view.read(config) ?? "") ?? {}) as { references?: { path?: unknown }[] };
    for (const reference of Array.isArray(references) ? references : []) {
      if (typeof reference?.path !== "string") continue;
      const target = posix.join(posix.dirname(config), reference.path.replaceAll("\\", "/"));
      found.add(target.endsWith(".json") ? target : posix.join(target, "tsconfig.json"));
    }
  }
  // As in an editor, a tsconfig.json overrules the jsconfig.json beside it.
  const isOverruled = (config: string): boolean =>
    config.endsWith("/jsconfig.json") && view.isFile(config.replace(/jsconfig\.json$/, "tsconfig.json"));
  return [...found].filter((config) => view.isFile(config) && !isOverruled(config));
}
