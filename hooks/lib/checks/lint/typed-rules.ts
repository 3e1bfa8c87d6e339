/**
 * ESLint rules that use types know each file as it was last linted, or else as it was first read.
 * typescript-eslint watches nothing, so a file is brought up to date by linting it.
 */
import { readText } from "../../system/files.ts";
import { projectFiles } from "../../project/project-files.ts";
import type { Source } from "../tools/shadow.ts";
import { fileStamp } from "../../system/stamp.ts";

const CODE = /\.[cm]?[jt]sx?$/;
const NOT_AS_ON_DISK = "other text";

/** For each folder that ESLint runs in, the stamps of the files as its rules know them. */
const known = new Map<string, Map<string, string>>();

/** What to lint, ignoring the findings, so that the rules see `sources` among the other files as they are now. */
export function updatesBefore(sources: Source[], folder: string): Source[] {
  const paths = projectFiles(folder).filter((path) => CODE.test(path));
  const stamps = new Map(paths.map((path) => [path, fileStamp(path)]));
  const last = known.get(folder) ?? stamps;
  const outdated = [...last].flatMap(([path, stamp]) =>
    stamp === stamps.get(path) || sources.some((source) => source.path === path) ? [] : path,
  );
  for (const { path, text } of sources) if (text !== readText(path)) stamps.set(path, NOT_AS_ON_DISK);
  known.set(folder, stamps);
  // The first source needs no update, since it is linted first.
  return [...outdated.map((path) => ({ path, text: readText(path) ?? "" })), ...sources.slice(1)];
}
