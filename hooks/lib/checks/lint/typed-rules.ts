/**
 * ESLint rules that use types know each file as it was last linted, or else as it was first read.
 * typescript-eslint watches nothing, so a file is brought up to date by linting it.
 */
import { createRequire } from "node:module";
import { fileStamp, readText } from "../../system/files.ts";
import { projectFiles } from "../../project/project-files.ts";
import type { Source } from "../tools/shadow.ts";
import { findPackage, withLinkedPackages } from "../tools/find.ts";
import { withSourcesForBuilds } from "../types/built.ts";
import { isInside } from "../../system/paths.ts";

const CODE = /\.[cm]?[jt]sx?$/;

/** The stamps of the files as the rules know them. A workspace's packages share one parser, and so this knowledge. */
const known = new Map<string, string>();

/** For a file that is linted with another text than it has on the disk. */
export function markOutdated(path: string): void {
  known.set(path, "other text");
}

interface System {
  fileExists: (path: string) => boolean;
  directoryExists: (path: string) => boolean;
  realpath: (path: string) => string;
  isPatched?: boolean;
}

/** As typecheck does, since a build that lacks the agent's changes gives false findings in its importers. */
function readSourcesForBuilds(folder: string): void {
  const home = findPackage("typescript", folder);
  const { sys } = (home ? createRequire(home)(home) : {}) as { sys?: System };
  if (!sys || sys.isPatched) return;
  const disk = {
    read: readText,
    isFile: sys.fileExists,
    isFolder: sys.directoryExists,
    realPath: sys.realpath,
  };
  const view = withSourcesForBuilds(disk, disk);
  sys.fileExists = view.isFile;
  sys.directoryExists = view.isFolder;
  sys.realpath = view.realPath;
  sys.isPatched = true;
}

/** What to lint, ignoring the findings, so that the rules see `sources` among the other files as they are now. */
export function updatesBefore(sources: Source[], folder: string): Source[] {
  // The parser copies TypeScript's file access at its first use, whichever package that is for.
  readSourcesForBuilds(folder);
  const folders = [folder, ...withLinkedPackages(folder).slice(1)];
  const outdated: string[] = [];
  const seen = [...known.keys()].filter((path) => folders.some((each) => isInside(each, path)));
  for (const path of new Set([...folders.flatMap(projectFiles).filter((path) => CODE.test(path)), ...seen])) {
    const stamp = fileStamp(path);
    if ((known.get(path) ?? stamp) !== stamp && !sources.some((source) => source.path === path))
      outdated.push(path);
    known.set(path, stamp);
  }
  for (const { path, text } of sources) if (text !== readText(path)) markOutdated(path);
  // The first source needs no update, since it is linted first.
  return [...outdated.map((path) => ({ path, text: readText(path) ?? "" })), ...sources.slice(1)];
}
