/** Which lines of secret files a search through a folder would print. */
import { dirname, relative } from "node:path";
import { ignoredAmong, trackedAmong } from "../../project/many-files.ts";
import { toPosix } from "../../system/paths.ts";
import { type Line, linesOf, select, type Selection } from "./lines.ts";
import { confirmed, mayHoldSecret, type SecretFile, type Secrets } from "./secrets.ts";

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

/** Those of the files that the search reads. */
async function searched(files: SecretFile[], folder: string, search: Search): Promise<SecretFile[]> {
  const { matchingPaths } = await import("../../system/path-patterns.ts");
  // A glob with a slash is relative to where the search was started, which may be above `folder`.
  const globs = search.globs.map((glob) => glob.replace(/^([^!*][^/]*\/)+/, "**/"));
  const wanted = globs.filter((glob) => !glob.startsWith("!"));
  const isWanted = matchingPaths(folder, wanted);
  const unwanted = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const ofTypes = search.types.map((type) => `*.${TYPE_ENDINGS[type] ?? type}`);
  const isUnwanted = matchingPaths(folder, unwanted);
  const isOfType = matchingPaths(folder, ofTypes);
  function isChosen(path: string): boolean {
    if (wanted.length > 0) return isWanted(path);
    if (search.types.length > 0) return isOfType(path);
    return !search.skipsHidden || !/(?:^|\/)\./.test(toPosix(relative(folder, path)));
  }
  const named = files.filter(({ path }) => !isUnwanted(path) && isChosen(path));
  const tracked = trackedAmong(search.onlyTracked ? named.map(({ path }) => path) : []);
  const chosen = named.filter(({ path }) => !search.onlyTracked || tracked.has(path));
  if (!search.skipsIgnored || chosen.length === 0) return chosen;
  // What a glob matches is searched even if it is ignored, though not inside a folder that is.
  const decisive = ({ path }: SecretFile): string => (wanted.length > 0 ? dirname(path) : path);
  const ignored = ignoredAmong([folder, ...chosen.map(decisive)]);
  return chosen.filter(
    (file) => ignored.has(folder) || isWanted(dirname(file.path)) || !ignored.has(decisive(file)),
  );
}

export async function searchFolder(folder: string, search: Search, secrets: Secrets): Promise<Hit[]> {
  const matches = (file: SecretFile): boolean => select(linesOf(file), search).length > 0;
  const matching = confirmed(secrets.below(folder, search.followsLinks).filter(matches));
  const files = matching.length > 0 ? await searched(matching, folder, search) : [];
  // A committed `.env` is mostly comments and defaults, which everyday words would match.
  const shared = trackedAmong(files.flatMap(({ path, kind }) => (kind === "environment file" ? path : [])));
  return files.flatMap((file) => {
    const counted = linesOf(file).filter(({ text }) => !shared.has(file.path) || mayHoldSecret(text));
    const lines = select(counted, search);
    return lines.length > 0 ? { file: { ...file, kind: "search" }, lines } : [];
  });
}
