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
 * The env files, besides `loaded`, that a program started in `folders[0]` may read: those beside the
 * loaded ones, and those of the packages below.
 */
export function findOtherEnvFiles(folders: string[], loaded: string[]): string[] {
  let entered = folders.length;
  const enters = ({ name, depth }: TreeEntry): boolean =>
    depth <= MAX_DEPTH && !SKIPPED_FOLDERS.test(name) && ++entered <= MAX_FOLDERS;
  const found = folders
    .flatMap((folder, rank) => [...walk(folder, { enters: (entry) => rank === 0 && enters(entry) })])
    .filter(({ name, kind }) => kind !== "folder" && ENV_FILE.test(name) && !NEVER_LOADED.test(name))
    .map(({ path }) => path);
  return found.filter((path) => !loaded.includes(path));
}
