/** Which lines of secret files a search through a folder would print. */
import { dirname, relative } from "node:path";
import { isIgnored, isTracked } from "../../project/repository.ts";
import { toPosix } from "../../system/paths.ts";
import { type Line, linesOf, select, type Selection } from "./lines.ts";
import type { SecretFile, Secrets } from "./secrets.ts";

export interface Search extends Selection {
  /** Globs that choose files, as ripgrep takes them: `!` excludes. */
  globs: string[];
  /** As ripgrep names them. */
  types: string[];
  skipsHidden?: boolean;
  skipsIgnored?: boolean;
  onlyTracked?: boolean;
  followsLinks?: boolean;
}

export interface Hit {
  file: SecretFile;
  lines: Line[];
}

const TYPE_ENDINGS: Record<string, string> = { yaml: "{yaml,yml}", config: "{ini,conf}", tf: "tfvars" };

async function isSearched(path: string, folder: string, search: Search): Promise<boolean> {
  const { matchingPaths } = await import("../../system/path-patterns.ts");
  const matches = (globs: string[], each = path): boolean => matchingPaths(folder, globs)(each);
  // A glob with a slash is relative to where the search was started, which may be above `folder`.
  const globs = search.globs.map((glob) => glob.replace(/^([^!*][^/]*\/)+/, "**/"));
  const wanted = globs.filter((glob) => !glob.startsWith("!"));
  const unwanted = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  if (matches(unwanted) || (search.onlyTracked && !isTracked(path))) return false;
  const isSkipped = (each: string): boolean => !!search.skipsIgnored && isIgnored(each) && !isIgnored(folder);
  // What a glob matches is searched even if it is hidden or ignored.
  if (wanted.length > 0)
    return matches(wanted) && (matches(wanted, dirname(path)) || !isSkipped(dirname(path)));
  if (search.types.length > 0) {
    if (!matches(search.types.map((type) => `*.${TYPE_ENDINGS[type] ?? type}`))) return false;
  } else if (search.skipsHidden && /(?:^|\/)\./.test(toPosix(relative(folder, path)))) return false;
  return !isSkipped(path);
}

export async function searchFolder(folder: string, search: Search, secrets: Secrets): Promise<Hit[]> {
  const hits: Hit[] = [];
  for (const file of secrets.below(folder, search.followsLinks)) {
    const lines = select(linesOf(file), search);
    if (lines.length > 0 && (await isSearched(file.path, folder, search)))
      hits.push({ file: { ...file, kind: "search" }, lines });
  }
  return hits;
}
