/** The changed files that no check has looked at, and why. */
import { existsSync } from "node:fs";
import { posix } from "node:path";
import { declaredPackages } from "../../project/package-manager.ts";
import { displayPath, foldersUpTo, isInside, toPosix } from "../../system/paths.ts";
import { findPackage } from "../tools/find.ts";
import { findTypeScript } from "./compiler.ts";
import type { Sides } from "./sides.ts";
import { sourcesOf, type Unit } from "./unit.ts";
import { loadFailures } from "./units.ts";

export interface Unchecked {
  path: string;
  why: string;
  /** The checker that left it. TypeScript or a second checker may still have read it. */
  by?: string;
  /** The reason is the same for every such file, so one example will do. */
  isGeneral: boolean;
  /** A whole checker gave no verdict, which the person has to know as well as the agent. */
  isSkip?: boolean;
}

const TYPESCRIPT_FILE = /\.(?:[cm]?ts|tsx)$/;

/** The paths that a program lacks. It may know a file by a path that leads through a link. */
export function notIn(unit: Unit, paths: string[]): string[] {
  const unlisted = paths.filter((path) => !unit.files.has(path));
  if (unlisted.length === 0) return unlisted;
  const names = new Set(unlisted.map((path) => posix.basename(path)));
  const linked = new Set(
    sourcesOf(unit)
      .filter((file) => names.has(posix.basename(file)))
      .map(unit.view.realPath),
  );
  return unlisted.filter((path) => !linked.has(path));
}

export function uncovered({ changed, now }: Sides, units: Unit[]): string[] {
  const sources = changed.filter((path) => TYPESCRIPT_FILE.test(path) && now.isFile(path));
  return units.reduce((left, unit) => notIn(unit, left), sources);
}

function explain({ root, now }: Sides, path: string): Unchecked {
  if (!findTypeScript(posix.dirname(path)))
    return { path, why: "TypeScript is not installed", isGeneral: true };
  const [config, error] =
    [...loadFailures].find(([each]) => now.isFile(each) && isInside(posix.dirname(each), path)) ?? [];
  return config
    ? { path, why: `TypeScript fails on ${displayPath(root, config)} (${error})`, isGeneral: true }
    : { path, why: "no tsconfig.json covers it", isGeneral: false };
}

export function uncheckedFiles(sides: Sides, units: Unit[]): Unchecked[] {
  const brokenConfigs = sides.changed.filter((path) => loadFailures.has(path) && sides.now.isFile(path));
  return [...uncovered(sides, units), ...brokenConfigs].map((path) => explain(sides, path));
}

/** Whether the folder lies in a package, such as an example, that was never installed and so lacks its imports' types. */
export function isNeverInstalled({ root, before }: Sides, folder: string): boolean {
  const home = foldersUpTo(root, folder).find((each) => existsSync(`${each}/package.json`));
  if (!home || existsSync(`${home}/node_modules`)) return false;
  // A dependency that the agent has added is its own to install.
  const manifest = before.read(toPosix(`${home}/package.json`));
  return declaredPackages(home).some((name) => manifest?.includes(`"${name}"`) && !findPackage(name, home));
}
