/** How package scripts call a tool. Their flags set it up as much as its config files do. */
import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { isInside } from "../../system/paths.ts";
import { scriptsIn } from "./find.ts";
import type { ProjectTool } from "./known.ts";

/** The words after `program`, for each call in the folder's scripts. `npm run eslint` only names a script. */
export function callsOf(program: string, folder: string): string[] {
  const call = new RegExp(`(?<=(?:(?<![\\w:./-]|run )|\\.bin/)${program})(?![^\\s&|;"'])[^&|;>\\n]*`, "g");
  return scriptsIn(folder).match(call) ?? [];
}

/** The matches that all the calls have. A flag that only some have may be meant for some files alone. */
export function sharedBy(calls: string[], pattern: string): string[] {
  const [first = [], ...others] = calls.map((call): string[] => call.match(new RegExp(pattern, "g")) ?? []);
  return first.filter((text) => others.every((texts) => texts.includes(text)));
}

export const sharedValues = (calls: string[], flag: string): string[] =>
  sharedBy(calls, `(?<= ${flag}[ =]["']?)[^\\s"']+`);

/** A name with a variable in it leads to no file, and is left out. */
export const sharedFiles = (calls: string[], flag: string, folder: string): string[] =>
  sharedValues(calls, flag)
    .map((name) => resolve(folder, name))
    .filter(existsSync);

/** The config that a linter's calls name, as in `eslint -c tools/lint.js`, unless it is found without that. */
export function namedConfig({ npmPackage, configs }: ProjectTool, folder: string): string | undefined {
  return sharedFiles(callsOf(npmPackage!, folder), "(?:-c|--config)", folder).find(
    (file) => !configs.includes(basename(file)) || !isInside(dirname(file), folder),
  );
}
