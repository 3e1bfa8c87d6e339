import ignore from "ignore";
import { parse, relative } from "node:path";
import type { PathTest } from "./path-matcher.ts";
import { homeFolder, isInside, toPosix } from "./paths.ts";
import { originalPath } from "./sandbox-paths.ts";

function expandBraces(pattern: string): string[] {
  const [, head, choices, tail] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/.exec(pattern) ?? [];
  return choices?.split(",").flatMap((choice) => expandBraces(`${head}${choice}${tail}`)) ?? [pattern];
}

function below(folder: string, patterns: readonly string[]): PathTest {
  if (patterns.length === 0) return () => false;
  const rules = ignore().add(patterns.flatMap(expandBraces));
  return (path) => {
    const route = isInside(folder, path) && toPosix(relative(folder, path));
    return !!route && ignore.isPathValid(route) && rules.ignores(route);
  };
}

/**
 * Tests absolute paths against patterns as in a .gitignore in `folder`. They may also hold `{a,b}`, or
 * start with `./`, `~/`, or `//` for the root of the disk, as the client's permission rules do. A sandbox's
 * copy matches as the real file does.
 */
export function matchingPaths(folder: string, patterns: readonly string[]): PathTest {
  const anchored = (start: RegExp): string[] =>
    patterns.filter((each) => start.test(each)).map((each) => each.replace(start, "$1/"));
  const local = patterns
    .filter((each) => !/^!?[~/]\//.test(each))
    .map((each) => each.replace(/^(!?)\.\//, "$1/"));
  const tests = [
    below(originalPath(folder), local),
    below(homeFolder() ?? folder, anchored(/^(!?)~\//)),
    below(parse(folder).root, anchored(/^(!?)\/\//)),
  ];
  return (path) => tests.some((test) => test(originalPath(path)));
}

/** Whether `glob` matches the file itself, not a folder above it. A glob without a slash matches at any depth. */
export function matchesGlob(folder: string, glob: string, path: string): boolean {
  return matchingPaths(folder, [glob, "!*/"])(path);
}
