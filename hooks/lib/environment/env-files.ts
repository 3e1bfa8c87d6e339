/** Finds and reads env files. */
import { statSync } from "node:fs";
import { hasCode, messageOf } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { type TreeEntry, walk } from "../system/walk.ts";

export interface EnvFile {
  path: string;
  values: Record<string, string>;
  /** The names whose values Node's loaders read in one way and Python or Compose in another, with the cause. */
  ambiguous?: Map<string, string>;
  problem?: string;
}

const MAX_KB = 1024;
const MAX_DEPTH = 3;
const MAX_FOLDERS = 500;
const ENV_FILE = /^\.env(?:$|[._-])|\.env$/;
const TEST_SETUP = /(?:^|[\\/])(?:phpunit(?:\.dist)?\.xml(?:\.dist)?|conftest\.py)$/;
/** How those files give a variable a value for tests, unless it is set already. */
const TEST_DEFAULT = /(?:<(?:env|server)\s[^<>]*?name=|environ\.setdefault\(\s*)["'](\w+)/g;
const AMBIGUITIES = {
  "has a # outside quotes": /^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=(?:[ \t]*[^\s"'`#][^#\r\n]*)?(?<![ \t])#/gm,
  "has a backslash escape":
    /^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"[^"]*?\\[\\"'abftv]|'[^']*?\\[\\'])/gm,
};
const NEVER_LOADED =
  /(?:^|[._-])(?:example|sample|template|tpl|dist|defaults|schema|bak|backup|old|orig|swp)\b|~$/;
const SKIPPED_FOLDERS = /^(?:\..*|node_modules|vendor|venv|dist|build|target|coverage|__pycache__)$/;

/** A missing file has no values. One that cannot be read has a `problem`, worded for the person. */
export async function readEnvFile(path: string): Promise<EnvFile> {
  const skipped = (cause?: string): EnvFile => ({
    path,
    values: {},
    problem: cause && `${path} was not loaded: ${cause}.`,
  });
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    // `.env` may be a virtual environment, or a password manager's pipe that blocks until unlocked.
    if (!stats?.isFile()) return skipped();
    if (stats.size > MAX_KB * 1024) return skipped(`it is over ${MAX_KB} KB`);
    const text = readText(path) ?? "";
    if (text.startsWith("\uFFFD\uFFFD")) return skipped("it is UTF-16. Save it as UTF-8");
    // The value may be computed, so it counts as one that no variable can have.
    if (TEST_SETUP.test(path))
      return {
        path,
        values: Object.fromEntries(Array.from(text.matchAll(TEST_DEFAULT), ([, name]) => [name, "\0"])),
      };
    const { parse } = await import("dotenv");
    const ambiguous = new Map<string, string>();
    for (const [cause, pattern] of Object.entries(AMBIGUITIES))
      for (const [, name] of text.matchAll(pattern)) ambiguous.set(name!, cause);
    // The default parser takes quadratic time on a run of blank lines.
    return { path, values: parse(text, { fast: true }), ambiguous };
  } catch (error) {
    return skipped(hasCode(error, "ENOTDIR") ? undefined : messageOf(error));
  }
}

/**
 * The files, besides `loaded`, from which a command started in `folders[0]` may take variables: those beside the
 * loaded ones, and those of the other packages, which `cd ../api && npm test` reaches with the same variables.
 */
export function findOtherEnvFiles(folders: string[], loaded: string[]): string[] {
  let entered = folders.length;
  const enters = ({ name, path, depth }: TreeEntry): boolean =>
    depth <= MAX_DEPTH && !SKIPPED_FOLDERS.test(name) && !folders.includes(path) && ++entered <= MAX_FOLDERS;
  const setsVariables = (name: string): boolean =>
    TEST_SETUP.test(name) || (ENV_FILE.test(name) && !NEVER_LOADED.test(name));
  const found = folders
    .flatMap((folder) => [...walk(folder, { enters })])
    .filter(({ name, kind }) => kind !== "folder" && setsVariables(name))
    .map(({ path }) => path);
  return found.filter((path) => !loaded.includes(path));
}
